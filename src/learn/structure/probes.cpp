#include "learn/structure/probes.hpp"

#include <algorithm>

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_probes = 8;
constexpr int probe_choices = 5;

std::vector<Sentence> draw_probes(Study& study, NonterminalId id, std::size_t edges) {
  const Network& network = study.network;
  std::vector<EdgeId> entries = network.state(network.start(id)).out;
  std::erase_if(entries, [&](EdgeId edge) { return !network.usable(edge); });
  study.random.shuffle(entries);
  std::vector<Sentence> phrases;
  Coverage coverage;
  const std::size_t count = std::min(max_probes, std::max(entries.size(), 1 + edges / 3));
  for (std::size_t at = 0; at < count && !entries.empty(); ++at) {
    const EdgeId entry = entries[at % entries.size()];
    Sentence text = walk_through(network, entry, probe_choices, study.random, coverage).text;
    if (std::ranges::count(phrases, text) == 0) phrases.push_back(std::move(text));
  }
  std::ranges::stable_sort(phrases, std::greater{}, &Sentence::size);
  return phrases;
}

// Whether phrases can begin or end with a run of almost anything. Calls to such a nonterminal make
// the grammar so ambiguous that parsing takes cubic time.
bool is_running_text(const Network& network, NonterminalId id) {
  constexpr std::size_t many = 5;
  return std::ranges::any_of(network.edges_of(id), [&](EdgeId own) {
    const Edge& edge = network.edge(own);
    return edge.label.tokens.size() >= many &&
           (edge.from == network.start(id) || network.state(edge.to).final);
  });
}

}  // namespace

std::vector<Sentence> probes_of(Study& study, NonterminalId nonterminal) {
  const std::size_t edges = study.network.edges_of(nonterminal).size();
  Probes& probes = study.probes[nonterminal];
  const auto [fewer, more] = std::minmax(edges, probes.edges_when_drawn);
  if (4 * more > 5 * fewer || probes.phrases.empty()) {
    probes = {edges, draw_probes(study, nonterminal, edges)};
  }
  std::vector<Sentence> phrases = probes.phrases;
  for (const Sentence& test : study.network.nonterminal(nonterminal).tests) {
    if (std::ranges::count(phrases, test) == 0) phrases.push_back(test);
  }
  return phrases;
}

bool probes_fit(Study& study, NonterminalId callee, NonterminalId host, Span before, Span after) {
  std::vector<Sentence> phrases = probes_of(study, callee);
  while (true) {
    std::vector<Question> questions;
    for (const Sentence& phrase : phrases) questions.push_back({host, join(before, phrase, after)});
    const std::uint32_t refused = study.first_refused(questions);
    if (refused == none) return true;
    const Sentence culprit = phrases[refused];
    const bool genuine = study.means(callee, culprit);
    std::vector<Sentence>& kept = study.probes[callee].phrases;
    std::erase(kept, culprit);
    if (genuine) {
      kept.insert(kept.begin(), culprit);
      return false;
    }
    std::erase(phrases, culprit);
  }
}

bool call_fits(Study& study, StateId from, NonterminalId callee, Span rest) {
  const std::tuple key(from, callee, rest.empty() ? std::numeric_limits<Token>::max() : rest[0]);
  if (study.refused_calls.contains(key) || study.banned_calls.contains({from, callee}))
    return false;
  const State& state = study.network.state(from);
  if (study.has_running_text && !study.classes.opens(state.access) &&
      is_running_text(study.network, callee))
    return false;
  // Where a list could end, the list fits again only by accident.
  const bool accident = callee == state.owner && (state.final || study.accepts(from, {}));
  if (!accident && probes_fit(study, callee, state.owner, state.access, rest) &&
      study.accepts(from, join(study.network.sample({.callee = callee}), rest))) {
    return true;
  }
  study.refused_calls.insert(key);
  return false;
}

}  // namespace gramlearn::learning
