#pragma once

#include <utility>
#include <vector>

#include "gramlearn/grammar.hpp"

// What rules and declarations refer to.
namespace gramlearn {

// Throws InputError for a grammar without rules, or with a reference to a missing one.
void check_references(const Grammar& grammar);

// Whether two literals, classes or references are the same token.
bool same_token(const Expr& left, const Expr& right);

// The pairs that must stand in one alternative: those of %continue inside, and of %indent.
std::vector<std::pair<Expr, Expr>> declared_brackets(const Grammar& grammar);

}  // namespace gramlearn
