#include "gramlearn/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/program.hpp"
#include "gramlearn/text.hpp"
#include "learn_summary.hpp"
#include "oracle_arguments.hpp"

namespace gramlearn::cli {
namespace {

struct ScoreArguments {
  std::string grammar;
  std::vector<std::string> tests;
  std::vector<std::string> program;
  ScoreOptions options;
  OracleArguments oracle;
  std::uint64_t show = 3;
  bool json = false;
  std::optional<double> max_seconds;
};

struct FailureList {
  std::string_view key;
  std::string_view label;
  std::span<const std::string> shown;
  std::size_t count;
};

std::vector<FailureList> failure_lists(const Score& score, std::size_t show) {
  const auto list = [show](std::string_view key, std::string_view label,
                           std::span<const std::string> all) {
    return FailureList{key, label, all.first(std::min(show, all.size())), all.size()};
  };
  return {list("generated_but_invalid", "generated but invalid", score.precision.invalid),
          list("valid_but_not_parsed", "valid but not parsed", score.unparsed_tests),
          list("invalid_but_parsed", "invalid but parsed", score.parsed_near_misses),
          list("timeouts", "timed out, counted as invalid", score.unanswered.timeouts),
          list("crashes", "crashed, counted as invalid", score.unanswered.crashes)};
}

std::string score_as_text(const Score& score, std::size_t show) {
  constexpr std::size_t max_shown_bytes = 200;
  std::string text = fmt::format(
      "precision  {:.4f}  on {} sentences (random {:.4f}, steered {:.4f})\n"
      "recall     {:.4f}  on {} tests\n"
      "f1         {:.4f}\n"
      "rejection  {:6}  on {} near misses\n",
      score.precision.value, score.precision.samples, score.precision.random,
      score.precision.steered, score.recall, score.tests, score.f1,
      score.rejection ? fmt::format("{:.4f}", *score.rejection) : "none", score.near_misses);
  for (const FailureList& list : failure_lists(score, show)) {
    text += list.count == 0 ? "" : fmt::format("\n{}: {}\n", list.label, list.count);
    for (const std::string& input : list.shown) {
      text += fmt::format("  {}{}\n", quote(input.substr(0, max_shown_bytes)),
                          input.size() > max_shown_bytes ? "..." : "");
    }
  }
  return text;
}

std::string json_list(std::span<const std::string> texts) {
  std::string items;
  for (const std::string& text : texts) {
    items += (items.empty() ? "" : ", ") + quote_json(text);
  }
  return '[' + items + ']';
}

std::string score_as_json(const Score& score, std::span<const std::string> rejected_names,
                          std::size_t show) {
  std::string text = fmt::format(
      R"({{"precision": {:.4f}, "recall": {:.4f}, "f1": {:.4f}, "rejection": {}, )"
      R"("precision_random": {:.4f}, "precision_steered": {:.4f}, "samples": {}, "tests": {}, )"
      R"("near_misses": {})",
      score.precision.value, score.recall, score.f1,
      score.rejection ? fmt::format("{:.4f}", *score.rejection) : "null", score.precision.random,
      score.precision.steered, score.precision.samples, score.tests, score.near_misses);
  for (const FailureList& list : failure_lists(score, show)) {
    text += fmt::format(R"(, "{}": {{"count": {}, "shortest": {}}})", list.key, list.count,
                        json_list(list.shown));
  }
  return text +
         fmt::format(R"(, "rejected_tests": {}, "warnings": {})", json_list(rejected_names),
                     json_list(score.warnings)) +
         "}\n";
}

Status run_score(const ScoreArguments& arguments) {
  if (arguments.program.empty()) {
    throw InputError("no oracle given; end the command line with -- COMMAND [ARG...]");
  }
  const auto in_time = watch_budget({.max_seconds = arguments.max_seconds});
  const Grammar grammar = load_grammar(arguments.grammar);
  const Inputs tests = read_all_inputs(arguments.tests);
  std::ranges::for_each(tests.notes, note);
  if (tests.texts.empty()) {
    throw InputError(arguments.tests.front() + ": there are no tests; add some valid inputs");
  }
  ProcessOptions process = arguments.oracle.process_options();
  process.suffix = common_suffix(tests.names);
  process.max_seconds = arguments.max_seconds;
  ProcessOracle oracle(arguments.program, process);
  ScoreOptions options = arguments.options;
  options.interrupted = [&] { return process.interrupted() || in_time(); };
  const Score result = score_program(grammar, tests, oracle, options);

  std::vector<std::string> rejected;
  for (const std::size_t test : result.rejected_tests) {
    rejected.push_back(tests.names[test]);
  }
  print(arguments.json ? score_as_json(result, rejected, arguments.show)
                       : score_as_text(result, arguments.show));
  if (!rejected.empty()) {
    note(skipped_inputs(rejected, "test"));
  }
  for (const std::string& warning : result.warnings) {
    note("Warning: " + warning + '.');
  }
  if (result.precision.samples > 0 && result.precision.value == 0) {
    note("gramlearn: the oracle accepted no sentence. For the shortest, " +
         oracle.explain(result.precision.invalid.front()));
  }
  return Status::success;
}

}  // namespace

Command score_command() {
  const auto arguments = std::make_shared<ScoreArguments>();
  Command command{
      .name = "score",
      .summary = "Measure a grammar against a program and held-out inputs",
      .footer =
          "Example: gramlearn score json.ebnf --tests held-out -- json_verify -q\n"
          "In the command after --, @@ is the input's file; without it the input arrives on "
          "standard input.",
      .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                  {"--tests", "DIR", &arguments->tests,
                   "Valid inputs: a folder, a file or a JSON list of strings; may repeat", true},
                  {"-n,--samples", "COUNT", &arguments->options.samples, "Sentences to draw"},
                  {"--seed", "N", &arguments->options.seed, "Random seed"},
                  {"--show", "COUNT", &arguments->show, "Shortest failures of each kind to print"},
                  {"--json", "", &arguments->json, "Print the result as JSON"},
                  time_limit_option(arguments->max_seconds)},
      .program = &arguments->program,
      .run = [arguments] { return run_score(*arguments); }};
  arguments->oracle.declare(command.options);
  return command;
}

}  // namespace gramlearn::cli
