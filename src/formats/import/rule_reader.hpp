#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/rule_table.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

// What GBNF and ABNF have in common. A rule ends where the next one begins, so line breaks and
// indentation do not matter. The recursion is bounded by limits::grammar_nesting.
class RuleReader {
 public:
  RuleReader(const RuleReader&) = delete;
  RuleReader& operator=(const RuleReader&) = delete;
  RuleReader(RuleReader&&) = delete;
  RuleReader& operator=(RuleReader&&) = delete;
  virtual ~RuleReader() = default;

 protected:
  struct Syntax {
    std::string_view define;
    char bar;
    char comment;
    bool allows_empty_alternatives;
  };

  RuleReader(std::string_view whole_text, std::string_view source, Syntax syntax);

  // One element of a sequence, with its repetition.
  virtual Expr read_item() = 0;

  // Reads the name of a rule and the sign after it.
  std::string_view read_head();
  Expr read_body();
  // Reads from an opening bracket up to `closer`.
  Expr read_group(char closer);
  std::string_view read_name();
  std::optional<std::uint32_t> read_number(int base, std::size_t max_digits = std::string::npos);
  char32_t read_character();

  // From `min` to `max` copies; without `max`, any number more.
  Expr repeated(Expr item, std::uint32_t min, std::optional<std::uint32_t> max, std::size_t at);
  Expr as_rule(Expr body, std::size_t at);

  // Skips white space and comments, and says whether anything follows.
  bool skip_layout();
  [[nodiscard]] char peek() const { return offset_ < text_.size() ? text_[offset_] : '\0'; }
  bool take(char wanted);
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }
  [[noreturn]] void fail(std::size_t at, std::string_view message) const;
  [[noreturn]] void fail_unexpected(std::string_view remedy) const;

  std::string_view text_;
  std::size_t offset_ = 0;
  RuleTable table_;

 private:
  Expr read_choice();
  bool at_head();

  std::string_view source_;
  Syntax syntax_;
  std::string_view head_;
  std::size_t depth_ = 0;
  std::size_t helpers_ = 0;
  std::size_t copies_ = 0;
};

}  // namespace gramlearn
