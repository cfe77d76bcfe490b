#pragma once

#include <optional>

#include "learn/model/network.hpp"

namespace gramlearn::learning {

// A list without separators, such as that of statements. In the automaton, each state where an item
// may end has all the edges of the hub, where the next one starts.
struct Loop {
  StateId hub = none;
  std::vector<Edge> firsts;   // those of the hub's edges that start an item
  std::vector<StateId> ends;  // with the hub
};

// Whether the state has the edge, or derives its plainest phrase in another way.
bool covers(const Network& network, StateId id, const Edge& edge);

// The nonterminal's richest loop, if it has one whose items are worth a rule.
std::optional<Loop> find_loop(const Network& network, NonterminalId rule);

}  // namespace gramlearn::learning
