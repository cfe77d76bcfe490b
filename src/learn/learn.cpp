#include "gramlearn/learn.hpp"

#include <algorithm>

#include "gramlearn/readable.hpp"
#include "learn/closing.hpp"
#include "learn/resume/resume.hpp"
#include "learn/schedule.hpp"
#include "learn/seeds.hpp"

namespace gramlearn {
namespace {

using learning::Questioner;
using learning::Text;

// The earlier seeds met a hypothesis that had hardly begun, so only the later half counts.
void estimate_recall(LearnStats& stats, const std::vector<bool>& foreseen) {
  constexpr std::size_t too_few = 4;
  const std::size_t count = foreseen.size() / 2;
  if (count <= too_few) return;
  stats.recall_seeds = count;
  stats.recall =
      static_cast<double>(std::count(foreseen.rbegin(), foreseen.rbegin() + count, true)) /
      static_cast<double>(count);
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
  learned.grammar = options.from.value_or(Grammar{{{"start", choice({})}}});
  until_stopped([&] {
    learning::check_seeds(seeds, questioner);
    learning::judge_oracle(learned.stats, seeds, questioner.oracle());
    const std::vector<Text> usable = learning::usable_seeds(seeds, questioner);
    if (options.from) {
      learning::resume(learned.grammar, usable, options, questioner);
    } else {
      learning::run_schedule(usable, options, questioner, findings);
    }
    questioner.check_consistency();
  });
  if (findings.grammar) learned.grammar = make_readable(*findings.grammar);
  estimate_recall(learned.stats, findings.foreseen);
  learned.stats.position_cue = findings.cue;
  until_stopped([&] { questioner.enter_phase("closing sample"); });
  learning::close_run(learned, seeds, questioner.oracle(), options.seed);
  if (learned.stats.stop == StopReason::finished) learned.stats.stop = findings.guessing;
  learned.stats.rejected_seeds = learning::refused_seeds(seeds, questioner);
  learned.stats.constraints = std::move(findings.constraints);
  questioner.fill(learned.stats);
  return learned;
}

}  // namespace

Learned learn(std::span<const std::string> seeds, Oracle& oracle, const LearnOptions& options) {
  LearnOptions timed = options;
  timed.budget.interrupted = watch_budget(options.budget);  // one clock for both attempts
  return restart_if_withdrawn([&] { return learn_once(seeds, oracle, timed); });
}

}  // namespace gramlearn
