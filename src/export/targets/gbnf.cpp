#include <fmt/core.h>

#include <vector>

#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"

namespace gramlearn::exporting {

std::string write_gbnf(Grammar grammar) {
  split_large_rules(grammar);
  mangle_names(grammar, {.separator = '-', .reserved = "root"});
  const auto member = [](char32_t code) { return python_escape(code, U"[]^-"); };
  const Notation notation{
      .define = " ::= ",
      .wrapped_bar = " |\n    ",  // a line break anywhere else ends the rule
      .empty_string = R"("")",
      .text_as_sequence = [](std::u32string_view text) { return std::vector{python_string(text)}; },
      .class_as_choice =
          [&](const CharSet& chars) {
            return std::vector{'[' + write_ranges(chars, member) + ']'};
          }};
  return fmt::format("root ::= {}\n{}", grammar.rules[0].name, write_rules(grammar, notation));
}

}  // namespace gramlearn::exporting
