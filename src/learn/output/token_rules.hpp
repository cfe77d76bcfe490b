#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "learn/output/model.hpp"
#include "learn/output/rule_book.hpp"

namespace gramlearn::learning {

// Writes tokens and layout as rules over characters.
class TokenRules {
 public:
  TokenRules(const Model& model, RuleBook& book) : model_(model), book_(book) {}

  // Any one of the tokens.
  Expr any_of(Span tokens);
  // Layout; `blank_first` keeps a comment away from the token before it.
  Expr gap(bool required, bool blank_first);
  // A line comment that the end of the input closes, or the empty string.
  Expr last_comment();

 private:
  Expr token(Token id);
  Expr spelling(Token id);
  Expr spelled_from(Token id, const std::vector<StateId>& states, const Text& prefix,
                    bool in_keyword);
  Expr named(const std::string& name, std::function<Expr()> body);
  Expr blank();
  Expr comment();
  Expr line_comment();
  Expr block_comment(const Comment& comment, std::size_t matched);

  const Model& model_;
  RuleBook& book_;
  std::map<std::string, Expr> named_;
  std::map<Token, Expr> tokens_;
  std::map<std::tuple<Token, std::vector<StateId>, Text, bool>, Expr> spelling_states_;
  std::map<std::pair<Text, std::size_t>, Expr> comment_states_;
};

}  // namespace gramlearn::learning
