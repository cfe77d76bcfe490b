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
};

GenerateStats generate_files(const Grammar& grammar, const GenerateArguments& arguments) {
  const std::filesystem::path folder = *arguments.folder;
  const std::function<bool()> interrupted = defer_interrupts();
  std::size_t written = 0;
  return generate(grammar, arguments.options, [&](std::string_view input) {
    if (interrupted()) {
      throw Stopped(StopReason::interrupted);
    }
    if (written == 0) {
      make_folder(folder);
    }
    write_file(folder / fmt::format("{:06}{}", ++written, arguments.suffix), input,
               Durability::cached);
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

Status run_generate(const GenerateArguments& arguments) {
  if (arguments.folder ? arguments.json || arguments.null : arguments.json && arguments.null) {
    throw InputError("--output, --json and --null exclude each other; give one of them");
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
  if (stats.inputs < arguments.options.count) {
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
                  {"--null", "", &arguments->null, "End each input with NUL, not a line break"}},
      .run = [arguments] { return run_generate(*arguments); }};
}

}  // namespace gramlearn::cli
