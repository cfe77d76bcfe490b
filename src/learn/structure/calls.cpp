#include "learn/structure/calls.hpp"

#include <algorithm>
#include <optional>

#include "learn/network/chart.hpp"
#include "learn/structure/absorb.hpp"
#include "learn/structure/probes.hpp"

namespace gramlearn::learning {
namespace {

// A place where a phrase of the callee is spelled out.
struct Copy {
  Sentence phrase;
  Sentence tail;
};

// The state that `from` reaches by the phrase, and from which it derives the tail.
StateId state_between(const Network& network, StateId from, Span phrase, Span tail) {
  for (const Chart::Stop& stop : Chart(network, from, phrase).stops()) {
    if (stop.position == phrase.size() && derives(network, stop.state, tail)) return stop.state;
  }
  return none;
}

// How the shortest sentence through the edge starts with a phrase of the callee.
std::optional<Copy> copy_through(const Network& network, EdgeId id, NonterminalId callee) {
  if (!network.usable(id)) return std::nullopt;
  const Sentence text = network.shortest_through(id);
  if (!network.can_read(network.start(callee), text[0])) return std::nullopt;
  for (auto ends = Chart(network, network.start(callee), text).ends(); !ends.empty();
       ends.pop_back()) {
    Copy copy{text.substr(0, ends.back()), text.substr(ends.back())};
    if (ends.back() > 0 &&
        state_between(network, network.edge(id).from, copy.phrase, copy.tail) != none) {
      return copy;
    }
  }
  return std::nullopt;
}

// The state after the copy, less the edges that belong to the callee.
StateId continuation(Study& study, StateId from, NonterminalId callee, Span phrase, Span tail) {
  Network& network = study.network;
  const StateId after = state_between(network, from, phrase, tail);
  std::vector<EdgeId> own = after == none ? std::vector<EdgeId>{} : network.state(after).out;
  const std::size_t inner = std::erase_if(own, [&](EdgeId id) {
    const Sentence longer = join(phrase, network.sample(network.edge(id).label).substr(0, 1));
    return Chart(network, network.start(callee), longer).reach() == longer.size() &&
           network.way_out(after) != id;
  });
  if (after != none && inner == 0) return after;
  const State& site = network.state(from);
  const StateId fresh = network.add_state(site.owner, join(site.access, phrase), Sentence(tail));
  network.set_final(fresh, after != none && network.state(after).final);
  for (const EdgeId id : own) network.add_edge(fresh, network.edge(id).label, network.edge(id).to);
  return fresh;
}

// Whether the call makes the edge needless. What the edge's own callee knew moves to the new one.
bool superseded(Study& study, EdgeId id, NonterminalId callee) {
  const NonterminalId old = study.network.edge(id).label.callee;
  if (old == callee || !copy_through(study.network, id, callee)) return false;
  if (old == none) return true;
  if (!probes_fit(study, old, callee, {}, {})) return false;
  for (Sentence& probe : probes_of(study, old)) {
    if (!derives(study.network, study.network.start(callee), probe)) {
      add_example(study, {.nonterminal = callee, .phrase = std::move(probe)});
    }
  }
  return true;
}

bool may_call(const Network& network, StateId id, NonterminalId callee) {
  const State& state = network.state(id);
  return state.alive && !(state.owner == callee && state.final) &&
         std::ranges::none_of(
             state.out, [&](EdgeId out) { return network.edge(out).label.callee == callee; }) &&
         (id != network.start(state.owner) ||
          std::ranges::count(network.reachable(callee, true), state.owner) == 0);
}

// Moves into the callee those phrases of the site that are in its meaning.
std::size_t lift_phrases(Study& study, const Site& site, NonterminalId callee) {
  const Network& network = study.network;
  std::vector<Question> questions;
  for (const Phrase& phrase : site.phrases) {
    if (!derives(network, network.start(callee), phrase.text))
      questions.push_back({callee, phrase.text});
  }
  const std::vector<bool> answers = study.means(questions);
  std::size_t lifted = 0;
  for (std::size_t at = 0; at < questions.size(); ++at) {
    if (!answers[at] || study.explains(questions[at])) continue;
    ++lifted;
    add_example(study, {.nonterminal = callee, .phrase = questions[at].phrase});
  }
  return lifted;
}

// Replaces the state's spelled-out copy of the callee by a call, and replays.
void install_call(Study& study, StateId from, NonterminalId callee, const Copy& copy) {
  Network& network = study.network;
  const StateId after = state_between(network, from, copy.phrase, copy.tail);
  lift_phrases(study, site_between(study, from, after), callee);
  std::vector<EdgeId> covered = network.state(from).out;
  std::erase_if(covered, [&](EdgeId id) { return !superseded(study, id, callee); });
  network.add_edge(from, {.callee = callee},
                   continuation(study, from, callee, copy.phrase, copy.tail));
  for (const EdgeId id : covered) network.remove_edge(id);
  replay(study);
}

bool try_call(Study& study, StateId from, NonterminalId callee) {
  std::vector<Sentence> tails;
  for (const EdgeId id : std::vector(study.network.state(from).out)) {
    const std::optional<Copy> copy = copy_through(study.network, id, callee);
    if (!copy || std::ranges::count(tails, copy->tail) > 0) continue;
    tails.push_back(copy->tail);
    const bool gains = std::ranges::any_of(probes_of(study, callee), [&](const Sentence& probe) {
      return !derives(study.network, from, probe + copy->tail) &&
             !study.explains(study.question(from, probe + copy->tail));
    });
    if (gains && call_fits(study, from, callee, copy->tail)) {
      install_call(study, from, callee, *copy);
      return true;
    }
  }
  return false;
}

}  // namespace

bool call_at(Study& study, const Site& site, NonterminalId callee) {
  const Network& network = study.network;
  if (!may_call(network, site.state, callee)) return false;
  const auto spelled = std::ranges::find_if(site.phrases, [&](const Phrase& phrase) {
    return derives(network, network.start(callee), phrase.text) &&
           state_between(network, site.state, phrase.text, site.tail) != none;
  });
  if (spelled == site.phrases.end() || !call_fits(study, site.state, callee, site.tail))
    return false;
  install_call(study, site.state, callee, {spelled->text, site.tail});
  return true;
}

std::size_t spread_calls(Study& study, NonterminalId callee, std::vector<StateId> states) {
  const Network& network = study.network;
  return std::ranges::count_if(states, [&](StateId id) {
    return network.nonterminal(callee).alive && may_call(network, id, callee) &&
           try_call(study, id, callee);
  });
}

std::size_t spread_calls(Study& study) {
  const Network& network = study.network;
  std::vector<std::pair<std::size_t, NonterminalId>> ranked;
  for (const NonterminalId id : network.live_nonterminals()) {
    const std::size_t edges = network.edges_of(id).size();
    if (edges >= min_callee_edges) ranked.emplace_back(edges, id);
  }
  std::ranges::sort(ranked, std::greater{});
  std::size_t made = 0;
  for (const auto& entry : ranked) made += spread_calls(study, entry.second, network.live_states());
  return made;
}

std::size_t lift_into_callees(Study& study) {
  const Network& network = study.network;
  std::size_t lifted = 0;
  for (const EdgeId id : network.live_edges()) {
    const Edge& edge = network.edge(id);
    if (!edge.alive || !edge.label.is_call() || !network.usable(id)) continue;
    lifted += lift_phrases(study, site_between(study, edge.from, edge.to), edge.label.callee);
  }
  return lifted;
}

}  // namespace gramlearn::learning
