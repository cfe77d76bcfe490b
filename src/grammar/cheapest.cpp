// Knuth's generalisation of Dijkstra's algorithm: a production is ready once all its nonterminals
// are settled, and the cheapest ready production settles its head.

#include <algorithm>
#include <queue>
#include <tuple>

#include "gramlearn/passes.hpp"

namespace gramlearn {

Cheapest cheapest_derivations(const Bnf& bnf, std::uint64_t per_production,
                              const std::function<std::uint64_t(const CharSet&)>& per_terminal) {
  // Ties go to the smaller tree: an empty string can have exponentially large derivations.
  using Candidate = std::tuple<std::uint64_t, std::uint64_t, ProductionId>;  // cost, nodes, which
  const auto grow = [](std::uint64_t& sum, std::uint64_t more) {
    sum = std::min(sum + std::min(more, Cheapest::huge), Cheapest::huge);
  };
  std::vector<Candidate> candidates;
  std::vector<std::size_t> unsettled(bnf.productions.size());
  std::vector<std::vector<ProductionId>> users(bnf.nonterminals.size());
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> ready;
  for (ProductionId production = 0; production < bnf.productions.size(); ++production) {
    std::uint64_t cost = per_production;
    for (const Symbol symbol : bnf.productions[production].body) {
      if (!is_terminal(symbol)) {
        users[symbol].push_back(production);
        ++unsettled[production];
      } else if (const CharSet& chars = bnf.terminals[terminal_index(symbol)]; chars.empty()) {
        ++unsettled[production];
      } else {
        grow(cost, per_terminal(chars));
      }
    }
    candidates.emplace_back(cost, 1, production);
    if (unsettled[production] == 0) {
      ready.push(candidates.back());
    }
  }

  Cheapest best{std::vector<std::uint64_t>(users.size(), Cheapest::none),
                std::vector<ProductionId>(users.size()), std::vector<std::uint64_t>(users.size())};
  while (!ready.empty()) {
    const auto [cost, nodes, production] = ready.top();
    ready.pop();
    const Symbol head = bnf.productions[production].head;
    if (best.cost[head] != Cheapest::none) {
      continue;
    }
    best.cost[head] = cost;
    best.production[head] = production;
    best.nodes[head] = nodes;
    for (const ProductionId user : users[head]) {
      grow(std::get<0>(candidates[user]), cost);
      grow(std::get<1>(candidates[user]), nodes);
      if (--unsettled[user] == 0) {
        ready.push(candidates[user]);
      }
    }
  }
  return best;
}

Cheapest shortest_derivations(const Bnf& bnf) {
  return cheapest_derivations(bnf, 0, [](const CharSet&) { return 1; });
}

}  // namespace gramlearn
