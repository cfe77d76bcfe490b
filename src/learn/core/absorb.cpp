#include "learn/core/absorb.hpp"

#include "learn/core/calls.hpp"
#include "learn/core/check.hpp"
#include "learn/core/copies.hpp"
#include "learn/core/gap.hpp"
#include "learn/core/shrink.hpp"
#include "learn/core/spread.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// Returns false if the phrase does not fit.
bool learn_lesson(Study& study, NonterminalId rule, Sentence phrase) {
  const Network& network = study.network;
  if (!network.rule(rule).alive || derives(network, rule, phrase)) return true;
  if (!network.rule(rule).called) {
    phrase = network.rule(rule).home.around(phrase);
    rule = Network::root;
    if (study.explains(phrase)) return true;
  }
  // A lesson that is lost again and again is at odds with some other change.
  constexpr int max_times = 3;
  if (study.evidence.times[key_of("lesson", rule, phrase)] >= max_times) return true;
  if (!study.is_normal(rule, phrase) || !study.fits(rule, phrase)) return false;
  ++study.evidence.times[key_of("lesson", rule, phrase)];
  close_gaps(study, rule, phrase);
  return true;
}

void learn_lessons(Study& study, std::uint64_t limit) {
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds; ++round) {
    std::vector<Lesson> lessons = std::exchange(study.lessons, {});
    std::ranges::stable_sort(lessons, {},
                             [](const Lesson& lesson) { return lesson.phrase.size(); });
    for (const Lesson& lesson : lessons) {
      if (study.informant.cost() < limit) learn_lesson(study, lesson.rule, lesson.phrase);
    }
  }
  study.lessons.clear();
}

// What a state that can no longer be reached knew is learned again, wherever it belongs now.
void salvage(Study& study, std::uint64_t limit) {
  Network& network = study.network;
  std::vector<StateId> stranded = network.stranded_states();
  std::ranges::stable_sort(stranded, {}, [&](StateId id) { return network[id].access.size(); });
  for (const StateId id : stranded) {
    if (study.informant.cost() >= limit) break;
    const State state = network[id];
    // A nonterminal that nothing calls left its lessons when it lost its calls.
    if (state.reached || !state.alive || !network.rule(state.owner).called ||
        !learn_lesson(study, state.owner, state.access + state.exit))
      continue;
    for (const Edge& edge : state.edges) {
      if (network[id].reached) break;
      const Sentence exit = network[edge.to].exit;
      learn_lesson(study, state.owner, join(state.access, edge.label.sample, exit));
      for (const Token token :
           spread_of(edge.label.tokens, network.alphabet().characters ? 8 : none))
        learn_lesson(study, state.owner, join(state.access, token, exit));
    }
  }
  if (!stranded.empty()) network.sweep();
}

// A sample that its callee has lost would stand for nothing.
void renew_samples(Study& study) {
  Network& network = study.network;
  absl::flat_hash_map<std::uint64_t, bool> derived;
  for (const StateId id : network.live_states()) {
    for (std::size_t at = network[id].edges.size(); at-- > 0;) {
      const Edge& edge = network[id].edges[at];
      const NonterminalId callee = edge.label.callee;
      if (callee == none || network.rule(callee).changed <= study.versions.sampled) continue;
      const auto [known, added] = derived.try_emplace(key_of(callee, edge.label.sample));
      if (added)
        known->second =
            derives(network, callee, edge.label.sample) && !network.is_scoped(edge.label.sample);
      if (!known->second && study.call_of(callee).sample != edge.label.sample)
        network.connect(id, {callee, {}, study.call_of(callee).sample, edge.label.partial},
                        StateId(edge.to));
    }
  }
  network.settle();
  study.versions.sampled = network.version();
}

}  // namespace

void consolidate(Study& study) {
  constexpr int max_steps = 200;
  const Study::Forgiving strict(study, false);
  const std::uint64_t limit = study.informant.cost() + 2000 + 8 * study.network.size();
  std::optional<Network> before;
  for (int step = 0; study.informant.cost() < limit; ++step) {
    renew_samples(study);
    learn_lessons(study, limit);
    salvage(study, limit);
    if (!before && study.is_growing()) before = study.network;
    if (step == max_steps || !study.is_growing() ||
        (study.lessons.empty() && !drop_overlaps(study) && !share_calls(study) && !spread(study) &&
         !join_equal_rules(study) && !straighten_list_call(study) && !dissolve_trivial_rule(study)))
      break;
  }
  // What does not come to rest is beyond the network, and half done it is worse than not begun.
  if (study.informant.cost() >= limit && before && study.network.size() > before->size())
    study.go_back(*before);
  if (study.informant.cost() >= limit) study.lessons.clear();
  study.network.sweep();
}

void learn_example(Study& study, const Sentence& sentence) {
  study.note_neighbours(sentence);
  study.grows_until += study.earned;
  close_gaps(study, Network::root, sentence);
  consolidate(study);
  close_gaps(study, Network::root, sentence);
  std::vector<Example>& examples = study.evidence.examples;
  if (std::ranges::find(examples, sentence, &Example::sentence) == examples.end())
    examples.push_back({sentence});
}

bool learn_sentence(Study& study, const Sentence& sentence) {
  if (sentence.find_first_of(study.evidence.banned) != Span::npos) return false;
  study.note_neighbours(sentence);
  std::vector<Sentence> absorbed;
  while (!study.explains(sentence)) {
    const Sentence example = shrink(study, sentence);
    const bool forsaken =
        study.evidence.forsaken.contains(key_of(example)) && !has(study.evidence.seeds, sentence);
    if (forsaken || !add_once(absorbed, example)) break;
    learn_example(study, example);
    // Untested guesses breed, so a long sentence is not learned in one go.
    if (absorbed.size() % 4 == 0 && study.is_growing()) check_new_parts(study);
  }
  return !absorbed.empty();
}

std::size_t replay(Study& study) {
  // Past this, the example and a refusal contradict each other within what the network can say.
  constexpr int max_losses = 4;
  std::size_t lost = 0;
  for (std::size_t at = 0; at < study.evidence.examples.size(); ++at) {
    Example& example = study.evidence.examples[at];
    if (example.times_lost >= max_losses || study.explains(example.sentence)) continue;
    ++example.times_lost;
    ++lost;
    close_gaps(study, Network::root, Sentence(example.sentence));
    consolidate(study);
  }
  return lost;
}

}  // namespace gramlearn::learning
