#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <array>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formats/import/rule_reader.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

// RFC 5234, appendix B. Each rule comes before those that it uses.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> abnf_core_rules{{
    {"lwsp", "*(WSP / CRLF WSP)"},
    {"wsp", "SP / HTAB"},
    {"crlf", "CR LF"},
    {"hexdig", "DIGIT / %x41-46 / %x61-66"},
    {"alpha", "%x41-5A / %x61-7A"},
    {"bit", "%x30-31"},
    {"char", "%x01-7F"},
    {"cr", "%x0D"},
    {"ctl", "%x00-1F / %x7F"},
    {"digit", "%x30-39"},
    {"dquote", "%x22"},
    {"htab", "%x09"},
    {"lf", "%x0A"},
    {"octet", "%x00-FF"},
    {"sp", "%x20"},
    {"vchar", "%x21-7E"},
}};

class AbnfReader final : public RuleReader {
 public:
  AbnfReader(std::string_view text, std::string_view source)
      : RuleReader(
            text, source,
            {.define = "=", .bar = '/', .comment = ';', .allows_empty_alternatives = false}) {}

  Grammar read() && {
    while (skip_layout()) {
      read_rule();
    }
    for (const auto& [name, definition] : abnf_core_rules) {
      if (const auto used = names_.find(std::string(name));
          used != names_.end() && !used->second.definition) {
        const std::string& spelling = used->second.spelling;
        text_ = definition;
        offset_ = 0;
        definitions_.push_back({spelling, 0, {read_body()}});
      }
    }
    std::optional<RuleId> start;
    for (Definition& rule : definitions_) {
      table_.define(rule.name, rule.offset, choice(std::move(rule.alternatives)));
      start = start.value_or(table_.mention(rule.name, rule.offset));
    }
    return std::move(table_).finish(start);
  }

 private:
  struct Name {
    std::string spelling;  // the first one, since case does not matter
    std::optional<std::size_t> definition;
  };

  struct Definition {
    std::string name;
    std::size_t offset = 0;
    std::vector<Expr> alternatives;
  };

  Name& look_up(std::string_view name) {
    return names_.try_emplace(absl::AsciiStrToLower(std::string(name)), Name{std::string(name)})
        .first->second;
  }

  void read_rule() {
    const std::string_view head = read_head();
    Name& name = look_up(head);
    if (!take('/')) {
      name.definition = definitions_.size();
      definitions_.push_back({name.spelling, offset_of(head)});
    } else if (!name.definition) {
      fail(offset_of(head),
           fmt::format("=/ adds to an earlier rule, but {} has none; write =", quote(head)));
    }
    definitions_[*name.definition].alternatives.push_back(read_body());
  }

  Expr read_item() override {
    const std::size_t begin = offset_;
    const std::optional<std::uint32_t> min = read_number(10);
    const bool has_star = take('*');
    const std::optional<std::uint32_t> max = has_star ? read_number(10) : min;
    if (!min && !has_star) {
      return read_element();
    }
    // RFC 3986 writes the empty string as 0<pchar>.
    if (const std::size_t end = max == 0 && peek() == '<' ? text_.find('>', offset_) : text_.npos;
        end != text_.npos) {
      offset_ = end + 1;
      return {};
    }
    skip_layout();
    return repeated(read_element(), min.value_or(0), max, begin);
  }

  Expr read_element() {
    const std::size_t begin = offset_;
    switch (peek()) {
      case '(':
        return read_group(')');
      case '[':
        return zero_or_one(read_group(']'));
      case '"':
        return read_string(false);
      case '%':
        return read_value();
      case '<':
        fail(begin, "this is prose, which has no formal meaning; replace it with a rule");
      case '#':
        fail(begin, R"(lists with # are an extension of HTTP; write 1#item as item *("," item))");
      default:
        if (!absl::ascii_isalpha(peek())) {
          fail_unexpected("put text in double quotes, alternatives after / and comments after ;");
        }
        return reference(table_.mention(look_up(read_name()).spelling, begin));
    }
  }

  Expr read_string(bool is_case_sensitive) {
    const std::size_t begin = offset_++;
    std::vector<Expr> items;
    std::u32string run;
    while (!take('"')) {
      if (offset_ == text_.size() || peek() == '\n' || peek() == '\r') {
        fail(begin, R"(this " is not closed on its line; close it, and write %x22 for a quote)");
      }
      if (const char letter = peek(); !is_case_sensitive && absl::ascii_isalpha(letter)) {
        items.push_back(literal(std::exchange(run, {})));
        items.push_back(
            one_of(CharSet(absl::ascii_tolower(letter)) | CharSet(absl::ascii_toupper(letter))));
        ++offset_;
      } else {
        run += read_character();
      }
    }
    items.push_back(literal(std::move(run)));
    return sequence(std::move(items));
  }

  Expr read_value() {
    const std::size_t begin = offset_++;
    const char kind = absl::ascii_tolower(peek());
    const std::size_t index = std::string_view("bdxsi").find(kind);
    offset_ += index == std::string_view::npos ? 0 : 1;
    if ((kind == 's' || kind == 'i') && peek() == '"') {
      return read_string(kind == 's');
    }
    const auto code = [&] {
      const auto value = index <= 2 ? read_number(std::array{2, 10, 16}[index]) : std::nullopt;
      if (!value || *value > max_code_point) {
        fail(begin, R"(bad value; write %x41, %x41-5A, %d13.10 or %s"text", with codes to 10FFFF)");
      }
      return static_cast<char32_t>(*value);
    };
    std::u32string codes{code()};
    if (take('-')) {
      return range(codes[0], code(), begin);
    }
    while (take('.')) {
      codes += code();
    }
    for (const char32_t each : codes) {
      if (each >= 0xD800 && each <= 0xDFFF && !is_raw_byte(each)) {
        fail(begin, "half a surrogate pair is not a character; write the whole code point");
      }
    }
    return literal(std::move(codes));
  }

  // %x20-10FFFF passes over the surrogates, and does not mean the raw bytes among them.
  Expr range(char32_t low, char32_t high, std::size_t at) const {
    if (high < low) {
      fail(at, "this range runs backwards; swap its ends");
    }
    const bool means_bytes = is_raw_byte(low) && is_raw_byte(high);
    return one_of(means_bytes ? CharSet(low, high) : CharSet(low, high) & CharSet::unicode());
  }

  std::unordered_map<std::string, Name> names_;  // by lower-case name
  std::vector<Definition> definitions_;
};

}  // namespace

Grammar read_abnf(std::string_view text, std::string_view source) {
  return AbnfReader(text, source).read();
}

}  // namespace gramlearn
