#pragma once

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Rewrites a grammar for people to read, with exactly the same language: loops become * and +,
// common parts are factored, repeated phrases become rules, and rules come in top-down order.
// Rules whose names start with an underscore are anonymous: they are eliminated, inlined or named
// after their content. Other names are kept. The result depends on nothing but the input.
Grammar make_readable(const Grammar& grammar);

}  // namespace gramlearn
