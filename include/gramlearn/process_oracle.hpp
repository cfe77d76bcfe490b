#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/oracle.hpp"

namespace gramlearn {

enum class Driver : std::uint8_t {
  automatic,  // fork where that is sound, else spawn
  spawn,      // one plain process per query
  fork,       // a fork server preloaded into the unmodified program
  lines,      // long-lived workers on the protocol of docs/oracles.md
  harness,    // LLVMFuzzerTestOneInput of a shared library; -1 rejects
};

// "auto", "spawn", "fork", "lines" or "harness". Any other name throws InputError.
Driver driver_named(std::string_view name);
std::string_view name_of(Driver driver);

struct ProcessOptions {
  Driver driver = Driver::automatic;
  unsigned jobs = 0;  // 0: one per core
  double timeout_seconds = 5;
  // Ends the name of the input's file, for programs that go by it: ".json".
  std::string suffix;
  // Both end a batch midway by throwing Stopped. The clock starts when the oracle is made.
  std::function<bool()> interrupted;
  std::optional<double> max_seconds;
  // A store replays answers of an earlier run, so there are always some to withdraw.
  bool resumed = false;
  // Told, on the calling thread, of a change in how the program is run or judged.
  std::function<void(const std::string&)> on_notice;
  // The whole name of the input's file, in place of "input" and the suffix.
  std::optional<std::string> input_name;
  // RE2 patterns that overrule the exit status where they occur in the output; `reject_if` wins.
  // If the status accepts even nonsense, only what `accept_if` matches is accepted.
  std::optional<std::string> accept_if;
  std::optional<std::string> reject_if;
};

// Asks a program. "@@" in an argument stands for the input's file; without it the input arrives on
// standard input. Exit status 0 accepts. No process or file outlives the oracle.
//
// Driver::automatic may throw AnswersWithdrawn, once; see restart_if_withdrawn.
class ProcessOracle final : public Oracle {
 public:
  // Starts no program yet. Throws OracleError if there is none to start, InputError for bad
  // options.
  explicit ProcessOracle(std::vector<std::string> command, const ProcessOptions& options = {});
  ~ProcessOracle() override;

  std::vector<Verdict> ask(std::span<const std::string> inputs) override;
  // A message is the start of the standard error and then the standard output, with the folder of
  // the input's file left out. A timeout has none.
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override;
  // Never rests on a fork server alone.
  std::vector<Verdict> ask_again(std::span<const std::string> inputs) override;
  [[nodiscard]] bool provisional() const override;

  // Status 126 or 127 ends a batch with an OracleError, unless the program is seen to work on some
  // other input. These are inputs to try for that.
  void expect_valid(std::span<const std::string> inputs);
  // Has `on_notice` told, once and early, how long learning will take if the program is slow.
  void watch_pace(std::optional<std::uint64_t> max_queries);

  // Runs the program once more, and says how it ended and what it printed. For error messages.
  std::string explain(const std::string& input);

  // Actual runs, with retries and spot checks.
  [[nodiscard]] std::uint64_t executions() const;
  // The driver that answers now; never Driver::automatic.
  [[nodiscard]] Driver driver() const;
  [[nodiscard]] unsigned jobs() const;
  // The command with digests of its program and scripts, and the options that bear on verdicts.
  [[nodiscard]] std::string identity() const;
  // The program, and the scripts and programs among its arguments.
  [[nodiscard]] std::vector<std::filesystem::path> code_files() const;
  // Traces a run on `input`, and gives the other files that the program executes or reads. Empty
  // for a harness, and where ptrace is refused.
  std::vector<std::filesystem::path> files_read(const std::string& input);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// The words of a command line as a shell would split them. A line that needs a shell, for a pipe
// or a redirection, becomes {"/bin/sh", "-c", line}.
std::vector<std::string> split_command(std::string_view line);

}  // namespace gramlearn
