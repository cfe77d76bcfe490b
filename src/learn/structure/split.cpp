// Mending one unsound edge.
//
// Deleting the edge would be sound, and would throw away all that was learned behind it. Instead
// the part at fault (some tokens, the target or the callee) is copied, and the copy keeps each edge
// that passes one test in the new place. Deeper faults surface in the next diagnosis, and loops
// close again because earlier copies are tried before a new one is made.
#include "learn/structure/split.hpp"

#include <algorithm>

#include "learn/network/chart.hpp"
#include "learn/structure/connect.hpp"
#include "learn/structure/probes.hpp"
#include "learn/structure/scoped.hpp"

namespace gramlearn::learning {
namespace {

// Past these sizes a fault is not of the kind that more copies would mend.
constexpr std::size_t max_state_family = 12;
constexpr std::size_t max_nonterminal_family = 5;
constexpr std::size_t max_substitutes = 4;
constexpr std::size_t max_contexts = 3;
// A small callee that does not quite fit was probably called by accident.
constexpr std::size_t min_copied_edges = 8;

std::size_t family_size(const Network& network, StateId id) {
  const State& state = network.state(id);
  return std::ranges::count(network.nonterminal(state.owner).states, state.family,
                            [&](StateId other) { return network.state(other).family; });
}

std::vector<NonterminalId> relatives_of(const Network& network, NonterminalId id) {
  std::vector<NonterminalId> relatives = network.live_nonterminals();
  std::erase_if(relatives, [&](NonterminalId other) {
    return network.nonterminal(other).family != network.nonterminal(id).family;
  });
  return relatives;
}

// The ways out of a state; `none` stands for stopping there.
std::vector<EdgeId> ways_out(const Network& network, StateId id) {
  std::vector<EdgeId> ways = network.state(id).out;
  std::erase_if(ways, [&](EdgeId way) { return !network.usable(way); });
  if (network.state(id).final) ways.push_back(none);
  return ways;
}

Sentence way_text(const Network& network, EdgeId way) {
  return way == none ? Sentence{} : network.shortest_through(way);
}

template <class Item>
std::vector<Item> those_accepted(const std::vector<Item>& items, const std::vector<bool>& answers) {
  std::vector<Item> kept;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (answers[at]) kept.push_back(items[at]);
  }
  return kept;
}

Sentence tokens_fitting(Study& study, StateId from, Span tokens, Span rest) {
  std::vector<Question> questions;
  for (const Token token : tokens) questions.push_back(study.question(from, join(token, rest)));
  const auto kept =
      those_accepted(std::vector(tokens.begin(), tokens.end()), study.means(questions));
  return {kept.begin(), kept.end()};
}

StateId substitute_state(Study& study, StateId old, Span access, const std::vector<EdgeId>& kept,
                         Span refused) {
  const Network& network = study.network;
  std::vector<Sentence> needed;
  for (const EdgeId way : kept) needed.push_back(way_text(network, way));
  std::vector<StateId> candidates = network.nonterminal(network.state(old).owner).states;
  std::erase_if(candidates, [&](StateId id) {
    const auto derived = [&](Span text) { return derives(network, id, text); };
    return id == old || !std::ranges::all_of(needed, derived) || derived(refused);
  });
  std::stable_partition(candidates.begin(), candidates.end(), [&](StateId id) {
    return network.state(id).family == network.state(old).family;
  });
  candidates.resize(std::min(candidates.size(), max_substitutes));
  const auto found =
      std::ranges::find_if(candidates, [&](StateId id) { return leads_to(study, access, id); });
  return found == candidates.end() ? none : *found;
}

StateId copy_state(Network& network, StateId old, Sentence access,
                   const std::vector<EdgeId>& kept) {
  const State& original = network.state(old);
  if (family_size(network, old) >= max_state_family) return none;
  const StateId copy = network.add_state(original.owner, std::move(access));
  network.notes(copy).family = original.family;
  network.notes(copy).refused = original.refused;
  for (const EdgeId way : kept) {
    if (way == none) {
      network.set_final(copy);
    } else {
      const Edge& edge = network.edge(way);
      network.add_edge(copy, edge.label, edge.to == old ? copy : edge.to);
    }
  }
  return copy;
}

// Leads the label to a state like the old target, less what cannot follow `phrase`.
void retarget(Study& study, const Edge& edge, Label label, Span phrase, Span rest,
              bool check_tokens) {
  Network& network = study.network;
  network.add_test(edge.to, rest);
  study.note_telling(rest);
  const std::vector<EdgeId> ways = ways_out(network, edge.to);
  std::vector<Question> questions;
  for (const EdgeId way : ways) {
    questions.push_back(study.question(edge.from, join(phrase, way_text(network, way))));
  }
  const std::vector<EdgeId> kept = those_accepted(ways, study.means(questions));
  if (kept.empty()) return;
  if (check_tokens) {
    label.tokens = tokens_fitting(study, edge.from, label.tokens, way_text(network, kept.front()));
  }
  Sentence access = join(network.state(edge.from).access, phrase);
  StateId target = substitute_state(study, edge.to, access, kept, rest);
  if (target == none) target = copy_state(network, edge.to, std::move(access), kept);
  if (target != none) network.add_edge(edge.from, std::move(label), target);
}

void split_tokens(Study& study, const Edge& edge, Token culprit, Span rest) {
  Sentence others = edge.label.tokens;
  std::erase(others, culprit);
  const Sentence sampled = others.size() > 2 ? Sentence{others.front(), others.back()} : others;
  Sentence sound;
  if (!tokens_fitting(study, edge.from, sampled, rest).empty()) {
    sound = tokens_fitting(study, edge.from, others, rest);
    study.network.add_edge(edge.from, {.tokens = sound}, edge.to);
    std::erase_if(others, [&](Token token) { return has(sound, token); });
    study.network.notes(edge.from).refused += culprit + others;
  }
  retarget(study, edge, {.tokens = culprit + others}, Span(&culprit, 1), rest, !sound.empty());
}

// A copy of the nonterminal, less the edges that fail in the context.
NonterminalId copy_nonterminal(Study& study, NonterminalId old, const Context& context) {
  Network& network = study.network;
  std::vector<Context> contexts = network.nonterminal(old).contexts;
  contexts.insert(contexts.begin(), context);
  contexts.resize(std::min(contexts.size(), max_contexts));
  const NonterminalId copy = network.add_nonterminal(std::move(contexts));
  network.nonterminal_notes(copy).family = network.nonterminal(old).family;
  absl::flat_hash_map<StateId, StateId> copies{{network.start(old), network.start(copy)}};
  for (std::vector<StateId> level{network.start(old)}; !level.empty();) {
    std::vector<std::pair<StateId, EdgeId>> ways;
    std::vector<Sentence> sentences;
    for (const StateId id : std::exchange(level, {})) {
      for (const EdgeId way : ways_out(network, id)) {
        ways.emplace_back(copies[id], way);
        sentences.push_back(study.sentence(study.question(copies[id], way_text(network, way))));
      }
    }
    for (const auto& [from, way] : those_accepted(ways, study.valid(sentences))) {
      if (way == none) {
        network.set_final(from);
        continue;
      }
      const Edge& edge = network.edge(way);
      if (!copies.contains(edge.to)) {
        copies[edge.to] =
            network.add_state(copy, network.state(from).access + network.sample(edge.label));
        level.push_back(edge.to);
      }
      network.add_edge(from, edge.label, copies[edge.to]);
    }
  }
  return network.way_in(copy) == none ? none : copy;
}

// Calls a relative of the callee that lacks `phrase`, making one if need be.
void narrow_call(Study& study, const Edge& edge, Span phrase, const Sentence& rest) {
  Network& network = study.network;
  const NonterminalId callee = edge.label.callee;
  std::vector<NonterminalId> relatives = relatives_of(network, callee);
  std::ranges::stable_sort(relatives, std::greater{},
                           [&](NonterminalId id) { return network.edges_of(id).size(); });
  const auto fitting = std::ranges::find_if(relatives, [&](NonterminalId id) {
    return id != callee && network.way_in(id) != none && !study.means(id, Sentence(phrase)) &&
           call_fits(study, edge.from, id, rest);
  });
  NonterminalId narrower = fitting == relatives.end() ? none : *fitting;
  if (narrower == none && relatives.size() < max_nonterminal_family) {
    const State& site = network.state(edge.from);
    for (const Context& outer : std::vector(network.nonterminal(site.owner).contexts)) {
      const Context context{outer.left + site.access, rest + outer.right};
      if (study.valid(join(context.left, phrase, context.right))) continue;
      narrower = copy_nonterminal(study, callee, context);
      break;
    }
  }
  if (narrower != none) network.add_edge(edge.from, {.callee = narrower}, edge.to);
}

void split_call(Study& study, EdgeId id, Span phrase, Span rest) {
  Network& network = study.network;
  const Edge edge = network.edge(id);
  const NonterminalId callee = edge.label.callee;
  const Sentence sample = network.sample(edge.label);
  const Sentence shortest = network.shortest(edge.to);
  if (!study.accepts(edge.from, join(sample, rest))) {
    network.remove_edge(id);
    retarget(study, edge, edge.label, sample, rest, false);
    return;
  }
  const bool anywhere = !study.accepts(edge.from, join(phrase, shortest));
  const Sentence tail =
      anywhere && study.accepts(edge.from, sample + shortest) ? shortest : Sentence(rest);
  if (anywhere && find_scoped_word(study, edge, phrase, tail)) return;
  network.nonterminal_notes(callee).tests.emplace_back(phrase);
  const State& site = network.state(edge.from);
  if (!study.classes.opens(site.access) && network.edges_of(callee).size() < min_copied_edges) {
    study.banned_calls.emplace(edge.from, callee);
    network.remove_edge(id);
  } else if (anywhere) {
    narrow_call(study, edge, phrase, tail);
    network.remove_edge(id);
  } else {
    // Only this phrase before this rest fails.
    network.remove_edge(id);
    retarget(study, edge, edge.label, phrase, rest, false);
  }
}

}  // namespace

bool split_to_the_limit(const Network& network, const Edge& edge) {
  return family_size(network, edge.to) >= max_state_family ||
         (edge.label.is_call() &&
          relatives_of(network, edge.label.callee).size() >= max_nonterminal_family);
}

void split_edge(Study& study, EdgeId id, Span phrase, Span rest) {
  const Edge edge = study.network.edge(id);
  if (edge.label.is_call()) {
    split_call(study, id, phrase, rest);
  } else {
    study.network.remove_edge(id);
    split_tokens(study, edge, phrase[0], rest);
  }
}

}  // namespace gramlearn::learning
