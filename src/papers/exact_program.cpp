#include "gramlearn/exact_program.hpp"

#include <deque>
#include <set>

#include "gramlearn/caching_oracle.hpp"

namespace gramlearn {
namespace {

// Counts its distinct inputs towards a total that several oracles share.
class SharedBudgetOracle final : public Oracle {
 public:
  SharedBudgetOracle(Oracle& inner, const Budget& budget, std::uint64_t& total)
      : cache_(inner, {std::nullopt, budget.max_seconds, budget.interrupted}),
        max_queries_(budget.max_queries),
        total_(total) {}

  std::vector<Verdict> ask(std::span<const std::string> inputs) override {
    if (max_queries_ && total_ + inputs.size() > *max_queries_) {
      throw Stopped(StopReason::query_budget);
    }
    const std::uint64_t before = cache_.queries();
    std::vector<Verdict> verdicts = cache_.ask(inputs);
    total_ += cache_.queries() - before;
    return verdicts;
  }

 private:
  CachingOracle cache_;
  std::optional<std::uint64_t> max_queries_;
  std::uint64_t& total_;
};

ExactProgramRun attempt_exact_run(std::span<const std::string> seeds, Oracle& oracle,
                                  ProgramTeacherOptions teaching, ExactOptions options) {
  std::uint64_t queries = 0;
  std::deque<SharedBudgetOracle> oracles;
  oracles.emplace_back(oracle, options.budget, queries);
  for (ProgramNonterminal& nonterminal : teaching.nonterminals) {
    if (nonterminal.oracle != nullptr) {
      nonterminal.oracle = &oracles.emplace_back(*nonterminal.oracle, options.budget, queries);
    }
  }
  options.budget.max_queries.reset();

  ExactProgramRun run;
  std::set<std::string> failed;
  teaching.on_failure = [&](const std::string& input, Verdict verdict) {
    if (failed.insert(input).second) {
      (verdict == Verdict::timeout ? run.timeouts : run.crashes).push_back(input);
    }
  };
  run.learned = learn_exactly(*program_teacher(oracles.front(), seeds, teaching), options);
  run.learned.stats.queries = queries;
  return run;
}

}  // namespace

ExactProgramRun learn_program_exactly(std::span<const std::string> seeds, Oracle& oracle,
                                      const ProgramTeacherOptions& teaching,
                                      const ExactOptions& options) {
  ExactOptions timed = options;
  timed.budget.interrupted = watch_budget(options.budget);  // one clock for both attempts
  return restart_if_withdrawn([&] { return attempt_exact_run(seeds, oracle, teaching, timed); });
}

}  // namespace gramlearn
