#include <fmt/core.h>

#include <memory>

#include "commands.hpp"
#include "gramlearn/compare.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::cli {
namespace {

struct CompareArguments {
  std::string first;
  std::string second;
  bool tokens = false;
  CompareOptions options;
  std::optional<std::string> witness_file;
};

Status run_compare(const CompareArguments& arguments) {
  CompareOptions options = arguments.options;
  options.unit = arguments.tokens ? LetterUnit::tokens : LetterUnit::characters;
  exit_after(options.max_seconds, polling_grace);
  const Grammar first = load_source(arguments.first, arguments.witness_file);
  const Comparison comparison =
      compare(first, load_source(arguments.second, arguments.witness_file), options);
  if (!comparison.witness) {
    print(fmt::format("no difference found\nchecked: {}\nlonger strings may still differ\n",
                      describe_checks(comparison)));
    return Status::success;
  }
  const Witness& witness = *comparison.witness;
  print(fmt::format("different: {}\n  in {}\n  not in {}\n", quote(encode(witness.text)),
                    witness.in_first ? arguments.first : arguments.second,
                    witness.in_first ? arguments.second : arguments.first));
  print(witness.shortest
            ? fmt::format("its length is {}, and no shorter string differs\n", witness.length)
            : fmt::format("its length is {}; no string shorter than {} differs, and raising "
                          "--max-length and --max-work checks those between\n",
                          witness.length, comparison.agree_below));
  if (arguments.witness_file) {
    print_or_save(encode(witness.text), arguments.witness_file);
  }
  return Status::negative;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  CompareOptions& options = arguments->options;
  return {
      .name = "compare",
      .summary = "Look for a shortest string that only one of two grammars derives",
      .footer =
          "Exits with 1 if it finds one. Equivalence of grammars is undecidable, so status 0 "
          "means\n"
          "only that the checks which it lists found no difference.",
      .options =
          {
              {"FIRST", "FILE", &arguments->first, "A grammar", true},
              {"SECOND", "FILE", &arguments->second, "Another grammar", true},
              {"--tokens", "", &arguments->tokens, "Treat each quoted literal as one token"},
              {"--max-length", "N", &options.max_length, "Check every string up to this length"},
              {"--max-work", "N", &options.max_work,
               "End that check earlier after this many steps"},
              {"--samples", "N", &options.samples, "Random strings to draw from each grammar"},
              {"--samples-per-alternative", "N", &options.samples_per_alternative,
               "Further short ones"},
              {"--sample-length", "N", &options.sample_length,
               "How far samples grow beyond the shortest"},
              {"--sample-seconds", "N", &options.max_sample_seconds,
               "Time for sampling; 0 for no limit"},
              time_limit_option(options.max_seconds),
              {"--seed", "N", &options.seed, "Random seed"},
              {"-o,--output", "FILE", &arguments->witness_file,
               "Also write the string to this file"},
          },
      .run = [arguments] { return run_compare(*arguments); },
  };
}

}  // namespace gramlearn::cli
