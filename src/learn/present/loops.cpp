#include "learn/present/loops.hpp"

#include "learn/model/chart.hpp"

namespace gramlearn::learning {
namespace {

bool has_edge(const Network& network, StateId id, const Edge& edge) {
  const auto leads_there = [&](const Edge* twin) { return twin != nullptr && twin->to == edge.to; };
  if (edge.label.is_call()) return leads_there(network.call(id, edge.label.callee));
  return std::ranges::all_of(edge.label.tokens, [&](Token token) {
    return network.is_scoped({&token, 1}) || leads_there(network.reader(id, token));
  });
}

// Whether every path that takes the edge comes to the end of an item before it ends the phrase.
bool starts_item(const Network& network, const Loop& loop, const Edge& first) {
  std::vector<StateId> reached{first.to};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const StateId id = reached[at];
    const bool ends = has(loop.ends, id);
    if (!ends && network[id].final) return false;
    for (const Edge& edge : network[id].edges) {
      const auto is_same = [&](const Edge& other) {
        return other.to == edge.to && other.label.callee == edge.label.callee;
      };
      if (!ends || std::ranges::none_of(network[loop.hub].edges, is_same))
        add_once(reached, edge.to);
    }
  }
  return true;
}

}  // namespace

bool covers(const Network& network, StateId id, const Edge& edge) {
  return has_edge(network, id, edge) ||
         (edge.label.is_call() && network.call(id, edge.label.callee) == nullptr &&
          derives_after(network, id, network.onward(edge)));
}

std::optional<Loop> find_loop(const Network& network, NonterminalId rule) {
  constexpr std::size_t min_firsts = 4;
  std::optional<Loop> best;
  for (const StateId hub : network.rule(rule).states) {
    const State& state = network[hub];
    if (!state.reached || state.edges.size() < min_firsts) continue;
    Loop loop{hub};
    for (const StateId id : network.rule(rule).states) {
      if (network[id].final == state.final && network[id].edges.size() + 1 >= state.edges.size() &&
          std::ranges::all_of(state.edges,
                              [&](const Edge& edge) { return covers(network, id, edge); }))
        loop.ends.push_back(id);
    }
    std::ranges::copy_if(state.edges, std::back_inserter(loop.firsts),
                         [&](const Edge& edge) { return starts_item(network, loop, edge); });
    // Where one state ends every item, the loop is plain to see without a rule.
    if (loop.firsts.size() >= min_firsts && loop.ends.size() > (best ? best->ends.size() : 1))
      best = std::move(loop);
  }
  return best;
}

}  // namespace gramlearn::learning
