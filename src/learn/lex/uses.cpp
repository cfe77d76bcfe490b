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
  count = std::min(count, uses.size());
  for (std::size_t at = 0; at < count; ++at) {
    const Use& use = uses[count == 1 ? 0 : at * (uses.size() - 1) / (count - 1)];
    if (study.valid(use.sentence)) chosen.push_back(use);
  }
  return chosen;
}

}  // namespace gramlearn::learning
