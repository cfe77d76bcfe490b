#pragma once

#include <functional>
#include <map>
#include <string>

#include "gramlearn/grammar.hpp"
#include "learn/present/loops.hpp"

namespace gramlearn::learning {

// Adds a rule without a body. A name that starts with "_" gets the rule's number.
RuleId add_rule(Grammar& grammar, std::string name, bool token = false);

// Writes a network as right-linear rules, one for each state. The inside of a pair of
// brackets becomes a rule of its own, so that both brackets stand in one alternative. So does the
// item of a list.
class AutomataWriter {
 public:
  using TokensExpr = std::function<Expr(const Move&)>;

  // `root` is the rule that the network's root becomes.
  AutomataWriter(const Network& network, Grammar& grammar, RuleId root, TokensExpr tokens_expr);

  RuleId rule_for(NonterminalId id);
  // Makes the call go through a rule with this name.
  RuleId wrap(const Move& call, const std::string& name);
  // Writes the bodies of all rules asked for so far.
  void write();

 private:
  struct List {
    std::optional<Loop> loop;
    RuleId item = 0;
  };

  // Inside an item, a state's rule goes only as far as that item does.
  RuleId state_rule(StateId id, bool in_item);
  const List& list_of(NonterminalId rule);
  Expr expr_of(const Move& move, bool in_item);
  Expr body_of(StateId id, bool in_item);

  const Network& network_;
  Grammar& grammar_;
  bool token_;
  TokensExpr tokens_expr_;
  std::map<NonterminalId, RuleId> rules_;
  std::map<std::pair<StateId, NonterminalId>, RuleId> wrapped_;
  std::map<NonterminalId, List> lists_;
  std::map<std::pair<StateId, bool>, RuleId> states_;
  std::vector<std::pair<StateId, bool>> unwritten_;
};

}  // namespace gramlearn::learning
