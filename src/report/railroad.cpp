// Railroad diagrams in two passes. The first turns an expression into a tree of shapes and
// measures each from its parts; the second places them. A shape is entered at its left edge and
// left at its right edge, `drop` lower if a sequence inside it had to wrap. All tracks of a diagram
// form one SVG path, which keeps the browser's work proportional to the number of boxes.

#include "report/railroad.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"
#include "report/html_text.hpp"

namespace gramlearn::report {
namespace {

constexpr int bend = 8;       // radius of a curve
constexpr int clearance = 8;  // between a track and what it passes
constexpr int spacing = 12;   // between neighbours in a row
constexpr int half_box = 12;  // half the height of a box
constexpr int box_padding = 9;
constexpr int column_width = 8;  // of the page's monospace font
constexpr int page_room = 840;
constexpr int least_room = 240;
constexpr std::size_t longest_label = 56;

struct Shape {
  enum class Kind : std::uint8_t { box, row, stack, choice, loop, bypass };

  Kind kind = Kind::row;
  int width = 0;
  int up = 0;    // extent above the entry
  int drop = 0;  // from the entry down to the exit
  int down = 0;  // extent below the exit
  std::vector<Shape> parts;
  const Expr* atom = nullptr;  // Kind::box, and so is `label`
  std::u32string label;
};

// The distance between two tracks, given what hangs below the upper and stands on the lower.
int track_distance(int hanging, int standing) {
  return std::max(hanging + clearance + standing, 2 * bend);
}

std::u32string shortened(const std::u32string& label) {
  return label.size() <= longest_label ? label : label.substr(0, longest_label - 1) + U'…';
}

// From here on most scripts are drawn two columns wide.
constexpr char32_t first_wide_character = 0x2E80;

int text_width(const std::u32string& text) {
  const auto wide =
      std::ranges::count_if(text, [](char32_t code) { return code >= first_wide_character; });
  return column_width * static_cast<int>(std::ssize(text) + wide);
}

Shape box_shape(const Expr& atom, const std::string& label) {
  Shape box{.kind = Shape::Kind::box, .up = half_box, .down = half_box, .atom = &atom};
  box.label = decode(label);
  box.width = text_width(shortened(box.label)) + 2 * box_padding;
  return box;
}

void extend_row(Shape& row, Shape part) {
  row.width += (row.parts.empty() ? 0 : spacing) + part.width;
  row.up = std::max(row.up, part.up - row.drop);
  row.down = std::max(row.down - part.drop, part.down);
  row.drop += part.drop;
  row.parts.push_back(std::move(part));
}

// One row, or a stack of rows where one would be wider than `room`.
Shape wrapped_shape(std::vector<Shape> parts, int room) {
  std::vector<Shape> rows(1);
  for (Shape& part : parts) {
    if (rows.back().width > 0 && rows.back().width + spacing + part.width > room - 2 * bend) {
      rows.emplace_back();
    }
    extend_row(rows.back(), std::move(part));
  }
  if (rows.size() == 1) return std::move(rows.front());

  Shape stack{.kind = Shape::Kind::stack, .up = rows.front().up, .down = rows.back().down};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    stack.width = std::max(stack.width, rows[i].width + 2 * bend);
    stack.drop += rows[i].drop;
    if (i > 0) stack.drop += track_distance(rows[i - 1].down, 0) + track_distance(0, rows[i].up);
  }
  stack.parts = std::move(rows);
  return stack;
}

Shape choice_shape(std::vector<Shape> branches) {
  Shape fork{.kind = Shape::Kind::choice, .up = branches[0].up, .drop = branches[0].drop};
  for (std::size_t i = 0; i < branches.size(); ++i) {
    fork.width = std::max(fork.width, branches[i].width + 4 * bend);
    if (i > 0) fork.down += track_distance(branches[i - 1].down, branches[i].up) + branches[i].drop;
  }
  fork.down += branches.back().down;
  fork.parts = std::move(branches);
  return fork;
}

// `item`, with a way back that passes `separator`, a row that does not drop.
Shape loop_shape(Shape item, Shape separator) {
  Shape loop{.kind = Shape::Kind::loop,
             .width = std::max(item.width, separator.width) + 4 * bend,
             .up = item.up,
             .drop = item.drop,
             .down = track_distance(item.down, separator.up) + std::max(separator.down, bend / 2)};
  loop.parts.push_back(std::move(item));
  loop.parts.push_back(std::move(separator));
  return loop;
}

Shape bypass_shape(Shape item) {
  Shape bypass{.kind = Shape::Kind::bypass,
               .width = item.width + 4 * bend,
               .up = track_distance(0, item.up),
               .drop = item.drop,
               .down = item.down};
  bypass.parts.push_back(std::move(item));
  return bypass;
}

bool is_atom(const Expr& expr) {
  return expr.kind == Expr::Kind::text || expr.kind == Expr::Kind::chars ||
         expr.kind == Expr::Kind::rule;
}

// In `item (separator item)*`, the number of parts in the item; zero if `next` is no such star.
std::size_t list_item_length(std::span<const Expr> before, const Expr& next) {
  constexpr std::size_t longest_separator = 3;
  if (next.kind != Expr::Kind::star || next.parts[0].kind != Expr::Kind::sequence) return 0;
  const std::span<const Expr> body = next.parts[0].parts;
  for (std::size_t skip = 1; skip <= longest_separator && skip < body.size(); ++skip) {
    if (!is_atom(body[skip - 1])) break;
    const auto item = body.subspan(skip);
    if (item.size() <= before.size() && std::ranges::equal(item, before.last(item.size()))) {
      return item.size();
    }
  }
  return 0;
}

class Layout {
 public:
  explicit Layout(const Grammar& grammar) : grammar_(grammar) {}

  [[nodiscard]] Shape of(const Expr& expr, int room) const {
    const int inner = std::max(room - 4 * bend, least_room);
    switch (expr.kind) {
      case Expr::Kind::sequence:
        return of_sequence(expr.parts, room);
      case Expr::Kind::choice:
        if (expr.parts.empty()) return box_shape(expr, "nothing");
        return choice_shape(of_each(expr.parts, inner));
      case Expr::Kind::optional:
        return bypass_shape(of(expr.parts[0], inner));
      case Expr::Kind::star:
        return bypass_shape(loop_shape(of(expr.parts[0], inner - 4 * bend), {}));
      case Expr::Kind::plus:
        return loop_shape(of(expr.parts[0], inner), {});
      default:
        return box_shape(expr, write_expr(expr, grammar_));
    }
  }

 private:
  [[nodiscard]] std::vector<Shape> of_each(std::span<const Expr> parts, int room) const {
    std::vector<Shape> shapes;
    for (const Expr& part : parts) shapes.push_back(of(part, room));
    return shapes;
  }

  [[nodiscard]] Shape of_sequence(std::span<const Expr> parts, int room) const {
    const int inner = std::max(room - 2 * bend, least_room);
    std::vector<Shape> shapes;
    // From the right, so that a list is recognised before its first item is laid out.
    while (!parts.empty()) {
      const Expr& last = parts.back();
      parts = parts.first(parts.size() - 1);
      const std::size_t length = list_item_length(parts, last);
      shapes.push_back(length == 0 ? of(last, inner) : of_list(last.parts[0].parts, length, inner));
      parts = parts.first(parts.size() - length);
    }
    std::ranges::reverse(shapes);
    return wrapped_shape(std::move(shapes), room);
  }

  [[nodiscard]] Shape of_list(std::span<const Expr> body, std::size_t item_length, int room) const {
    Shape separator;  // travelled from right to left
    for (std::size_t i = body.size() - item_length; i-- > 0;) {
      extend_row(separator, of(body[i], room));
    }
    return loop_shape(of_sequence(body.last(item_length), room - 4 * bend), std::move(separator));
  }

  const Grammar& grammar_;
};

class Drawing {
 public:
  // Draws `shape` with its entry at (x, y).
  void place(const Shape& shape, int x, int y) {
    switch (shape.kind) {
      case Shape::Kind::box:
        return place_box(shape, x, y);
      case Shape::Kind::row:
        return place_row(shape, x, y);
      case Shape::Kind::stack:
        return place_stack(shape, x, y);
      case Shape::Kind::choice:
        return place_choice(shape, x, y);
      case Shape::Kind::loop:
        return place_loop(shape, x, y);
      case Shape::Kind::bypass:
        return place_bypass(shape, x, y);
    }
  }

  // As place, with straight track on both sides from `left` and up to `right`.
  void place_between(const Shape& shape, int x, int y, int left, int right) {
    line(left, x, y);
    place(shape, x, y);
    line(x + shape.width, right, y + shape.drop);
  }

  void buffer_stop(int x, int y) { track("M{} {}v{}", x, y - bend, 2 * bend); }

  [[nodiscard]] std::string content() const {
    return fmt::format(R"(<path d="{}"/>{})", tracks_, boxes_);
  }

 private:
  template <typename... Args>
  void track(fmt::format_string<Args...> commands, Args&&... args) {
    fmt::format_to(std::back_inserter(tracks_), commands, std::forward<Args>(args)...);
  }

  void line(int from, int to, int y) {
    if (from != to) track("M{} {}H{}", from, y, to);
  }

  // From (x, from_y) to the level to_y through two curves. `leave` and `arrive` are the directions
  // of travel at its ends: 1 is rightwards and -1 leftwards.
  void change_level(int x, int from_y, int to_y, int leave, int arrive) {
    const int turn = to_y > from_y ? bend : -bend;
    track("M{} {}q{} 0 {} {}V{}q0 {} {} {}", x, from_y, leave * bend, leave * bend, turn,
          to_y - turn, turn, arrive * bend, turn);
  }

  void place_box(const Shape& box, int x, int y) {
    const std::u32string shown = shortened(box.label);
    const Expr::Kind kind = box.atom->kind;
    auto out = std::back_inserter(boxes_);
    if (kind == Expr::Kind::rule) {
      fmt::format_to(out, R"(<a href="#r{}">)", box.atom->rule);
    } else {
      boxes_ += kind == Expr::Kind::text ? R"(<g class="text">)" : R"(<g class="chars">)";
    }
    if (shown != box.label)
      fmt::format_to(out, "<title>{}</title>", escape_html(encode(box.label)));
    fmt::format_to(out, R"(<rect x="{}" y="{}" width="{}" height="{}"/><text x="{}" y="{}")", x,
                   y - half_box, box.width, 2 * half_box, x + box.width / 2, y + 4);
    // Only ASCII is sure to come from the monospace font; the rest is fitted to its box.
    if (std::ranges::max(shown + U' ') > 0x7F) {
      fmt::format_to(out, R"( textLength="{}" lengthAdjust="spacingAndGlyphs")", text_width(shown));
    }
    fmt::format_to(out, ">{}</text></{}>", escape_html(encode(shown)),
                   kind == Expr::Kind::rule ? 'a' : 'g');
  }

  void place_row(const Shape& row, int x, int y) {
    const int right = x + row.width;
    for (const Shape& part : row.parts) {
      place_between(part, x, y, x, std::min(x + part.width + spacing, right));
      x += part.width + spacing;
      y += part.drop;
    }
  }

  void place_stack(const Shape& stack, int x, int y) {
    const int left = x + bend;
    line(x, left, y);
    for (std::size_t i = 0; i + 1 < stack.parts.size(); ++i) {
      const Shape& row = stack.parts[i];
      const int back_y = y + row.drop + track_distance(row.down, 0);
      place(row, left, y);
      change_level(left + row.width, y + row.drop, back_y, 1, -1);
      line(left + row.width, left, back_y);
      y = back_y + track_distance(0, stack.parts[i + 1].up);
      change_level(left, back_y, y, -1, 1);
    }
    place_between(stack.parts.back(), left, y, left, x + stack.width);
  }

  void place_choice(const Shape& fork, int x, int y) {
    const int left = x + 2 * bend;
    const int right = x + fork.width - 2 * bend;
    place_between(fork.parts[0], left, y, x, x + fork.width);
    int exit_y = y + fork.drop;
    for (std::size_t i = 1; i < fork.parts.size(); ++i) {
      const Shape& branch = fork.parts[i];
      const int entry_y = exit_y + track_distance(fork.parts[i - 1].down, branch.up);
      exit_y = entry_y + branch.drop;
      change_level(x, y, entry_y, 1, 1);
      place_between(branch, left, entry_y, left, right);
      change_level(right, exit_y, y + fork.drop, 1, 1);
    }
  }

  void place_loop(const Shape& loop, int x, int y) {
    const Shape& item = loop.parts[0];
    const Shape& separator = loop.parts[1];
    const int left = x + bend;
    const int right = x + loop.width - bend;
    const int back_y = y + item.drop + track_distance(item.down, separator.up);
    place_between(item, x + (loop.width - item.width) / 2, y, x, x + loop.width);
    change_level(right, y + item.drop, back_y, 1, -1);
    place_between(separator, x + (loop.width - separator.width) / 2, back_y, left, right);
    change_level(left, back_y, y, -1, 1);
    track("M{} {}l-4 3l4 3", right, back_y - 3);  // an arrow that points the way back
  }

  void place_bypass(const Shape& bypass, int x, int y) {
    const int left = x + 2 * bend;
    const int right = x + bypass.width - 2 * bend;
    place_between(bypass.parts[0], left, y, x, x + bypass.width);
    change_level(x, y, y - bypass.up, 1, 1);
    line(left, right, y - bypass.up);
    change_level(right, y - bypass.up, y + bypass.drop, 1, 1);
  }

  std::string tracks_;
  std::string boxes_;
};

}  // namespace

std::string railroad_svg(const Grammar& grammar, RuleId rule) {
  constexpr int margin = 2;
  const Shape shape = Layout(grammar).of(grammar.rules[rule].body, page_room);
  const int y = margin + std::max(shape.up, bend);
  const int right = margin + shape.width + 2 * spacing;
  const int height = y + shape.drop + std::max(shape.down, bend) + margin;

  Drawing drawing;
  drawing.buffer_stop(margin, y);
  drawing.place_between(shape, margin + spacing, y, margin, right);
  drawing.buffer_stop(right, y + shape.drop);
  return fmt::format(R"(<svg class="railroad" width="{}" height="{}">{}</svg>)", right + margin,
                     height, drawing.content());
}

}  // namespace gramlearn::report
