#include "learn/propose/places.hpp"

namespace gramlearn::learning {
namespace {

// With this many ways on, a state is where constructs begin, and they all begin alike.
constexpr std::size_t hub = 7;

// The places along the construct that starts at `head`, up to the next hub.
void follow_construct(const Network& network, const Place& head, std::vector<Place>& places) {
  const std::size_t max_places = network.alphabet().characters ? 2 : 6;
  std::vector<Place> found{head};
  for (std::size_t at = 0; at < found.size() && found.size() < max_places; ++at) {
    const Place place = found[at];
    const State& state = network[place.state];
    for (const Edge& edge :
         state.edges.size() < hub ? std::span(state.edges) : std::span<const Edge>()) {
      // A state that does not hang on this one is reached by an edge that starts a search of its
      // own.
      const bool onward = network[edge.to].parent == place.state || edge.to == state.heir;
      if (onward && std::ranges::count(found, edge.to, &Place::state) == 0)
        found.push_back({edge.to, place.access + edge.label.sample, head.weight * 0.7});
    }
  }
  places.insert(places.end(), found.begin(), found.end());
}

// A keyword that may also be a name shows what it is only in what can follow it.
void add_soft_keywords(const Network& network, const std::vector<StateId>& states,
                       std::vector<Place>& places) {
  const Alphabet& alphabet = network.alphabet();
  for (const StateId id : states) {
    const State& state = network[id];
    if (state.parent != none && network[state.parent].parent != none) continue;
    for (Token token = 0; token < alphabet.size(); ++token) {
      const Traits& traits = alphabet[token];
      if (traits.also == none || traits.prior < 1 || traits.role != Traits::Role::keyword ||
          network.reader(id, token) != nullptr)
        continue;
      for (const StateId after : Chart(network, id, {&token, 1}).states_at(1))
        places.push_back({after, state.access + token, 0.5});
    }
  }
}

}  // namespace

std::vector<Place> places_of(const Study& study) {
  const Network& network = study.network;
  const Alphabet& alphabet = network.alphabet();
  std::vector<StateId> states = network.live_states();
  // Nothing follows a closing bracket in its own nonterminal.
  std::erase_if(states, [&](StateId id) {
    return network.rule_of(id).bracket != none && (network[id].final || network.is_start(id));
  });
  std::vector<Place> places;
  for (const StateId id : states) places.push_back({id, network[id].access});
  for (const StateId id : states) {
    // Many states have the same edge, and one of them stands for the rest.
    absl::flat_hash_set<std::uint64_t> labels;
    for (const Move& move : network.moves_into(id)) {
      const State& from = network[move.from];
      const Label& label = move.label;
      const bool first = labels.insert(key_of(label.callee, label.tokens)).second;
      if (!first && from.edges.size() >= hub && !alphabet.characters) continue;
      // A loop comes back to where it was.
      const bool loops = from.access.starts_with(network[id].access) && !alphabet.characters;
      follow_construct(network, {id, from.access + label.sample, loops ? 0.2 : 0.6}, places);
      for (const Token token : first ? label.tokens : Sentence()) {
        const bool keyword = alphabet[token].role == Traits::Role::keyword;
        if (label.tokens.size() <= (keyword || alphabet.characters ? 24U : 4U))
          follow_construct(network, {id, from.access + token, label.tokens.size() <= 4 ? 0.7 : 0.3},
                           places);
      }
    }
  }
  add_soft_keywords(network, states, places);
  absl::flat_hash_set<std::uint64_t> seen;
  std::erase_if(places, [&](const Place& place) {
    return !seen.insert(key_of(place.state, place.access)).second;
  });
  for (Place& place : places) {
    // Real inputs keep to what the seeds show, or else to what is short.
    const Sentence& left = network.rule_of(place.state).home.left;
    const double oddity = study.oddity(
        left.substr(left.size() - std::min<std::size_t>(left.size(), 2)) + place.access);
    place.value =
        3 / (1 + oddity) / (1 + oddity) / (0.7 + 0.1 * static_cast<double>(place.access.size()));
  }
  return places;
}

}  // namespace gramlearn::learning
