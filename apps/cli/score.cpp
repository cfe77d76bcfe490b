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
#include "oracle_arguments.hpp"

namespace gramlearn::cli {
namespace {

struct ScoreArguments {
  std::string grammar;
  std::string tests;
  std::vector<std::string> program;
  ScoreOptions options;
  OracleArguments oracle;
  std::uint64_t show = 3;
  bool json = false;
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

std::string score_as_json(const Score& score, std::size_t show) {
  std::string text = fmt::format(
      R"({{"precision": {:.4f}, "recall": {:.4f}, "f1": {:.4f}, "rejection": {}, )"
      R"("precision_random": {:.4f}, "precision_steered": {:.4f}, "samples": {}, "tests": {}, )"
      R"("near_misses": {})",
      score.precision.value, score.recall, score.f1,
      score.rejection ? fmt::format("{:.4f}", *score.rejection) : "null", score.precision.random,
      score.precision.steered, score.precision.samples, score.tests, score.near_misses);
  for (const FailureList& list : failure_lists(score, show)) {
    std::string shortest;
    for (const std::string& input : list.shown) {
      shortest += (shortest.empty() ? "" : ", ") + quote_json(input);
    }
    text +=
        fmt::format(R"(, "{}": {{"count": {}, "shortest": [{}]}})", list.key, list.count, shortest);
  }
  return text + "}\n";
}

Status run_score(const ScoreArguments& arguments) {
  if (arguments.program.empty()) {
    throw InputError("no oracle given; end the command line with -- COMMAND [ARG...]");
  }
  const Grammar grammar = load_grammar(arguments.grammar);
  const Inputs tests = read_inputs(arguments.tests);
  if (tests.texts.empty()) {
    throw InputError(arguments.tests + ": there are no tests; add some valid inputs");
  }
  ProcessOptions process = arguments.oracle.process_options();
  process.suffix = common_suffix(tests.names);
  ProcessOracle oracle(arguments.program, process);
  ScoreOptions options = arguments.options;
  options.interrupted = process.interrupted;
  const Score result =
      restart_if_withdrawn([&] { return score(grammar, tests.texts, oracle, options); });
  print(arguments.json ? score_as_json(result, arguments.show)
                       : score_as_text(result, arguments.show));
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
                   "Valid inputs: a folder, or a JSON list of strings", true},
                  {"-n,--samples", "COUNT", &arguments->options.samples, "Sentences to draw"},
                  {"--seed", "N", &arguments->options.seed, "Random seed"},
                  {"--show", "COUNT", &arguments->show, "Shortest failures of each kind to print"},
                  {"--json", "", &arguments->json, "Print the result as JSON"}},
      .program = &arguments->program,
      .run = [arguments] { return run_score(*arguments); }};
  arguments->oracle.declare(command.options);
  return command;
}

}  // namespace gramlearn::cli
