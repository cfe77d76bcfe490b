#include <fmt/core.h>

#include <optional>
#include <utility>
#include <vector>

#include "formats/import/rule_reader.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

class GbnfReader final : public RuleReader {
 public:
  GbnfReader(std::string_view text, std::string_view source)
      : RuleReader(
            text, source,
            {.define = "::=", .bar = '|', .comment = '#', .allows_empty_alternatives = true}) {}

  Grammar read() && {
    bool has_root = false;
    while (skip_layout()) {
      const std::string_view name = read_head();
      has_root |= name == "root";
      table_.define(std::string(name), offset_of(name), read_body());
    }
    if (!has_root) {
      fail(0, R"(GBNF starts at the rule "root", which is missing; add root ::= ...)");
    }
    const RuleId root = table_.mention("root", 0);
    return std::move(table_).finish(root);
  }

 private:
  Expr read_item() override {
    Expr item = read_atom();
    for (bool is_marked = false; skip_layout(); is_marked = true) {
      const std::size_t at = offset_;
      const std::optional<Bounds> bounds = read_bounds();
      if (!bounds) {
        break;
      }
      item = repeated(is_marked ? as_rule(std::move(item), at) : std::move(item), bounds->min,
                      bounds->max, at);
    }
    return item;
  }

  struct Bounds {
    std::uint32_t min = 0;
    std::optional<std::uint32_t> max;
  };

  std::optional<Bounds> read_bounds() {
    if (take('*')) {
      return Bounds{0};
    }
    if (take('+')) {
      return Bounds{1};
    }
    if (take('?')) {
      return Bounds{0, 1};
    }
    if (!take('{')) {
      return std::nullopt;
    }
    const auto count = [&] {
      skip_layout();
      const std::optional<std::uint32_t> value = read_number(10);
      skip_layout();
      return value;
    };
    const std::optional<std::uint32_t> min = count();
    const std::optional<std::uint32_t> max = min && take(',') ? count() : min;
    if (!min || !take('}')) {
      fail_unexpected("write a repetition as {2}, {2,} or {2,5}");
    }
    return Bounds{*min, max};
  }

  Expr read_atom() {
    const std::size_t begin = offset_;
    if (peek() == '(') {
      return read_group(')');
    }
    if (take('.')) {
      return one_of(CharSet::unicode());
    }
    if (take('[')) {
      return read_class(begin);
    }
    if (take('"')) {
      std::u32string value;
      while (!take('"')) {
        const std::size_t at = offset_;
        value += read_escaped(begin);
        if (value.back() >= 0xD800 && value.back() <= 0xDFFF) {
          fail(at, R"(half a surrogate pair is not a character; write \UNNNNNNNN)");
        }
      }
      return literal(std::move(value));
    }
    if (peek() == '<' || peek() == '!') {
      fail(begin, "this token has a meaning only for one model; write its text in quotes");
    }
    const std::string_view name = read_name();
    if (name.empty()) {
      fail_unexpected("put text in double quotes, and comments after #");
    }
    return reference(table_.mention(std::string(name), begin));
  }

  Expr read_class(std::size_t begin) {
    const bool is_negated = take('^');
    std::vector<CharSet::Range> ranges;
    while (!take(']')) {
      const std::size_t at = offset_;
      const char32_t low = read_escaped(begin);
      const bool is_range = !text_.substr(offset_).starts_with("-]") && take('-');
      ranges.push_back({low, is_range ? read_escaped(begin) : low});
      if (ranges.back().high < low) {
        fail(at, R"(this range runs backwards; swap its ends, or write \x2D for a hyphen)");
      }
    }
    const CharSet listed(std::move(ranges));
    return one_of(is_negated ? CharSet::unicode() - listed : CharSet::unicode() & listed);
  }

  // One character of the string or class that starts at `opener`.
  char32_t read_escaped(std::size_t opener) {
    if (offset_ == text_.size()) {
      fail(opener, fmt::format("this {} is not closed; add the closing {}", text_[opener],
                               text_[opener] == '[' ? ']' : '"'));
    }
    const std::size_t begin = offset_;
    if (!take('\\')) {
      return read_character();
    }
    constexpr std::string_view letters = "nrt\\\"[]-";
    if (const std::size_t index = letters.find(peek()); index != std::string_view::npos) {
      ++offset_;
      return U"\n\r\t\\\"[]-"[index];
    }
    if (const std::size_t index = std::string_view("xuU").find(peek()); index <= 2) {
      const std::size_t digits = std::size_t{2} << index;
      ++offset_;
      const std::optional<std::uint32_t> code = read_number(16, digits);
      if (code && offset_ == begin + 2 + digits && *code <= max_code_point) {
        return *code;
      }
    }
    fail(begin, R"(bad escape; use \n \r \t \\ \" \[ \], \xNN, \uNNNN or \UNNNNNNNN to 10FFFF)");
  }
};

}  // namespace

Grammar read_gbnf(std::string_view text, std::string_view source) {
  return GbnfReader(text, source).read();
}

}  // namespace gramlearn
