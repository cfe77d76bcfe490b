#include "gramlearn/process_oracle.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>

#include "oracle/budget_clock.hpp"
#include "oracle/process/file_watch.hpp"
#include "oracle/process/fork_runner.hpp"
#include "oracle/process/job_pool.hpp"
#include "oracle/process/lines_runner.hpp"

namespace gramlearn {
namespace {

constexpr std::array<std::string_view, 5> driver_names{"auto", "spawn", "fork", "lines", "harness"};
constexpr unsigned max_jobs = 1024;

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : max_jobs;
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
        pool_([this] { clock_.check(); }) {
    if (options.driver == Driver::automatic || options.driver == Driver::fork) {
      trust_.emplace();
    } else if (options.driver == Driver::harness) {
      harness_host_.emplace(EmbeddedFile::Which::harness_host);
    }
  }

  std::vector<Verdict> ask(std::span<const std::string> inputs, bool confirm) {
    std::vector<Verdict> verdicts = forking() ? run_checked(inputs, confirm) : run_all(inputs);
    if (review_trust()) {
      verdicts = run_all(inputs);
    }
    retry_timeouts(inputs, verdicts);
    if (std::ranges::count(verdicts, Verdict::crash) > 0) {
      stop_if_interrupted();
    }
    answered_by_fork_ |= forking();
    return verdicts;
  }

  std::string explain(const std::string& input) {
    std::string phrase;
    pool_.run(1, [&](unsigned job, const Waiter& waiter) {
      phrase = runner(job).explain(input, waiter);
    });
    return phrase;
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

 private:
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
    Invocation worker{command.program(), command.words(), context.workspace.environment()};
    if (harness_host_) {
      worker.arguments[0] = std::exchange(worker.program, harness_host_->path());
    }
    return std::make_unique<LinesRunner>(context, std::move(worker));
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

  std::vector<Verdict> run_all(std::span<const std::string> inputs) {
    std::vector<Verdict> verdicts(inputs.size());
    share_out(
        inputs.size(), options.jobs, [](const Runner& runner) { return runner.appetite(); },
        [&](Runner& runner, std::size_t first, std::size_t size, const Waiter& waiter) {
          runner.run(inputs.subspan(first, size), std::span(verdicts).subspan(first, size), waiter);
        });
    return verdicts;
  }

  // The plain runs for `checks`, and beside them, if `verdicts` is not empty, the batch itself.
  std::vector<Verdict> run_checks(std::span<const std::string> inputs,
                                  const std::vector<std::size_t>& checks,
                                  std::span<Verdict> verdicts, unsigned jobs) {
    std::vector<Verdict> second(checks.size());
    share_out(
        checks.size() + verdicts.size(), jobs, [](const Runner&) { return std::size_t{1}; },
        [&](Runner& runner, std::size_t n, std::size_t, const Waiter& waiter) {
          if (n < checks.size()) {
            second[n] = runner.retry(inputs[checks[n]], waiter);
          } else {
            const std::size_t i = n - checks.size();
            runner.run(inputs.subspan(i, 1), verdicts.subspan(i, 1), waiter);
          }
        });
    return second;
  }

  std::vector<Verdict> run_checked(std::span<const std::string> inputs, bool check_everything) {
    std::vector<Verdict> verdicts(inputs.size());
    const auto check = [&](const std::vector<std::size_t>& checks, std::span<Verdict> to_fill) {
      const std::vector<Verdict> plain = run_checks(inputs, checks, to_fill, options.jobs);
      for (std::size_t n = 0; n < checks.size(); ++n) {
        if (verdicts[checks[n]] != Verdict::timeout) {
          trust_->compare(inputs[checks[n]], verdicts[checks[n]], plain[n]);
        }
      }
    };
    check(trust_->checks_ahead(inputs.size(), check_everything), verdicts);
    check(trust_->checks_called_for(verdicts), {});
    return verdicts;
  }

  // Our own jobs may have been the load, so each retry gets a core.
  void retry_timeouts(std::span<const std::string> inputs, std::vector<Verdict>& verdicts) {
    std::vector<std::size_t> late;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (verdicts[i] == Verdict::timeout) {
        late.push_back(i);
      }
    }
    const std::vector<Verdict> second =
        run_checks(inputs, late, {}, std::min(options.jobs, cores_));
    for (std::size_t n = 0; n < late.size(); ++n) {
      verdicts[late[n]] = second[n];
      if (forking()) {
        trust_->compare(inputs[late[n]], Verdict::timeout, second[n]);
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
  std::optional<EmbeddedFile> harness_host_;
  std::vector<std::unique_ptr<Runner>> runners_;
  JobPool pool_;
};

ProcessOracle::ProcessOracle(std::vector<std::string> command, const ProcessOptions& options)
    : state_(std::make_unique<State>(std::move(command), options)) {}

ProcessOracle::~ProcessOracle() = default;

std::vector<Verdict> ProcessOracle::ask(std::span<const std::string> inputs) {
  return state_->ask(inputs, false);
}

std::vector<Verdict> ProcessOracle::ask_again(std::span<const std::string> inputs) {
  return state_->ask(inputs, true);
}

bool ProcessOracle::provisional() const { return state_->forking(); }

std::string ProcessOracle::explain(const std::string& input) { return state_->explain(input); }

std::uint64_t ProcessOracle::executions() const { return state_->context.executions; }

Driver ProcessOracle::driver() const {
  if (state_->options.driver != Driver::automatic) {
    return state_->options.driver;
  }
  return state_->forking() ? Driver::fork : Driver::spawn;
}

unsigned ProcessOracle::jobs() const { return state_->options.jobs; }

std::string ProcessOracle::identity() const { return state_->command.identity(); }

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
