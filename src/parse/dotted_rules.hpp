#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn::earley {

// A coarse set of characters: one bit for each of U+0001 to U+007F, and bit 0 for all the others.
using Lookahead = std::bitset<128>;

constexpr std::size_t lookahead_bit(char32_t code) { return code < 128 ? code : 0; }

using DotId = std::uint32_t;

// A place in a production. All the productions of a nonterminal end in one shared dot.
struct Dot {
  enum class Kind : std::uint8_t { scan, call, complete, accept };

  Lookahead viable;   // what can come next here, in any context
  Symbol symbol = 0;  // the terminal to scan, or the nonterminal to call or complete
  DotId next = 0;     // after the symbol
  ProductionId production = 0;
  std::uint32_t index = 0;  // of the symbol in the production's body
  Kind kind = Kind::accept;
};

// A grammar as the parser walks it. Unproductive productions are left out, so every item can be
// finished. So are nonterminals that derive only the empty string, which would hide tail calls.
struct DottedRules {
  explicit DottedRules(const Bnf& bnf);

  // Dot n completes nonterminal n.
  static constexpr DotId completion(Symbol symbol) { return static_cast<DotId>(symbol); }
  [[nodiscard]] bool nullable(Symbol symbol) const { return shortest.cost[symbol] == 0; }

  Cheapest shortest;
  std::vector<Dot> dots;
  DotId accept = 0;
  // By nonterminal: how its non-empty strings can start, and where its productions do.
  std::vector<Lookahead> first;
  std::vector<std::vector<DotId>> beginnings;
};

}  // namespace gramlearn::earley
