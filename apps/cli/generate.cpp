#include "gramlearn/generate.hpp"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "commands.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::cli {
namespace {

struct GenerateArguments {
  std::string grammar;
  GenerateOptions options;
  std::optional<std::string> folder;
  std::string suffix;
  bool json = false;
  bool null = false;
  std::optional<double> max_seconds;
};

GenerateStats generate_files(const Grammar& grammar, const GenerateArguments& arguments) {
  const std::filesystem::path folder = *arguments.folder;
  FileRoles files;
  files.reads(arguments.grammar, "the grammar");
  std::size_t written = 0;
  return generate(grammar, arguments.options, [&](std::string_view input) {
    if (written == 0) {
      make_folder(folder);
    }
    const std::string file = folder / fmt::format("{:06}{}", ++written, arguments.suffix);
    files.check_unused(file, "an output");
    const UndisturbedWrite undisturbed(file);
    write_file(file, input, Durability::cached);
  });
}

GenerateStats generate_json(const Grammar& grammar, const GenerateOptions& options) {
  const char* before = "[\n";
  const GenerateStats stats = generate(grammar, options, [&](std::string_view input) {
    print(std::exchange(before, ",\n") + quote_json(input));
  });
  print(stats.inputs == 0 ? "[]\n" : "\n]\n");
  return stats;
}

Status run_generate(GenerateArguments& arguments) {
  if (arguments.folder ? arguments.json || arguments.null : arguments.json && arguments.null) {
    throw InputError("--output, --json and --null exclude each other; give one of them");
  }
  exit_after(arguments.max_seconds, polling_grace);
  if (arguments.max_seconds) {
    arguments.options.interrupted = watch_budget({.max_seconds = arguments.max_seconds});
  }
  const Grammar grammar = load_grammar(arguments.grammar);
  GenerateStats stats;
  if (arguments.folder) {
    stats = generate_files(grammar, arguments);
  } else if (arguments.json) {
    stats = generate_json(grammar, arguments.options);
  } else {
    const char end = arguments.null ? '\0' : '\n';
    stats = generate(grammar, arguments.options, [end](std::string_view input) {
      print(input);
      print({&end, 1});
    });
  }
  if (stats.out_of_time) {
    note(fmt::format("Stopped at the time budget, after {} inputs.", stats.inputs));
  } else if (stats.inputs < arguments.options.count) {
    note(fmt::format("gramlearn: found only {} distinct {} of at most {} bytes", stats.inputs,
                     arguments.options.invalid ? "near misses" : "sentences",
                     arguments.options.max_bytes));
  }
  if (arguments.folder || arguments.options.cover) {
    note(fmt::format("{} inputs, covering {} of {} alternatives", stats.inputs, stats.covered,
                     stats.alternatives));
  }
  return Status::success;
}

}  // namespace

Command generate_command() {
  const auto arguments = std::make_shared<GenerateArguments>();
  GenerateOptions& options = arguments->options;
  return {
      .name = "generate",
      .summary = "Write a varied corpus of inputs from a grammar",
      .footer = "Inputs may hold line breaks; -o, --json and --null keep them apart.",
      .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                  {"-n,--count", "COUNT", &options.count, "Distinct inputs to write"},
                  {"--seed", "N", &options.seed, "Random seed"},
                  {"--max-bytes", "N", &options.max_bytes, "Size bound of each input"},
                  {"--cover", "", &options.cover, "Go past COUNT until every alternative is used"},
                  {"--invalid", "", &options.invalid, "Write near misses that the grammar rejects"},
                  {"-o,--output", "DIR", &arguments->folder, "Write numbered files to this folder"},
                  {"--suffix", "TEXT", &arguments->suffix, "End their names with this, as .json"},
                  {"--json", "", &arguments->json, "Print a JSON list of strings"},
                  {"--null", "", &arguments->null, "End each input with NUL, not a line break"},
                  time_limit_option(arguments->max_seconds)},
      .run = [arguments] { return run_generate(*arguments); }};
}

}  // namespace gramlearn::cli
