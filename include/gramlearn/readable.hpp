#pragma once

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Rewrites a grammar for people to read, with exactly the same language: loops become * and +,
// common parts are factored, repeated phrases become rules, and rules come in top-down order.
// A token grammar stays one, with its declarations, and no ambiguity is added.
//
// Rules whose names start with an underscore are anonymous: they are eliminated, inlined or named
// after their content. Of those, one that starts with "_n" is a nonterminal rather than a state,
// and stays unless it is trivial, or short and used once. Other names are kept, and so is every
// rule that a declaration refers to. The result depends on nothing but the input.
Grammar make_readable(const Grammar& grammar);

}  // namespace gramlearn
