#include "gramlearn/learn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gramlearn/errors.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/readable.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/text.hpp"
#include "learn/graft/graft.hpp"
#include "learn/output/emit.hpp"
#include "learn/schedule.hpp"
#include "learn/seeds.hpp"

namespace gramlearn {
namespace {

using learning::Questioner;
using learning::Text;

constexpr std::size_t closing_samples = 100;

// Adds each seed that the grammar misses as an alternative of its own.
void cover_seeds(Grammar& grammar, const std::vector<Text>& seeds) {
  Parser parser(grammar);
  std::vector<Expr> options{grammar.rules.front().body};
  for (const Text& seed : seeds) {
    if (!parser.accepts(seed)) options.push_back(seed.empty() ? sequence({}) : literal(seed));
  }
  if (options.size() > 1) grammar.rules.front().body = choice(std::move(options));
}

Learned learn_once(std::span<const std::string> seeds, Oracle& oracle,
                   const LearnOptions& options) {
  Questioner questioner(oracle, options);
  Learned learned;
  const auto until_stopped = [&](const auto& work) {
    try {
      if (learned.stats.stop == StopReason::finished) work();
    } catch (const Stopped& stopped) {
      learned.stats.stop = stopped.reason();
    }
  };
  learning::Findings findings;
  learned.grammar = options.from ? lower(*options.from) : Grammar{{{"start", choice({})}}};
  until_stopped([&] {
    learning::check_seeds(seeds, questioner);
    const std::vector<Text> usable = learning::usable_seeds(seeds, questioner);
    if (options.from) {
      learning::graft_seeds(learned.grammar, usable, options.seed, questioner);
    } else {
      learning::run_schedule(usable, options, questioner, findings);
    }
    questioner.check_consistency();
  });
  if (findings.model) learned.grammar = make_readable(learning::emit_grammar(*findings.model));
  cover_seeds(learned.grammar, learning::usable_seeds(seeds, questioner));
  until_stopped([&] {
    questioner.enter_phase("closing sample");
    const Sample sample =
        draw_sample(learned.grammar, {.samples = closing_samples, .seed = options.seed + 1});
    const Precision precision = measure_precision(sample, questioner.oracle());
    learned.stats.precision = precision.value;
    learned.stats.precision_samples = precision.samples;
  });
  learned.stats.rejected_seeds = learning::refused_seeds(seeds, questioner);
  learned.stats.constraints = std::move(findings.constraints);
  questioner.fill(learned.stats);
  return learned;
}

}  // namespace

Learned learn(std::span<const std::string> seeds, Oracle& oracle, const LearnOptions& options) {
  return restart_if_withdrawn([&] { return learn_once(seeds, oracle, options); });
}

}  // namespace gramlearn
