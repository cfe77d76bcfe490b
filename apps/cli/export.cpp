#include <memory>

#include "commands.hpp"
#include "gramlearn/formats.hpp"

namespace gramlearn::cli {

Command export_command() {
  struct Arguments {
    std::string grammar;
    std::string format;
    std::optional<std::string> output;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "export",
          .summary = "Write a grammar in another format",
          .options = {{"GRAMMAR", "", &arguments->grammar, "The grammar file", true},
                      {"--to", "FORMAT", &arguments->format, "The format", true, {"ebnf", "json"}},
                      {"-o,--output", "FILE", &arguments->output, "Where to write it"}},
          .run = [arguments] {
            const auto write = arguments->format == "json" ? write_json : write_ebnf;
            print_or_save(write(load_grammar(arguments->grammar)), arguments->output);
            return Status::success;
          }};
}

}  // namespace gramlearn::cli
