#include "learn/structure/repair.hpp"

#include <algorithm>

#include "diagnosis/diagnose.hpp"
#include "learn/network/chart.hpp"
#include "learn/structure/retract.hpp"
#include "learn/structure/split.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t sample_batch = 32;
constexpr int covering_choices = 14;
constexpr int max_splits_per_sample = 16;
constexpr std::size_t max_local_fault = 9;
constexpr std::size_t max_permissive_fault = 2;
constexpr int max_settling_rounds = 6;

// The step of the derivation that uses an unsound edge.
std::size_t find_wrong_step(Study& study, const Derivation& steps, Span text) {
  DerivationShape shape(steps.size());
  for (std::size_t at = 0; at < steps.size(); ++at) {
    for (const std::uint32_t child : {steps[at].inner, steps[at].next}) {
      if (child != none) shape[at].push_back(child);
    }
  }
  return diagnose(shape, 0, [&](std::size_t at) {
    const Step& step = steps[at];
    return study.accepts(study.network.edge(step.edge).from,
                         text.substr(step.begin, step.end - step.begin));
  });
}

// The steps of one automaton, from the first.
std::vector<Step> path_from(const Derivation& steps, std::size_t first) {
  std::vector<Step> path;
  for (std::size_t at = first; at != none; at = steps[at].next) path.push_back(steps[at]);
  return path;
}

// A shorter text along the path that its first state still refuses. Splitting follows the text,
// so every needless step would cost a needless copy.
Sentence simplified(Study& study, const std::vector<Step>& path, Span text) {
  const Network& network = study.network;
  const StateId from = network.edge(path.front().edge).from;
  const auto target = [&](std::size_t at) { return network.edge(path[at].edge).to; };
  std::vector<Sentence> parts;
  for (const Step& step : path)
    parts.emplace_back(text.substr(step.begin, step.split - step.begin));
  const auto spelled = [&](std::size_t count) {
    Sentence whole;
    for (std::size_t at = 0; at < count; ++at) whole += parts[at];
    return whole + network.shortest(target(count - 1));
  };
  std::size_t passing = 0;
  std::size_t failing = path.size();
  while (passing + 1 < failing) {
    const std::size_t middle = std::min(2 * passing + 1, (passing + failing) / 2);
    (study.accepts(from, spelled(middle)) ? passing : failing) = middle;
  }
  const auto try_parts = [&](std::size_t begin, std::size_t end, auto&& replacement) {
    const std::vector<Sentence> before = parts;
    for (std::size_t at = begin; at < end; ++at) parts[at] = replacement(at);
    if (parts != before && study.accepts(from, spelled(failing))) parts = before;
  };
  for (std::size_t first = 0; first + 2 < failing; ++first) {
    std::size_t last = failing - 2;
    while (target(last) != target(first)) --last;
    try_parts(first + 1, last + 1, [](std::size_t) { return Sentence{}; });
    first = last;
  }
  const auto shortest_label = [&](std::size_t at) {
    const Label& label = network.edge(path[at].edge).label;
    return label.is_call() && !parts[at].empty() ? network.sample(label) : parts[at];
  };
  try_parts(1, failing - 1, shortest_label);
  try_parts(failing - 1, failing, shortest_label);
  return spelled(failing);
}

struct Sample {
  StateId from;
  Walk walk;
};

std::size_t test_samples(Study& study, const std::vector<Sample>& samples) {
  std::vector<Sentence> sentences;
  for (const Sample& sample : samples) {
    // One context is enough to find most faults, at half the cost.
    const Question question = study.question(sample.from, sample.walk.text);
    const std::size_t contexts = study.network.nonterminal(question.nonterminal).contexts.size();
    sentences.push_back(study.sentence(question, study.random.below(contexts)));
  }
  const std::vector<bool> answers = study.valid(sentences);
  std::size_t failures = 0;
  for (std::size_t at = 0; at < samples.size(); ++at) {
    if (answers[at]) continue;
    ++failures;
    refute(study, samples[at].from, samples[at].walk.text);
    // What a mended sample passed through is still untested; a tolerated one would only fail again.
    if (!derives(study.network, samples[at].from, samples[at].walk.text))
      study.coverage.forget(samples[at].walk.fresh);
  }
  return failures;
}

// The state that derives a refused text, the wrong step, and the text.
bool split_once(Study& study, StateId from, Span text) {
  const Chart chart(study.network, from, text);
  if (!chart.accepted() || text.empty() ||
      text.find_first_of(study.network.rare_tokens()) != Span::npos)
    return false;
  const Derivation steps = chart.derivation();
  const Step& step = steps[find_wrong_step(study, steps, text)];
  split_edge(study, step.edge, text.substr(step.begin, step.split - step.begin),
             text.substr(step.split, step.end - step.split));
  return true;
}

}  // namespace

void refute(Study& study, StateId from, Span text) {
  for (int splits = 0; splits < max_splits_per_sample && !text.empty();) {
    const Chart chart(study.network, from, text);
    if (!chart.accepted() || text.find_first_of(study.network.rare_tokens()) != Span::npos) return;
    const Derivation steps = chart.derivation();
    const std::size_t wrong = find_wrong_step(study, steps, text);
    const StateId source = study.network.edge(steps[wrong].edge).from;
    Sentence simple = simplified(study, path_from(steps, wrong), text);
    const Edge& blamed = study.network.edge(steps[wrong].edge);
    const bool at_limit = split_to_the_limit(study.network, blamed);
    const bool sparing = study.thrifty || study.over_budget() || at_limit;
    // Where most text is valid, a fault that takes several characters to show is rare in samples,
    // and mending it costs each of those characters a state.
    if (study.permissive && simple.size() > max_permissive_fault) return;
    if (sparing && derives(study.network, source, simple) && !study.accepts(source, simple)) {
      if (retract_guess(study, source, simple)) {
        ++splits;
        continue;
      }
      // Distant parts of the seeds' own syntax clash: a constraint that splitting would only shred.
      if (study.tolerant && (simple.size() > max_local_fault || (!study.flat && at_limit))) return;
    }
    const int before = splits;
    while (splits < max_splits_per_sample && split_once(study, source, simple)) ++splits;
    if (splits == before) return;
  }
}

std::size_t test_new_edges(Study& study) {
  const Network& network = study.network;
  std::size_t failures = 0;
  // Mending makes new edges, so an oracle beyond the hypothesis's reach needs a bound.
  const std::size_t edges = network.live_edges().size();
  const std::size_t max_failures = sample_batch + edges;
  const bool was_thrifty = study.thrifty;
  for (bool tested = true; tested && failures < max_failures;) {
    tested = false;
    std::vector<Sample> samples;
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      while (edge.alive && network.usable(id) && failures < max_failures &&
             !study.coverage.exhausted(network, id)) {
        Walk walk = walk_through(network, id, covering_choices, study.random, study.coverage);
        if (walk.fresh.empty()) break;
        tested = true;
        samples.push_back({edge.from, std::move(walk)});
        if (samples.size() < sample_batch) continue;
        failures += test_samples(study, std::exchange(samples, {}));
        // Copies that bring more faults than they mend must stop.
        study.thrifty =
            was_thrifty || network.live_edges().size() > sample_batch + edges + edges / 4;
      }
    }
    failures += test_samples(study, samples);
  }
  study.thrifty = was_thrifty;
  return failures;
}

SampleResult test_at_random(Study& study, std::size_t count) {
  const Network& network = study.network;
  SampleResult result;
  while (result.drawn < count) {
    std::vector<EdgeId> edges = network.live_edges();
    std::erase_if(edges, [&](EdgeId id) { return !network.usable(id); });
    if (edges.empty()) break;
    std::vector<Sample> samples;
    for (; samples.size() < sample_batch && result.drawn < count; ++result.drawn) {
      const EdgeId id = study.random.pick(edges);
      const int choices = 2 << study.random.below(6);
      Coverage local;
      samples.push_back(
          {network.edge(id).from, {walk_through(network, id, choices, study.random, local).text}});
    }
    result.failed += test_samples(study, samples);
  }
  return result;
}

void settle(Study& study, Replay which) {
  replay(study, which);
  for (int round = 0; round < max_settling_rounds; ++round) {
    test_new_edges(study);
    if (replay(study, which) == 0) return;
  }
}

SampleResult polish(Study& study, std::size_t count) {
  constexpr int max_rounds = 8;
  constexpr int rounds_with_guesses = 2;
  constexpr std::size_t tolerated = 400;  // one failure in so many
  const std::size_t tolerated_when_seeded =
      50;  // likewise, where only the seeds' own syntax is at fault
  SampleResult result;
  for (int round = 0; round < max_rounds; ++round) {
    study.thrifty = round >= rounds_with_guesses;
    study.tolerant = !study.thrifty || result.failed * tolerated_when_seeded <= result.drawn;
    result = test_at_random(study, count);
    settle(study, round + 2 >= max_rounds ? Replay::seeds_only : Replay::all);
    if (result.failed * tolerated <= result.drawn) break;
  }
  return result;
}

}  // namespace gramlearn::learning
