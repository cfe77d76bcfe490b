#pragma once

#include <map>
#include <vector>

#include "generate/random.hpp"
#include "learn/model/network.hpp"

// Phrases of the hypothesis. None holds a scoped token.
namespace gramlearn::learning {

// Random text for the label. Calls are unfolded down to `depth`.
Sentence random_text(const Network& network, const Label& label, Random& random, int depth);

// Random text from the state to the end: `steps` free choices, then the exit.
Sentence random_rest(const Network& network, StateId state, Random& random, int steps, int depth);

// Short phrases that take each edge of the nonterminal. Those that begin or end in a new way come
// early, since a place that takes them is likely to take all.
std::vector<Sentence> covering_phrases(const Network& network, NonterminalId rule);

// For each state, the text of a shortest way from it to one of the goals.
std::map<StateId, Sentence> ways_to(const Network& network, const std::vector<StateId>& goals);

// A choice that lies ahead of a state.
struct Way {
  Sentence lead;  // up to the choice
  StateId state;
  const Edge* edge;  // nothing: the phrase ends here

  [[nodiscard]] Sentence text(const Network& network) const {
    return edge == nullptr ? lead : lead + network.onward(*edge);
  }
};

// The nearest choices, at least `count` if there are so many. A lone edge is no choice.
std::vector<Way> ways_from(const Network& network, StateId from, std::size_t count);

// Up to `count` items, spread evenly from the first to the last.
template <class List>
List spread_of(const List& items, std::size_t count) {
  if (items.size() <= count) return items;
  List chosen;
  for (std::size_t at = 0; at < count; ++at)
    chosen.push_back(items[at * (items.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
  return chosen;
}

}  // namespace gramlearn::learning
