#include "learn/model/walk.hpp"

#include <absl/container/flat_hash_set.h>

namespace gramlearn::learning {

Sentence random_text(const Network& network, const Label& label, Random& random, int depth) {
  if (label.is_call() && (depth <= 0 || label.partial)) return label.sample;
  const Sentence text = label.is_call()
                            ? random_rest(network, network.rule(label.callee).start, random,
                                          static_cast<int>(1 + random.below(4)), depth - 1)
                            : Sentence{random.pick(network.plain_tokens(label))};
  return network.is_scoped(text) ? label.sample : text;
}

Sentence random_rest(const Network& network, StateId state, Random& random, int steps, int depth) {
  for (Sentence text;;) {
    const State& at = network[state];
    const auto heir = std::ranges::find(at.edges, at.heir, &Edge::to);
    auto chosen = at.final ? at.edges.end() : heir;
    const std::size_t choices = at.edges.size() + (at.final ? 1 : 0);
    if (choices > 1 && steps-- > 0) {
      const auto drawn = at.edges.begin() + random.below(choices);
      if (drawn == at.edges.end() || !network.is_scoped(network.onward(*drawn))) chosen = drawn;
    }
    if (chosen == at.edges.end()) return text;
    text += random_text(network, chosen->label, random, random.below(2) == 0 ? depth : 0);
    state = chosen->to;
  }
}

std::vector<Sentence> covering_phrases(const Network& network, NonterminalId rule) {
  std::vector<Sentence> phrases;
  absl::flat_hash_set<std::uint64_t> seen;
  for (const StateId id : network.rule(rule).states) {
    const State& state = network[id];
    for (const Edge& edge : state.edges) {
      const Label& label = edge.label;
      // States that share an edge are alike in it, but what comes first and last matters apart.
      const auto offer = [&](Span text) {
        Sentence phrase = join(state.access, text, network[edge.to].exit);
        if (!state.reached || network.is_scoped(phrase) ||
            !seen.insert(key_of(text, edge.to, state.access.empty())).second)
          return;
        if (seen.insert(key_of(phrase)).second) phrases.push_back(std::move(phrase));
      };
      offer(label.sample);
      for (const Token token :
           spread_of(network.plain_tokens(label), network.alphabet().characters ? 2 : 3))
        offer({&token, 1});
      if (!label.is_call() || label.partial || label.callee == rule) continue;
      // What a call adds shows only in a phrase of the callee that is not its sample.
      for (const Edge& first : spread_of(network[network.rule(label.callee).start].edges, 2))
        offer(network.onward(first));
    }
  }
  std::ranges::stable_sort(phrases, {}, &Sentence::size);
  Sentence firsts;
  Sentence lasts;
  std::vector<Sentence> ordered;
  std::vector<Sentence> others;
  for (Sentence& phrase : phrases) {
    const bool new_first = add_once(firsts, phrase.front());
    const bool new_last = add_once(lasts, phrase.back());
    (new_first || new_last ? ordered : others).push_back(std::move(phrase));
  }
  // Take turns, so that a short prefix of the list has both kinds.
  std::vector<Sentence> mixed;
  for (std::size_t at = 0; at < std::max(ordered.size(), others.size()); ++at) {
    if (at < ordered.size()) mixed.push_back(std::move(ordered[at]));
    if (at < others.size()) mixed.push_back(std::move(others[at]));
  }
  return mixed;
}

std::map<StateId, Sentence> ways_to(const Network& network, const std::vector<StateId>& goals) {
  std::map<StateId, Sentence> ways;
  for (const StateId goal : goals) ways[goal] = {};
  std::vector<StateId> order = goals;
  for (std::size_t at = 0; at < order.size(); ++at) {
    for (const auto& [from, edge] : network[order[at]].arrivals) {
      const Sentence& sample = network[from].edges[edge].label.sample;
      if (network.is_scoped(sample) || ways.contains(from)) continue;
      ways[from] = sample + ways.at(order[at]);
      order.push_back(from);
    }
  }
  return ways;
}

std::vector<Way> ways_from(const Network& network, StateId from, std::size_t count) {
  std::vector<Way> ways;
  std::vector<std::pair<StateId, Sentence>> order{{from, {}}};
  for (std::size_t at = 0; at < order.size() && ways.size() < count; ++at) {
    const auto [id, lead] = order[at];
    const State& state = network[id];
    const bool forks = state.edges.size() + (state.final ? 1 : 0) > 1;
    if (forks && state.final) ways.push_back({lead, id, nullptr});
    for (const Edge& edge : state.edges) {
      if (network.is_scoped(edge.label.sample) || network.is_scoped(network[edge.to].exit))
        continue;
      if (forks) ways.push_back({lead, id, &edge});
      if (std::ranges::count(order, edge.to, &std::pair<StateId, Sentence>::first) == 0)
        order.emplace_back(edge.to, lead + edge.label.sample);
    }
  }
  return ways;
}

}  // namespace gramlearn::learning
