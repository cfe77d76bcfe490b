#include "gramlearn/process_oracle.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <climits>

#include "oracle/budget_clock.hpp"
#include "oracle/process/file_watch.hpp"
#include "oracle/process/fork_runner.hpp"
#include "oracle/process/harness.hpp"
#include "oracle/process/job_pool.hpp"
#include "oracle/process/lines_runner.hpp"
#include "oracle/process/pace.hpp"
#include "oracle/process/presence.hpp"

namespace gramlearn {
namespace {

constexpr std::array<std::string_view, 5> driver_names{"auto", "spawn", "fork", "lines", "harness"};
constexpr unsigned max_jobs = 1024;

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : max_jobs;
}

void check_input_name(const std::string& name, Driver driver) {
  if (name.empty() || name == "." || name == ".." || name.size() > NAME_MAX ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    throw InputError(fmt::format(
        "--input-name '{}': this is not the name of a file; give one without a folder, such as "
        "Main.java",
        name));
  }
  if (driver == Driver::lines || driver == Driver::harness) {
    throw InputError(fmt::format("--driver {} passes no file to the oracle; remove --input-name",
                                 name_of(driver)));
  }
}

std::vector<Verdict> verdicts_in(std::span<const Outcome> outcomes) {
  std::vector<Verdict> verdicts(outcomes.size());
  std::ranges::transform(outcomes, verdicts.begin(), &Outcome::verdict);
  return verdicts;
}

ProcessOptions checked_options(ProcessOptions options, const Command& command) {
  if (!(options.timeout_seconds > 0)) {
    throw InputError("--timeout must be a positive number of seconds");
  }
  if (options.jobs > max_jobs) {
    throw InputError(fmt::format("--jobs is limited to {}", max_jobs));
  }
  if (options.suffix.find('/') != std::string::npos) {
    throw InputError("the suffix of the input's file must not hold a slash");
  }
  if ((options.driver == Driver::lines || options.driver == Driver::harness) &&
      command.names_input()) {
    throw InputError(fmt::format("--driver {} passes no file to the oracle; remove the @@",
                                 name_of(options.driver)));
  }
  if (options.input_name) {
    check_input_name(*options.input_name, options.driver);
  }
  options.jobs = options.jobs == 0 ? usable_cores() : options.jobs;
  return options;
}

}  // namespace

class ProcessOracle::State {
 public:
  State(std::vector<std::string> words, const ProcessOptions& given)
      : command(std::move(words),
                given.driver == Driver::harness ? Command::Kind::library : Command::Kind::program),
        options(checked_options(given, command)),
        context(command, options),
        clock_({std::nullopt, options.max_seconds, options.interrupted}),
        runners_(options.jobs),
        pool_([this] {
          clock_.check();
          update_pace();
        }) {
    if (options.driver == Driver::automatic || options.driver == Driver::fork) {
      trust_.emplace();
    }
  }

  std::vector<Answer> ask(std::span<const std::string> inputs, bool confirm) {
    if (pace) {
      pace->start_batch();
    }
    prepare();
    std::vector<Outcome> outcomes = forking() ? run_checked(inputs, confirm) : run_all(inputs);
    if (review_trust()) {
      outcomes = run_all(inputs);
    }
    retry_timeouts(inputs, outcomes);
    if (std::ranges::count(outcomes, Verdict::crash, &Outcome::verdict) > 0) {
      stop_if_interrupted();
    }
    check_presence(inputs, outcomes);
    update_pace();
    answered_by_fork_ |= forking();
    std::vector<Answer> answers;
    answers.reserve(outcomes.size());
    for (Outcome& outcome : outcomes) {
      // How much a run has printed by its timeout is a matter of chance.
      const bool told = outcome.verdict == Verdict::reject || outcome.verdict == Verdict::crash;
      answers.push_back({outcome.verdict, told ? std::move(outcome.printed.message) : ""});
    }
    return answers;
  }

  std::string explain(const std::string& input) {
    prepare();
    return describe(run_plainly(input), options);
  }

  std::vector<std::filesystem::path> files_read(const std::string& input) {
    std::vector<std::filesystem::path> files;
    if (options.driver != Driver::harness) {
      pool_.run(
          1, [&](unsigned, const Waiter& waiter) { files = watch_files(context, input, waiter); });
    }
    return files;
  }

  [[nodiscard]] bool forking() const { return trust_ && !loss_announced_; }

  const Command command;
  const ProcessOptions options;
  RunContext context;
  PresenceCheck presence{command, options};
  std::optional<PaceWatch> pace;

 private:
  void update_pace() {
    if (pace) {
      pace->update(context.executions);
    }
  }

  // What must be found out before the first run.
  void prepare() {
    if (prepared_) {
      return;
    }
    if (options.driver == Driver::harness && !harness_) {
      pool_.run(1, [&](unsigned, const Waiter& waiter) { harness_.emplace(context, waiter); });
    }
    if (options.accept_if && accepts_nonsense()) {
      context.rules.require_accept_if();
      if (options.on_notice) {
        options.on_notice(command.words()[0] +
                          " succeeds even on nonsense, so only what --accept-if matches is valid");
      }
    }
    prepared_ = true;
  }

  bool accepts_nonsense() {
    constexpr std::array nonsense{")]}\x01\xff<'\"\\{[(", "\"a\" b,,=\n\t:@ ) >\n'"};
    return std::ranges::all_of(nonsense, [&](const std::string& input) {
      const Outcome outcome = run_plainly(input);
      check_presence({&input, 1}, {&outcome, 1});
      return outcome.verdict == Verdict::accept && !outcome.printed.marks.accept_if;
    });
  }

  void check_presence(std::span<const std::string> inputs, std::span<const Outcome> outcomes) {
    presence.check(inputs, outcomes, [&](const std::string& input) { return run_plainly(input); });
  }

  Outcome run_plainly(const std::string& input) {
    Outcome outcome;
    pool_.run(
        1, [&](unsigned job, const Waiter& waiter) { outcome = runner(job).retry(input, waiter); });
    return outcome;
  }

  Runner& runner(unsigned job) {
    if (!runners_[job]) {
      runners_[job] = make_runner();
    }
    return *runners_[job];
  }

  std::unique_ptr<Runner> make_runner() {
    if (trust_) {
      return std::make_unique<ForkRunner>(context, *trust_);
    }
    if (options.driver == Driver::spawn) {
      return std::make_unique<SpawnRunner>(context);
    }
    return std::make_unique<LinesRunner>(
        context,
        harness_ ? harness_->invocation()
                 : Invocation{command.program(), command.words(), context.workspace.environment()});
  }

  // Hands the items 0 to count - 1 to at most `jobs` jobs, in slices of at most `appetite` items.
  template <typename Appetite, typename Action>
  void share_out(std::size_t count, unsigned jobs, Appetite appetite, Action action) {
    const auto width = static_cast<unsigned>(std::min<std::size_t>(jobs, count));
    if (width == 0) {
      return;
    }
    std::atomic<std::size_t> next = 0;
    pool_.run(width, [&](unsigned job, const Waiter& waiter) {
      while (!pool_.cancelled()) {
        const std::size_t size = std::min(appetite(runner(job)), (count + width - 1) / width);
        const std::size_t first = next.fetch_add(size);
        if (first >= count) {
          return;
        }
        waiter.check();
        action(runner(job), first, std::min(size, count - first), waiter);
      }
    });
  }

  std::vector<Outcome> run_all(std::span<const std::string> inputs) {
    std::vector<Outcome> outcomes(inputs.size());
    share_out(
        inputs.size(), options.jobs, [](const Runner& runner) { return runner.appetite(); },
        [&](Runner& runner, std::size_t first, std::size_t size, const Waiter& waiter) {
          runner.run(inputs.subspan(first, size), std::span(outcomes).subspan(first, size), waiter);
        });
    return outcomes;
  }

  // The plain runs for `checks`, and beside them, if `outcomes` is not empty, the batch itself.
  std::vector<Outcome> run_checks(std::span<const std::string> inputs,
                                  const std::vector<std::size_t>& checks,
                                  std::span<Outcome> outcomes, unsigned jobs) {
    std::vector<Outcome> second(checks.size());
    share_out(
        checks.size() + outcomes.size(), jobs, [](const Runner&) { return std::size_t{1}; },
        [&](Runner& runner, std::size_t n, std::size_t, const Waiter& waiter) {
          if (n < checks.size()) {
            second[n] = runner.retry(inputs[checks[n]], waiter);
          } else {
            const std::size_t i = n - checks.size();
            runner.run(inputs.subspan(i, 1), outcomes.subspan(i, 1), waiter);
          }
        });
    return second;
  }

  std::vector<Outcome> run_checked(std::span<const std::string> inputs, bool check_everything) {
    std::vector<Outcome> outcomes(inputs.size());
    const auto check = [&](const std::vector<std::size_t>& checks, std::span<Outcome> to_fill) {
      const std::vector<Outcome> plain = run_checks(inputs, checks, to_fill, options.jobs);
      for (std::size_t n = 0; n < checks.size(); ++n) {
        Outcome& forked = outcomes[checks[n]];
        // A program that has gone missing is no fault of the fork server.
        if (may_be_missing(plain[n])) {
          forked = plain[n];
        } else if (forked.verdict != Verdict::timeout && !may_be_missing(forked)) {
          trust_->compare(inputs[checks[n]], forked.verdict, plain[n].verdict);
        }
      }
    };
    check(trust_->checks_ahead(inputs.size(), check_everything), outcomes);
    check(trust_->checks_called_for(verdicts_in(outcomes)), {});
    return outcomes;
  }

  // Our own jobs may have been the load, so each retry gets a core.
  void retry_timeouts(std::span<const std::string> inputs, std::vector<Outcome>& outcomes) {
    std::vector<std::size_t> late;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].verdict == Verdict::timeout) {
        late.push_back(i);
      }
    }
    const std::vector<Outcome> second =
        run_checks(inputs, late, {}, std::min(options.jobs, cores_));
    for (std::size_t n = 0; n < late.size(); ++n) {
      outcomes[late[n]] = second[n];
      if (forking()) {
        trust_->compare(inputs[late[n]], Verdict::timeout, second[n].verdict);
      }
    }
  }

  // Ctrl-C also kills a process that has not yet left our group, which must not count as its crash.
  void stop_if_interrupted() const {
    if (options.interrupted && options.interrupted()) {
      throw Stopped(StopReason::interrupted);
    }
  }

  // Acts on a loss of trust in the fork server. True if the latest batch is void.
  bool review_trust() {
    if (!forking() || trust_->holds()) {
      return false;
    }
    stop_if_interrupted();
    const auto& [reason, wrong_answer] = *trust_->loss();
    const std::string finding =
        fmt::format("{} cannot run as a fork server: {}", command.words()[0], reason);
    if (options.driver == Driver::fork) {
      // Stores must hear of wrong answers once; the next batch then ends the run.
      if (wrong_answer && std::exchange(answered_by_fork_, false)) {
        throw AnswersWithdrawn(finding + "; use --driver spawn");
      }
      throw OracleError(finding + "; use --driver spawn");
    }
    loss_announced_ = true;
    const bool withdraw = wrong_answer && answered_by_fork_;
    if (options.on_notice) {
      options.on_notice(finding + (withdraw ? "; starting over with plain processes"
                                            : "; using plain processes"));
    }
    if (withdraw) {
      throw AnswersWithdrawn(finding + "; use --driver spawn");
    }
    return wrong_answer;
  }

  BudgetClock clock_;
  unsigned cores_ = usable_cores();
  std::optional<ForkTrust> trust_;
  bool answered_by_fork_ = options.resumed;
  bool loss_announced_ = false;
  bool prepared_ = false;
  std::optional<HarnessHost> harness_;
  std::vector<std::unique_ptr<Runner>> runners_;
  JobPool pool_;
};

ProcessOracle::ProcessOracle(std::vector<std::string> command, const ProcessOptions& options)
    : state_(std::make_unique<State>(std::move(command), options)) {}

ProcessOracle::~ProcessOracle() = default;

std::vector<Verdict> ProcessOracle::ask(std::span<const std::string> inputs) {
  return verdicts_of(state_->ask(inputs, false));
}

std::vector<Answer> ProcessOracle::ask_with_messages(std::span<const std::string> inputs) {
  return state_->ask(inputs, false);
}

std::vector<Verdict> ProcessOracle::ask_again(std::span<const std::string> inputs) {
  return verdicts_of(state_->ask(inputs, true));
}

bool ProcessOracle::provisional() const { return state_->forking(); }

void ProcessOracle::expect_valid(std::span<const std::string> inputs) {
  state_->presence.expect_valid(inputs);
}

void ProcessOracle::watch_pace(std::optional<std::uint64_t> max_queries) {
  if (state_->options.on_notice) {
    state_->pace.emplace(state_->options, max_queries);
  }
}

std::string ProcessOracle::explain(const std::string& input) { return state_->explain(input); }

std::uint64_t ProcessOracle::executions() const { return state_->context.executions; }

Driver ProcessOracle::driver() const {
  if (state_->options.driver != Driver::automatic) {
    return state_->options.driver;
  }
  return state_->forking() ? Driver::fork : Driver::spawn;
}

unsigned ProcessOracle::jobs() const { return state_->options.jobs; }

std::string ProcessOracle::identity() const {
  std::string identity = state_->command.identity();
  const auto add = [&](std::string_view option, const std::optional<std::string>& value) {
    identity += value ? fmt::format(" [{} {:?}]", option, *value) : "";
  };
  add("--input-name", state_->options.input_name);
  add("--accept-if", state_->options.accept_if);
  add("--reject-if", state_->options.reject_if);
  return identity;
}

std::vector<std::filesystem::path> ProcessOracle::code_files() const {
  return state_->command.code_files();
}

std::vector<std::filesystem::path> ProcessOracle::files_read(const std::string& input) {
  return state_->files_read(input);
}

Driver driver_named(std::string_view name) {
  const auto* const found = std::ranges::find(driver_names, name);
  if (found == driver_names.end()) {
    throw InputError(
        fmt::format("there is no driver '{}'; choose auto, spawn, fork, lines or harness", name));
  }
  return static_cast<Driver>(found - driver_names.begin());
}

std::string_view name_of(Driver driver) {
  return driver_names.at(static_cast<std::size_t>(driver));
}

}  // namespace gramlearn
