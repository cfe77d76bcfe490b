#include "export/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "export/expressions.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::exporting {
namespace {

// How tightly a piece of text holds together.
enum class Binding : std::uint8_t { choice, sequence, marked, atom };

class RuleWriter {
 public:
  RuleWriter(const Grammar& grammar, const Notation& notation)
      : grammar_(grammar), notation_(notation) {}

  [[nodiscard]] std::string write(const Rule& rule) const {
    constexpr std::size_t line_width = 100;
    std::vector<std::string> alternatives;
    std::size_t width = rule.name.size() + notation_.define.size();
    for (const Expr& alternative : alternatives_of(rule.body)) {
      alternatives.push_back(write(alternative, Binding::choice));
      width += alternatives.back().size() + notation_.bar.size();
    }
    const std::string_view bar = width > line_width ? notation_.wrapped_bar : notation_.bar;
    return fmt::format("{}{}{}{}", rule.name, notation_.define, fmt::join(alternatives, bar),
                       notation_.end);
  }

 private:
  [[nodiscard]] std::string write(const Expr& expr, Binding needed) const {
    switch (expr.kind) {
      case Expr::Kind::rule:
        return grammar_.rules[expr.rule].name;
      case Expr::Kind::text:
        return joined(notation_.text_as_sequence(expr.text), Binding::sequence, needed);
      case Expr::Kind::chars:
        return joined(notation_.class_as_choice(expr.chars), Binding::choice, needed);
      case Expr::Kind::sequence:
        return expr.parts.empty() ? std::string(notation_.empty_string)
                                  : write_list(expr, Binding::sequence, needed);
      case Expr::Kind::choice:
        return write_list(expr, Binding::choice, needed);
      case Expr::Kind::optional:
        return write_marked(expr.parts[0], notation_.optional, needed);
      default:
        return write_marked(
            expr.parts[0], expr.kind == Expr::Kind::star ? notation_.star : notation_.plus, needed);
    }
  }

  [[nodiscard]] std::string write_list(const Expr& expr, Binding own, Binding needed) const {
    std::vector<std::string> pieces;
    for (const Expr& part : expr.parts) {
      pieces.push_back(write(part, own));
    }
    return joined(pieces, own, needed);
  }

  [[nodiscard]] std::string joined(const std::vector<std::string>& pieces, Binding own,
                                   Binding needed) const {
    const std::string_view separator = own == Binding::choice ? notation_.bar : " ";
    return grouped(fmt::to_string(fmt::join(pieces, separator)),
                   pieces.size() == 1 ? Binding::atom : own, needed);
  }

  [[nodiscard]] std::string write_marked(const Expr& part, const Notation::Marks& marks,
                                         Binding needed) const {
    const bool encloses = !marks.before.empty() && !marks.after.empty();
    const std::string inside = write(part, encloses ? Binding::choice : Binding::atom);
    return grouped(fmt::format("{}{}{}", marks.before, inside, marks.after),
                   encloses ? Binding::atom : Binding::marked, needed);
  }

  static std::string grouped(std::string text, Binding own, Binding needed) {
    return own < needed ? '(' + text + ')' : std::move(text);
  }

  const Grammar& grammar_;
  const Notation& notation_;
};

}  // namespace

std::string write_rules(const Grammar& grammar, const Notation& notation) {
  const RuleWriter writer(grammar, notation);
  std::string text;
  for (const Rule& rule : grammar.rules) {
    text += writer.write(rule);
  }
  return text;
}

std::string write_ranges(const CharSet& chars, const std::function<std::string(char32_t)>& spell) {
  std::string text;
  for (const auto [low, high] : chars.ranges()) {
    text += spell(low);
    if (high > low) {
      text += (high > low + 1 ? "-" : "") + spell(high);
    }
  }
  return text;
}

std::vector<std::string> spell_runs(
    std::u32string_view text, const std::function<bool(char32_t)>& is_plain,
    const std::function<std::string(std::u32string_view, bool plain)>& spell) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const bool plain = is_plain(text[0]);
    std::size_t length = 1;
    while (length < text.size() && is_plain(text[length]) == plain) {
      ++length;
    }
    pieces.push_back(spell(text.substr(0, length), plain));
    text.remove_prefix(length);
  }
  return pieces;
}

std::string python_escape(char32_t code, std::u32string_view special) {
  constexpr std::u32string_view named = U"\n\r\t\\";
  if (const std::size_t index = named.find(code); index != std::u32string_view::npos) {
    return {'\\', "nrt\\"[index]};
  }
  if (is_printable_ascii(code) && special.find(code) == std::u32string_view::npos) {
    return {static_cast<char>(code)};
  }
  const std::uint32_t number = code;
  if (code <= 0xFF) {
    return fmt::format("\\x{:02X}", number);
  }
  return code <= 0xFFFF ? fmt::format("\\u{:04X}", number) : fmt::format("\\U{:08X}", number);
}

std::string python_string(std::u32string_view text) {
  std::string quoted = "\"";
  for (const char32_t code : text) {
    quoted += code == '"' ? "\\\"" : python_escape(code, {});
  }
  return quoted + '"';
}

CharSet alphabet_of(const Grammar& grammar) {
  std::vector<CharSet::Range> ranges;
  for (const Rule& rule : grammar.rules) {
    for_each_expr(rule.body, [&](const Expr& expr) {
      ranges.insert(ranges.end(), expr.chars.ranges().begin(), expr.chars.ranges().end());
      for (const char32_t code : expr.text) {
        ranges.push_back({code, code});
      }
    });
  }
  return CharSet(std::move(ranges));
}

std::string raw_bytes_comment(const Grammar& grammar, std::string_view before,
                              std::string_view after) {
  if ((alphabet_of(grammar) & CharSet::raw_bytes()).empty()) {
    return {};
  }
  return fmt::format(
      "{}U+DC80 to U+DCFF stand for the bytes 80 to FF where these are not valid UTF-8.{}", before,
      after);
}

}  // namespace gramlearn::exporting
