#pragma once

#include <map>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// The part of an automaton, from one state to some others, that another place accepts.
struct Region {
  // Stands for the first state until a loop comes back to that, since the two may fare differently.
  static constexpr StateId start = none - 1;

  std::map<StateId, Sentence> access{{start, {}}};  // by member
  std::vector<Move> moves;
  std::vector<StateId> finals;
  std::vector<Move> refused;

  // How many ways there are beyond one for each state.
  [[nodiscard]] std::size_t choices(const Alphabet& alphabet) const;
};

// Asks about each edge on the way from `start` to the goals. Gives up, with nothing, once the
// refusals exceed the edges accepted by `patience`.
Region explore(Study& study, StateId start, const std::vector<StateId>& goals,
               const std::vector<Context>& contexts, std::size_t patience = none);

// All of a nonterminal, with no question asked.
Region all_of(const Network& network, NonterminalId rule);

// A new nonterminal with the region's phrases. It dies at the next sweep unless it is called.
NonterminalId copy_out(Network& network, const Region& region,
                       const std::vector<Context>& contexts);

}  // namespace gramlearn::learning
