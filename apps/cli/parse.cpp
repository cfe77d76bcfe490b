#include "gramlearn/parse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "commands.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::cli {
namespace {

struct ParseArguments {
  std::string grammar;
  std::vector<std::string> files;
  std::optional<std::string> start;
  bool tree = false;
  bool json = false;
  bool quiet = false;
  std::optional<double> max_seconds;
};

Symbol start_rule(const Grammar& grammar, const ParseArguments& arguments) {
  if (!arguments.start) {
    return start_symbol;
  }
  const auto rule = std::ranges::find(grammar.rules, *arguments.start, &Rule::name);
  if (rule == grammar.rules.end()) {
    throw InputError(fmt::format("{}: there is no rule {}; give --start one of its rules",
                                 arguments.grammar, quote(*arguments.start)));
  }
  return static_cast<Symbol>(rule - grammar.rules.begin());
}

Inputs inputs_at(const std::string& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    Inputs inputs = read_inputs(path);
    std::ranges::for_each(inputs.notes, note);
    if (inputs.texts.empty()) {
      throw InputError(path + ": the folder has no files; name the inputs to parse");
    }
    return inputs;
  }
  Inputs inputs{.names = {path}};
  inputs.texts.push_back(read_file(path == "-" ? "/dev/stdin" : path));
  return inputs;
}

void print_parse_json(const Parser& parser, const std::string& name, std::string_view text,
                      const ParseResult& result) {
  print(fmt::format(R"({{"file":{},"accepted":{},)", quote_json(name), result.accepted));
  if (result.accepted) {
    print(R"("derivation":)");
    write_derivation(result.derivation, parser.bnf(), text, DerivationFormat::json, print);
  } else {
    const Position position = position_of(text, result.error_offset);
    print(fmt::format(R"("offset":{},"line":{},"column":{},"expected":{},"expected_end":{})",
                      result.error_offset, position.line, position.column,
                      quote_json(write_chars(result.expected)), result.expected_end));
  }
  print("}\n");
}

bool parse_one(Parser& parser, Symbol start, const std::string& name, std::string_view text,
               const ParseArguments& arguments) {
  const ParseResult result =
      parser.parse(text, {.start = start, .derivation = arguments.tree || arguments.json});
  if (arguments.json) {
    print_parse_json(parser, name, text, result);
  } else if (!arguments.quiet) {
    print(name + (result.accepted ? ": accepted\n" : ": rejected\n"));
    write_derivation(result.derivation, parser.bnf(), text, DerivationFormat::tree, print);
    if (!result.accepted) {
      note(describe_rejection(result, text, name));
    }
  }
  return result.accepted;
}

Status run_parse(const ParseArguments& arguments) {
  if (std::ranges::count(std::array{arguments.tree, arguments.json, arguments.quiet}, true) > 1) {
    throw InputError("--tree, --json and --quiet exclude each other; give one of them");
  }
  exit_after(arguments.max_seconds, polling_grace);
  const auto interrupted = watch_budget({.max_seconds = arguments.max_seconds});
  const Grammar grammar = load_grammar(arguments.grammar);
  const Symbol start = start_rule(grammar, arguments);
  Parser parser(grammar, interrupted);
  bool all_accepted = true;
  for (const std::string& path : arguments.files) {
    const Inputs inputs = inputs_at(path);
    for (std::size_t input = 0; input < inputs.texts.size(); ++input) {
      all_accepted &= parse_one(parser, start, inputs.names[input], inputs.texts[input], arguments);
    }
  }
  return all_accepted ? Status::success : Status::negative;
}

}  // namespace

Command parse_command() {
  const auto arguments = std::make_shared<ParseArguments>();
  return {
      .name = "parse",
      .summary = "Check inputs against a grammar, and show their derivations",
      .footer = "Exits with 0 if every input is accepted, and with 1 if one is rejected.",
      .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                  {"FILE", "", &arguments->files, "Files or folders; - is standard input", true},
                  {"--tree", "", &arguments->tree, "Print each derivation as a tree"},
                  {"--json", "", &arguments->json, "Print each derivation or error as a JSON line"},
                  {"-q,--quiet", "", &arguments->quiet, "Print nothing"},
                  {"--start", "RULE", &arguments->start, "Start from this rule, not the first"},
                  time_limit_option(arguments->max_seconds)},
      .run = [arguments] { return run_parse(*arguments); }};
}

}  // namespace gramlearn::cli
