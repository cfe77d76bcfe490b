#include "learn/lex/uses.hpp"

namespace gramlearn::learning {

std::vector<Use> uses_of(Study& study, Token token, std::size_t count) {
  const Network& network = study.network;
  std::vector<Use> uses;
  std::vector<StateId> targets;
  for (const StateId id : network.live_states()) {
    const Edge* edge = network.reader(id, token);
    if (edge == nullptr || std::ranges::count(targets, edge->to) > 1) continue;
    targets.push_back(edge->to);
    const Context& context = study.home(network[id].owner, network[id].access);
    const Sentence before = context.left + network[id].access;
    const std::vector<bool> readable = chart_of(network, before).readable();
    uses.push_back({{id, edge->label, edge->to},
                    join(before, token, network[edge->to].exit, context.right),
                    before.size(),
                    static_cast<std::size_t>(std::ranges::count(readable, true))});
  }
  std::ranges::stable_sort(
      uses, {}, [](const Use& use) { return std::pair(use.rivals, use.sentence.size()); });
  std::vector<Use> chosen;
  std::vector<bool> tried(uses.size());
  count = std::min(count, uses.size());
  for (std::size_t at = 0; at < count; ++at) {
    // The shortest sentence through an edge may fail a check, and then a neighbour serves.
    const std::size_t aim = count == 1 ? 0 : at * (uses.size() - 1) / (count - 1);
    for (const std::size_t near : {aim, aim + 1, aim - 1, aim + 2, aim - 2}) {
      if (near >= uses.size() || tried[near]) continue;
      tried[near] = true;
      if (!study.valid(uses[near].sentence)) continue;
      chosen.push_back(uses[near]);
      break;
    }
  }
  return chosen;
}

}  // namespace gramlearn::learning
