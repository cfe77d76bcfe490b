#pragma once

#include <functional>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "learn/model/network.hpp"

namespace gramlearn::learning {

// The labels that spell a literal, a class or a reference to a token rule, in turn.
using LeafLabels = std::function<std::vector<Label>(const Expr&)>;

struct Loaded {
  std::vector<NonterminalId> nonterminals;  // by rule; `none` for a token rule
  std::vector<bool> nullable;               // by rule
};

inline bool is_token_rule(const Grammar& grammar, RuleId rule) {
  return grammar.lexis && grammar.rules[rule].token;
}

// Fills an empty network with the grammar's language, by Glushkov's and the subset construction.
// The first rule becomes the root, unless it is recursive: then the root only calls it.
Loaded load_grammar(const Grammar& grammar, const LeafLabels& leaf_labels, Network& network);

// Gives each nonterminal a few contexts that differ in their nearest tokens. With one alone, a
// name would mean every phrase that happens to fit where that one name stands.
void choose_contexts(Network& network);

}  // namespace gramlearn::learning
