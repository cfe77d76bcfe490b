#pragma once

#include <cstdint>
#include <vector>

#include "gramlearn/bnf.hpp"

namespace gramlearn {

// Deriving the empty string can take exponentially many steps, as in Angluin 1987, section 2.2:
// A1 ::= A2 A2, ..., An ::= "". Samplers leave such trees out, and so stay polynomial.
enum class EmptyTree : std::uint8_t {
  small,      // or there is none: the nonterminal is not nullable
  vast,       // to be left out in place of finishing the nonterminal
  pointless,  // vast, and the nonterminal derives nothing else: always to be left out
};

// By nonterminal.
std::vector<EmptyTree> empty_trees(const Bnf& bnf);

}  // namespace gramlearn
