#pragma once

#include "gramlearn/bnf.hpp"

namespace gramlearn::lowering {

// A token grammar over characters. Nonterminal n derives rule n as a whole input.
Bnf lower_each_rule(const Grammar& grammar, Recursion repetition,
                    const std::function<bool()>& interrupted);

}  // namespace gramlearn::lowering
