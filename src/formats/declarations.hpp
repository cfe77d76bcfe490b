#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/rule_table.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Makes a Lexis of the % lines of a native file. All views are into its text.
class Declarations {
 public:
  // A name, or else a literal or class with its value.
  struct Word {
    std::string_view spelling;
    std::optional<Expr> value;
  };

  Declarations(std::string_view text, std::string_view source, RuleTable& table)
      : text_(text), source_(source), table_(table) {}

  // Any declaration but %skip, whose items are expressions.
  void declare(std::string_view keyword, std::vector<Word> words);
  void skip(std::vector<Expr> items);
  // Fails unless `name` is that of a token rule.
  void require_token_name(std::string_view name) const;
  // Defines the rules of %indent, so it comes after all others.
  Lexis finish() &&;

 private:
  [[noreturn]] void fail(std::string_view place, std::string_view message) const;
  [[noreturn]] void misuse(std::string_view form) const;
  [[nodiscard]] bool done() const { return next_ == words_.size(); }
  bool take(std::string_view word);
  RuleId take_rule(bool token, std::string_view form);
  Expr take_literal(std::string_view form);
  Expr take_token(std::string_view form);
  std::u32string take_input();

  void contacts(std::vector<Contact>& list);
  void newline();
  void continuation();
  void indent();
  void scope();

  std::string_view text_;
  std::string_view source_;
  RuleTable& table_;
  Lexis lexis_;
  std::string_view keyword_;
  std::vector<Word> words_;
  std::size_t next_ = 0;
  std::string_view needs_lines_;
  std::vector<std::string_view> indentation_names_;
};

}  // namespace gramlearn
