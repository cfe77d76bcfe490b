#include "gramlearn/export.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "gramlearn/errors.hpp"

namespace gramlearn::cli {
namespace {

struct ExportArguments {
  std::string grammar;
  std::string format;
  std::string alphabet = "all";
  std::optional<std::string> output;
  std::optional<std::string> name;
  std::optional<double> max_seconds;
};

Status run_export(const ExportArguments& arguments) {
  exit_after(arguments.max_seconds);
  const ExportFormat format = export_format_named(arguments.format);
  ExportOptions options{.alphabet = export_alphabet_named(arguments.alphabet)};
  const std::filesystem::path output = arguments.output.value_or("");
  if (arguments.name || output.extension() == ".g4") {
    options.name = arguments.name.value_or(output.stem());
  }
  const Grammar grammar = load_source(arguments.grammar, arguments.output);
  std::string text;
  try {
    text = export_grammar(grammar, format, options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arguments.grammar, error.what()));
  }
  print_or_save(text, arguments.output);
  return Status::success;
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<ExportArguments>();
  std::string footer = "Formats:";
  for (const ExportFormatInfo& info : export_formats()) {
    footer += fmt::format("\n  {:17}{}", info.name, info.description);
  }
  footer += "\n\nAn export has the same language, or is refused with the reason.";
  return {.name = "export",
          .summary = "Write a grammar for a parser generator, a fuzzer or a language model",
          .footer = footer,
          .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                      {"--to", "FORMAT", &arguments->format, "One of the formats below", true},
                      {"-o,--output", "FILE", &arguments->output, "Where to write it"},
                      {"--alphabet", "NAME", &arguments->alphabet,
                       "all, or keep only the sentences in unicode or in ascii"},
                      {"--name", "NAME", &arguments->name,
                       "Name of an ANTLR grammar; default: that of the .g4 file, or Learned"},
                      time_limit_option(arguments->max_seconds)},
          .run = [arguments] { return run_export(*arguments); }};
}

}  // namespace gramlearn::cli
