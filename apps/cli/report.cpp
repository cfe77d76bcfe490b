#include "gramlearn/report.hpp"

#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/stats.hpp"

namespace gramlearn::cli {
namespace {

struct ReportArguments {
  std::string grammar;
  std::optional<std::string> output;
  std::optional<std::string> stats;
  std::optional<std::string> title;
  std::optional<double> max_seconds;
};

LearnStats load_run(const ReportArguments& arguments, const Grammar& grammar) {
  FileRoles files;
  files.reads(*arguments.stats, "the statistics");
  if (arguments.output) files.writes(*arguments.output, "the output");
  RunStats stats = load_stats(*arguments.stats);
  if (!check_stats_belong(stats, grammar, *arguments.stats)) {
    note(*arguments.stats + ": only the number of rules could be checked against the grammar.");
  }
  return std::move(stats.learning);
}

Status run_report(const ReportArguments& arguments) {
  exit_after(arguments.max_seconds);
  const Grammar grammar = load_source(arguments.grammar, arguments.output);
  ReportOptions options;
  options.title =
      arguments.title.value_or(std::filesystem::path(arguments.grammar).filename().string());
  if (arguments.stats) options.stats = load_run(arguments, grammar);
  print_or_save(report_html(grammar, options), arguments.output);
  return Status::success;
}

}  // namespace

Command report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  return {
      .name = "report",
      .summary = "Show a grammar as one HTML page of railroad diagrams",
      .footer = "Example:\n  gramlearn report json.ebnf --stats json.stats.json -o json.html",
      .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                  {"-o,--output", "FILE", &arguments->output,
                   "The page to write; default: standard output"},
                  {"--stats", "FILE", &arguments->stats,
                   "The file of learn --stats; adds quality, learning curve and constraints"},
                  {"--title", "TEXT", &arguments->title, "The heading; default: the file's name"},
                  time_limit_option(arguments->max_seconds)},
      .run = [arguments] { return run_report(*arguments); }};
}

}  // namespace gramlearn::cli
