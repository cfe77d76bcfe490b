#include "learn/core/region.hpp"

#include "learn/core/split.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {

std::size_t Region::choices(const Alphabet& alphabet) const {
  absl::flat_hash_set<std::uint64_t> ways;
  for (const Move& move : moves) {
    if (move.label.is_call() || alphabet.characters)
      ways.insert(key_of(move.label.callee, move.label.tokens, move.to));
    for (const Token token : alphabet.characters ? Sentence() : spread_of(move.label.tokens, 4))
      ways.insert(key_of(token, move.to));
  }
  return ways.size() + 1 - std::min(ways.size() + 1, access.size());
}

Region explore(Study& study, StateId start, const std::vector<StateId>& goals,
               const std::vector<Context>& contexts, std::size_t patience) {
  const Network& network = study.network;
  const Alphabet& alphabet = network.alphabet();
  const std::map<StateId, Sentence> ways = ways_to(network, goals);
  const auto accepted = [&](const Sentence& phrase) {
    return !phrase.empty() && alphabet.balanced(phrase) &&
           std::ranges::all_of(contexts, [&](const Context& context) {
             return study.valid(context.around(phrase));
           });
  };
  Region region;
  std::map<std::uint64_t, int> votes;  // states that share an edge tend to agree on it
  std::vector<StateId> order{Region::start};
  for (std::size_t at = 0; at < order.size(); ++at) {
    const StateId from = order[at];
    const Sentence access = region.access[from];
    if (has(goals, from) && (network.is_scoped(access) || accepted(access)))
      region.finals.push_back(from);
    for (const Edge& edge : network[at == 0 ? start : from].edges) {
      if (!ways.contains(edge.to)) continue;
      Sentence way = ways.at(edge.to);
      // The shortest way on may itself be what is refused.
      for (const Edge& next : region.access.contains(edge.to)
                                  ? std::vector<Edge>()
                                  : spread_of(network[edge.to].edges, 2)) {
        if (ways.contains(next.to) &&
            !network.is_scoped(access + edge.label.sample + next.label.sample) &&
            !accepted(join(access, edge.label.sample, way)))
          way = next.label.sample + ways.at(next.to);
      }
      const auto takes = [&](Span text) {
        return network.is_scoped(access) || network.is_scoped(text) ||
               accepted(join(access, text, way));
      };
      Label label = edge.label;
      // Brackets that fit only in part mean something else here, and an example can bring them
      // back.
      const auto takes_group = [&] {
        return network.rule(label.callee).bracket == none ||
               std::ranges::all_of(study.probes(label.callee, 5), takes);
      };
      int& vote = votes[key_of(label.sample, edge.to, at == 0)];
      if (vote > -2 && vote < 2 && !label.is_call())
        label.tokens = tokens_that(alphabet, label, label.sample[0],
                                   [&](Token token) { return takes({&token, 1}); });
      const bool taken =
          vote >= 2 || (vote > -2 && (label.is_call() ? takes(label.sample) && takes_group()
                                                      : !label.tokens.empty()));
      if (!taken || label.tokens == edge.label.tokens) vote += taken ? 1 : -1;
      if (!taken || label.tokens != edge.label.tokens)
        region.refused.push_back({from, edge.label, edge.to});
      if (region.refused.size() >= region.moves.size() + patience) return {};
      if (!taken) continue;
      if (!label.is_call()) label = Label::of(label.tokens, label.sample[0]);
      if (region.access.try_emplace(edge.to, access + label.sample).second)
        order.push_back(edge.to);
      region.moves.push_back({from, std::move(label), edge.to});
    }
  }
  return region;
}

Region all_of(const Network& network, NonterminalId rule) {
  Region region;
  for (const StateId id : network.rule(rule).states) {
    const State& state = network[id];
    if (!state.reached) continue;
    const StateId from = network.is_start(id) && state.arrivals.empty() ? Region::start : id;
    region.access[from] = state.access;
    if (state.final) region.finals.push_back(id);
    for (const Edge& edge : state.edges) region.moves.push_back({from, edge.label, edge.to});
    for (const Edge& edge : network.is_start(id) && from == id ? state.edges : std::vector<Edge>())
      region.moves.push_back({Region::start, edge.label, edge.to});
  }
  return region;
}

NonterminalId copy_out(Network& network, const Region& region,
                       const std::vector<Context>& contexts) {
  const NonterminalId rule = network.add_rule(contexts);
  std::map<StateId, StateId> copies{{Region::start, network.rule(rule).start}};
  for (const auto& [id, access] : region.access) {
    if (id != Region::start) copies[id] = network.add_state(rule, access);
  }
  for (const Move& move : region.moves)
    network.connect(copies.at(move.from), move.label, copies.at(move.to));
  for (const StateId id : region.finals) network.set_final(copies.at(id), true);
  network.settle();
  return rule;
}

}  // namespace gramlearn::learning
