#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "gramlearn/bnf.hpp"

// Analyses of a Bnf, and passes that keep its language. None of them recurses.
namespace gramlearn {

// The cheapest derivation of each nonterminal.
struct Cheapest {
  // The cost of a nonterminal that derives no string. Other costs saturate at `huge`.
  static constexpr std::uint64_t none = std::numeric_limits<std::uint64_t>::max();
  static constexpr std::uint64_t huge = std::uint64_t{1} << 60U;

  std::vector<std::uint64_t> cost;
  // Where that derivation begins. Following these productions always ends.
  std::vector<ProductionId> production;
  std::vector<std::uint64_t> nodes;  // the productions that it uses, with repeats
};

// Knuth 1977, O(n log n). A derivation costs `per_production` for each production used, plus
// `per_terminal` for each terminal. Productions with an empty terminal are never used.
Cheapest cheapest_derivations(const Bnf& bnf, std::uint64_t per_production,
                              const std::function<std::uint64_t(const CharSet&)>& per_terminal);

// The cheapest derivations by the number of terminals.
Cheapest shortest_derivations(const Bnf& bnf);

// Which nonterminals derive the empty string.
std::vector<bool> nullable(const Bnf& bnf);

// Drops unproductive and unreachable nonterminals, unused terminals, repeated productions and
// those of the form A ::= A. The rest keep their order, with productions grouped by head. The start
// always stays, without productions if the language is empty.
Bnf trim(const Bnf& bnf);

// Which nonterminals a pass may remove. An empty function allows all but the start.
using Removable = std::function<bool(const Nonterminal&)>;

// Writes out each nonterminal with a single production, if that has at most one symbol or is used
// once. The result is trimmed, and never larger.
Bnf inline_rules(const Bnf& bnf, const Removable& removable = {});

// Merges nonterminals whose productions are equal up to the merging itself, as in the minimisation
// of automata. One that may not be removed absorbs its equals. The result is trimmed.
Bnf merge_rules(const Bnf& bnf, const Removable& removable = {});

}  // namespace gramlearn
