#include "gramlearn/diff.hpp"

#include <fmt/core.h>

#include <memory>

#include "commands.hpp"
#include "gramlearn/program.hpp"
#include "gramlearn/text.hpp"
#include "learn_arguments.hpp"
#include "oracle_arguments.hpp"
#include "progress_line.hpp"

namespace gramlearn::cli {
namespace {

struct DiffArguments {
  std::vector<std::string> seeds;
  std::string left;
  std::string right;
  std::string output;
  DiffOptions options;
  OracleArguments oracle;
};

std::string summarize_diff(const Differences& result) {
  std::string text = fmt::format(
      "{} among {} in {}: {}.", counted(result.disagreements, "disagreement", "disagreements"),
      counted(result.compared, "input", "inputs"), duration_words(result.seconds),
      result.disagreements == 0 ? "that is no proof that the programs agree"
                                : counted(result.found.size(), "cause", "causes"));
  if (result.unexamined > 0) {
    text += fmt::format("\n{} not traced to a cause.",
                        counted(result.unexamined, "disagreement was", "disagreements were"));
  }
  if (result.unstable > 0) {
    text += fmt::format("\n{} did not recur: one of the programs changes its answers.",
                        counted(result.unstable, "disagreement", "disagreements"));
  }
  if (result.stop != StopReason::finished) {
    text += result.stop == StopReason::interrupted ? "\nInterrupted." : "\nStopped at the budget.";
  }
  return text;
}

Status run_diff(DiffArguments& arguments) {
  constexpr std::size_t max_shown = 100;
  FileRoles files;
  const Inputs seeds = load_seeds(arguments.seeds, files);
  declare_command(files, split_command(arguments.left));
  declare_command(files, split_command(arguments.right));
  files.writes(arguments.output, "the output folder");
  ProgressLine line;
  ProcessOptions how = arguments.oracle.process_options();
  how.suffix = common_suffix(seeds.names);
  how.max_seconds = arguments.options.budget.max_seconds;
  how.on_notice = [&](const std::string& notice) { line.note(notice); };
  ProcessOracle left(split_command(arguments.left), how);
  ProcessOracle right(split_command(arguments.right), how);
  make_folder(arguments.output);
  check_writable(std::filesystem::path(arguments.output) / "difference");

  arguments.options.budget.interrupted = how.interrupted;
  arguments.options.on_progress = [&](const Progress& progress) { line.show(progress); };
  const Differences result = diff(seeds.texts, left, right, arguments.options);
  line.clear();

  const auto paths = save_differences(result.found, arguments.output, how.suffix);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::string& input = result.found[i].input;
    print(fmt::format("{}\t{}\t{}{}\n", paths[i].string(), result.found[i].occurrences,
                      quote(input.substr(0, max_shown)), input.size() > max_shown ? "..." : ""));
  }
  note(summarize_diff(result));
  if (result.stop == StopReason::interrupted) {
    return Status::interrupted;
  }
  return result.disagreements > result.unstable ? Status::negative : Status::success;
}

}  // namespace

Command diff_command() {
  auto arguments = std::make_shared<DiffArguments>();
  DiffOptions& options = arguments->options;
  Command command{
      .name = "diff",
      .summary = "Find minimal inputs on which two programs disagree",
      .footer =
          "Example:\n"
          "  gramlearn diff --seeds examples/json --left 'json_verify -q' --right 'jq .' -o "
          "found\n\n"
          "Prints a line for each cause: its file, how often it was met, and the input. The "
          "status\n"
          "is 1 if the programs disagree. Both receive thousands of generated inputs.",
      .options = {
          {"--seeds", "DIR", &arguments->seeds, "A folder of valid inputs, or one file; may repeat",
           true},
          {"--left", "'COMMAND'", &arguments->left, "One program; @@ is the input's file", true},
          {"--right", "'COMMAND'", &arguments->right, "The other program", true},
          {"-o,--output", "DIR", &arguments->output, "Where to write one input per cause", true},
          {"--seed", "N", &options.seed, "Random seed"},
          {"--learn-queries", "N", &options.learn_queries, "Queries for learning each grammar"},
          {"--samples", "N", &options.samples, "Inputs to draw from the grammars, and to edit"},
          {"--max-queries", "N", &options.budget.max_queries, "Budget for each program"},
          {"--max-seconds", "N", &options.budget.max_seconds, "Budget for the whole run"}}};
  arguments->oracle.declare(command.options);
  command.run = [=] { return run_diff(*arguments); };
  return command;
}

}  // namespace gramlearn::cli
