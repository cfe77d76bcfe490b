#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formats/import/octets.hpp"
#include "formats/import/rule_reader.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/text.hpp"
#include "grammar/components.hpp"
#include "grammar/walk.hpp"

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

// RFC 5234 leaves open what a value stands for, so a comment may say it.
enum class AbnfValues : std::uint8_t { unstated, octets, code_points };

AbnfValues stated_values(std::string_view text) {
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), absl::ByAnyChar("\r\n"))) {
    std::string comment = absl::AsciiStrToLower(line);
    std::erase_if(comment, absl::ascii_isspace);
    if (comment == ";values:octets" || comment == ";values:bytes") {
      return AbnfValues::octets;
    }
    if (comment == ";values:codepoints") {
      return AbnfValues::code_points;
    }
  }
  return AbnfValues::unstated;
}

using RuleGraph = std::vector<std::vector<RuleId>>;

// For each rule, those that it uses; or, `backwards`, those that use it.
RuleGraph rule_graph(const Grammar& grammar, bool backwards) {
  RuleGraph graph(grammar.rules.size());
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    for_each_expr(grammar.rules[rule].body, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::rule) {
        graph[backwards ? expr.rule : rule].push_back(backwards ? rule : expr.rule);
      }
    });
  }
  return graph;
}

// No rule that stays may use a dropped one.
Grammar without_rules(Grammar grammar, const std::vector<bool>& dropped) {
  Grammar kept;
  std::vector<RuleId> numbers;
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    numbers.push_back(static_cast<RuleId>(kept.rules.size()));
    if (!dropped[rule]) {
      kept.rules.push_back(std::move(grammar.rules[rule]));
    }
  }
  for (Rule& rule : kept.rules) {
    for_each_expr(rule.body, [&](Expr& expr) {
      expr.rule = expr.kind == Expr::Kind::rule ? numbers[expr.rule] : expr.rule;
    });
  }
  return kept;
}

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
        const std::string_view file = std::exchange(text_, definition);
        offset_ = 0;
        used->second.definition = definitions_.size();
        definitions_.push_back({used->second.spelling, 0, {read_body()}});
        text_ = file;
      }
    }
    std::optional<RuleId> start;
    for (Definition& rule : definitions_) {
      table_.define(rule.name, rule.offset, choice(std::move(rule.alternatives)));
      start = start.value_or(table_.mention(rule.name, rule.offset));
    }
    for (const auto& [key, name] : names_) {
      if (!name.definition) {
        add_gap(name.spelling, name.offset,
                fmt::format("rule {} is not defined; define it, or correct the name",
                            quote(name.spelling)));
      }
    }
    return as_characters(without_gaps(std::move(table_).finish(start)));
  }

 private:
  struct Name {
    std::string spelling;  // the first one, since case does not matter
    std::size_t offset = 0;
    std::optional<std::size_t> definition;
  };

  // A part that cannot be read. RFCs leave many rules to prose, so it is an error only if the start
  // needs it.
  struct Gap {
    std::size_t offset;
    std::string message;
  };

  struct Definition {
    std::string name;
    std::size_t offset = 0;
    std::vector<Expr> alternatives;
  };

  Name& look_up(std::string_view name) {
    return names_
        .try_emplace(absl::AsciiStrToLower(std::string(name)),
                     Name{std::string(name), offset_of(name)})
        .first->second;
  }

  Expr add_gap(const std::string& name, std::size_t at, std::string message) {
    gaps_[name] = {at, std::move(message)};
    table_.define(name, at, choice({}));
    return reference(table_.mention(name, at));
  }

  Expr add_gap(std::size_t at, std::string message) {
    return add_gap(fmt::format("<{}>", at), at, std::move(message));
  }

  // Drops each rule that needs a gap, which would otherwise match too little.
  [[nodiscard]] Grammar without_gaps(Grammar grammar) const {
    const std::vector<bool> needed = reached_from({0}, rule_graph(grammar, false));
    std::vector<RuleId> gaps;
    std::map<std::size_t, std::string_view> errors;
    for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
      if (const auto gap = gaps_.find(grammar.rules[rule].name); gap != gaps_.end()) {
        gaps.push_back(rule);
        if (needed[rule]) {
          errors.emplace(gap->second.offset, gap->second.message);
        }
      }
    }
    if (!errors.empty()) {
      fail(errors.begin()->first, errors.begin()->second);
    }
    const std::vector<bool> dropped = reached_from(std::move(gaps), rule_graph(grammar, true));
    return without_rules(std::move(grammar), dropped);
  }

  // A grammar that needs OCTET is about bytes, unless it also speaks of characters.
  [[nodiscard]] Grammar as_characters(Grammar grammar) const {
    bool octets = values_ == AbnfValues::octets;
    if (values_ == AbnfValues::unstated && !has_characters_) {
      const std::vector<bool> needed = reached_from({0}, rule_graph(grammar, false));
      for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
        octets |= needed[rule] && absl::AsciiStrToLower(grammar.rules[rule].name) == "octet";
      }
    }
    if (!octets) {
      return grammar;
    }
    std::optional<Grammar> decoded = decode_octets(grammar);
    if (!decoded) {
      fail(0, "too many different bytes above 7F can follow one another; join them into ranges");
    }
    return std::move(*decoded);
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
    if (const std::size_t sign = offset_; take('#')) {
      read_number(10);
      read_element();
      return add_gap(sign,
                     R"(lists with # are an extension of HTTP; write 1#item as item *("," item))");
    }
    if (!min && !has_star) {
      return read_element();
    }
    // No copies need no gap: RFC 3986 writes the empty string as 0<pchar>.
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
        offset_ = text_.find('>', begin);
        if (offset_++ == std::string_view::npos) {
          fail(begin, "this < is not closed; add its >");
        }
        return add_gap(begin, "this is prose, which has no formal meaning; replace it with a rule");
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
      } else if (values_ == AbnfValues::octets) {
        run += static_cast<unsigned char>(text_[offset_++]);
      } else {
        run += read_character();
        has_characters_ |= run.back() > 0x7F;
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
      if (*value > 0xFF && values_ == AbnfValues::octets) {
        fail(begin, "this file says that its values are octets; write none above FF");
      }
      has_characters_ |= *value > 0xFF;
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

  AbnfValues values_ = stated_values(text_);
  bool has_characters_ = false;  // that no octet could be
  std::unordered_map<std::string, Gap> gaps_;
  std::map<std::string, Name> names_;  // by lower-case name
  std::vector<Definition> definitions_;
};

}  // namespace

Grammar read_abnf(std::string_view text, std::string_view source) {
  return AbnfReader(text, source).read();
}

}  // namespace gramlearn
