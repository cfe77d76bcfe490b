#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "grammar/lower/product.hpp"

namespace gramlearn::lowering {

// A deterministic automaton for the spellings of several nonterminals. It starts in state 0, and is
// exact unless a rule nests inside itself; that is followed a few levels deep.
struct Automaton {
  struct Node {
    std::vector<std::pair<CharSet, State>> edges;
    std::vector<std::size_t> accepts;  // indices into `roots`, ascending
    CharSet onward;                    // what can come next in one of the first `counted` roots
  };

  // Throws InputError beyond limits::token_states.
  Automaton(const Bnf& bnf, const std::vector<Symbol>& roots, std::size_t counted);

  // Runs the automaton over the terminals of `source`, and settles where it has no edge.
  [[nodiscard]] Machine machine(const Bnf& source, Builder& out) const;

  std::vector<Node> nodes;
};

}  // namespace gramlearn::lowering
