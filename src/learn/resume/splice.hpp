#pragma once

#include "learn/present/automata.hpp"
#include "learn/resume/load.hpp"

// Writing what was learned back into a grammar that someone may have edited.
namespace gramlearn::learning {

// The grammar with one more rule in front, which is the new start and has no phrases yet.
Grammar with_new_start(Grammar grammar);

// Copies all rules of `other` to the end of the grammar. Returns the number of the first.
RuleId append_rules(Grammar& grammar, const Grammar& other);

// Gives new bodies to the rules whose nonterminals have gained a path since `before`.
void write_grown_rules(Grammar& draft, const Loaded& loaded, const Network& before,
                       const Network& after, const AutomataWriter::TokensExpr& tokens_expr);

// `draft` is the original with some bodies changed and rules added. Makes those readable, and keeps
// the others as they were written, in their order.
Grammar polish_changes(const Grammar& original, Grammar draft);

}  // namespace gramlearn::learning
