#include "learn/structure/sites.hpp"

#include <algorithm>

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_anchor_edges = 3;
constexpr std::size_t max_site_states = 48;
constexpr std::size_t max_phrase_length = 24;

constexpr std::size_t max_leaks = 6;

// The states of the same automaton that can be reached without passing this one.
absl::flat_hash_set<StateId> outside_of(const Network& network, StateId state) {
  std::vector<StateId> pending{network.start(network.state(state).owner)};
  absl::flat_hash_set<StateId> outside;
  while (!pending.empty()) {
    const StateId id = pending.back();
    pending.pop_back();
    if (id == state || !outside.insert(id).second) continue;
    for (const EdgeId out : network.state(id).out) pending.push_back(network.edge(out).to);
  }
  return outside;
}

// Then the ending belongs to the tail of a smaller site.
bool has_fixed_ending(const Site& site) {
  const auto alike = std::ranges::count_if(
      site.phrases, [&](const Phrase& phrase) { return phrase.text.back() == site.anchor.back(); });
  return 4 * static_cast<std::size_t>(alike) >= 3 * site.phrases.size();
}

}  // namespace

Site site_between(const Study& study, StateId state, StateId after) {
  const Network& network = study.network;
  Site site{.state = state, .tail = network.shortest(after)};
  std::vector<StateId> beyond;
  for (EdgeId id = network.way_out(after); id != none; id = network.way_out(beyond.back())) {
    beyond.push_back(network.edge(id).to);
  }
  const absl::flat_hash_set<StateId> outside = outside_of(network, state);
  std::vector<std::pair<StateId, Sentence>> reached{{state, {}}};
  for (std::size_t at = 0; at < reached.size(); ++at) {
    const auto [from, prefix] = reached[at];
    const bool complete = at > 0 && network.shortest(from) == site.tail;
    for (const EdgeId id : network.state(from).out) {
      const Edge& edge = network.edge(id);
      if (!network.usable(id)) continue;
      const Sentence step = prefix + network.sample(edge.label);
      Sentence text = step + network.shortest(edge.to);
      if (text.size() < step.size() + site.tail.size() || !text.ends_with(site.tail)) continue;
      text.resize(text.size() - site.tail.size());
      if (text.size() > max_phrase_length || !study.classes.balanced(text)) continue;
      if (complete && outside.contains(edge.to)) {
        if (site.leaks.size() < max_leaks) site.leaks.push_back(text);
        continue;
      }
      if (std::ranges::count(site.phrases, text, &Phrase::text) == 0)
        site.phrases.push_back({text, edge.to});
      if (!outside.contains(edge.to) && reached.size() < max_site_states &&
          std::ranges::count(beyond, edge.to) == 0 &&
          std::ranges::count(reached, edge.to, &std::pair<StateId, Sentence>::first) == 0) {
        reached.emplace_back(edge.to, step);
      }
    }
  }
  return site;
}

std::vector<Site> all_sites(const Study& study) {
  const Network& network = study.network;
  std::vector<Site> sites;
  for (const StateId id : network.live_states()) {
    std::vector<EdgeId> anchor;
    Sentence text;
    for (StateId after = id; network.completes(id); after = network.edge(anchor.back()).to) {
      if (study.classes.balanced(text)) {
        Site site = site_between(study, id, after);
        site.anchor = text;
        if (anchor.size() < 2 || !has_fixed_ending(site)) sites.push_back(std::move(site));
      }
      // A list at the start of a nonterminal has a shortest item, though its shortest way is empty.
      const NonterminalId owner = network.state(id).owner;
      const bool entry = anchor.empty() && id == network.start(owner);
      const EdgeId next = entry ? network.way_in(owner) : network.way_out(after);
      if (anchor.size() == max_anchor_edges || next == none) break;
      anchor.push_back(next);
      text += network.sample(network.edge(next).label);
    }
  }
  return sites;
}

Context context_of(const Study& study, const Site& site) {
  const State& state = study.network.state(site.state);
  const Context& outer = study.network.nonterminal(state.owner).contexts.front();
  return {outer.left + state.access, site.tail + outer.right};
}

}  // namespace gramlearn::learning
