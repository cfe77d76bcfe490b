#include <memory>

#include "commands.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/standard_form.hpp"

namespace gramlearn::cli {
namespace {

struct StandardFormArguments {
  std::string grammar;
  std::optional<std::string> output;
  bool tokens = false;
  bool graph = false;
  std::optional<double> max_seconds;
};

Status run_standard_form(const StandardFormArguments& arguments) {
  exit_after(arguments.max_seconds);
  const Grammar grammar = load_source(arguments.grammar, arguments.output);
  const LetterUnit unit = arguments.tokens ? LetterUnit::tokens : LetterUnit::characters;
  if (arguments.graph) {
    print_or_save(characteristic_graph(grammar, unit), arguments.output);
  } else if (arguments.output) {
    const Grammar standard = to_two_standard_form(grammar, unit);
    const UndisturbedWrite undisturbed(*arguments.output);
    save_grammar(standard, *arguments.output);
  } else {
    const std::string text = write_ebnf(to_two_standard_form(grammar, unit));
    check_readable(text, false, "the standard form");
    print(text);
  }
  return Status::success;
}

}  // namespace

Command standard_form_command() {
  const auto arguments = std::make_shared<StandardFormArguments>();
  return {
      .name = "standard-form",
      .summary = "Convert a grammar to 2-standard form, or draw its characteristic graph",
      .footer = "Example: gramlearn standard-form G.ebnf --graph | dot -Tsvg > graph.svg",
      .options =
          {
              {"GRAMMAR", "FILE", &arguments->grammar, "The grammar", true},
              {"--graph", "", &arguments->graph, "Write Yokomori's graph as Graphviz DOT"},
              {"--tokens", "", &arguments->tokens, "Treat each quoted literal as one token"},
              {"-o,--output", "FILE", &arguments->output, "Write here, not to standard output"},
              time_limit_option(arguments->max_seconds),
          },
      .run = [arguments] { return run_standard_form(*arguments); },
  };
}

}  // namespace gramlearn::cli
