#include "learn/propose/analogies.hpp"

#include "learn/model/walk.hpp"

namespace gramlearn::learning {

Analogies::Analogies(const Study& study) : network_(study.network) {
  const Network& network = network_;
  if (!study.informant.locates()) return;
  for (const Sentence& seed : spread_of(study.evidence.seeds, 60)) {
    for (std::size_t at = 2; at < std::min<std::size_t>(seed.size(), 2000); ++at)
      add_once(sequels_[key_of(seed[at - 2], seed[at - 1])], seed[at]);
  }
  for (const StateId id : network.live_states()) {
    const State& state = network[id];
    Sentence firsts;
    for (const Edge& edge : state.edges)
      firsts += edge.label.is_call() ? edge.label.sample.substr(0, 1) : edge.label.tokens;
    std::vector<std::uint64_t> keys = likenesses(id, state.access);
    for (const Move& move : network.moves_into(id)) {
      for (const std::uint64_t key :
           likenesses(none, network[move.from].access + move.label.sample))
        add_once(keys, key);
    }
    for (const std::uint64_t key : keys) {
      Tally& tally = tallies_[key];
      tally.states += 1;
      for (const Token token : firsts) tally.readers[token] += 1;
    }
  }
}

std::vector<std::uint64_t> Analogies::likenesses(StateId id, Span before) const {
  const Alphabet& alphabet = network_.alphabet();
  std::vector<std::uint64_t> keys;
  // What has come since the latest keyword, if that is little.
  std::uint64_t since = 0;
  for (std::size_t back = 1; back <= std::min<std::size_t>(before.size(), 4); ++back) {
    const Token token = before[before.size() - back];
    since = key_of(since, alphabet[token].role == Traits::Role::open ? none : token);
    if (alphabet[token].role != Traits::Role::keyword) continue;
    keys.push_back(since);
    break;
  }
  for (const Edge& edge : id == none ? std::span<const Edge>() : network_[id].edges) {
    const Token token = edge.label.sample[0];
    if (!edge.label.is_call() && alphabet[token].role != Traits::Role::open &&
        !alphabet[token].closes)
      keys.push_back(key_of("reads", token));
  }
  return keys;
}

std::vector<double> Analogies::at(const Place& place) const {
  std::vector<double> shares(network_.alphabet().size());
  for (const std::uint64_t key : likenesses(place.state, place.access)) {
    const auto tally = tallies_.find(key);
    if (tally == tallies_.end()) continue;
    for (const auto& [token, count] : tally->second.readers)
      shares[token] = std::max(shares[token], count / (tally->second.states + 1));
  }
  for (double& share : shares) share *= share;
  const Sentence before = join(Sentence(2, none), place.context.left, place.access);
  if (const auto known = sequels_.find(key_of(before[before.size() - 2], before.back()));
      known != sequels_.end()) {
    for (const Token token : known->second) shares[token] = std::max(shares[token], 0.5);
  }
  return shares;
}

}  // namespace gramlearn::learning
