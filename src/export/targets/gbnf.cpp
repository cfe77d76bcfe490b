// GBNF is llama.cpp's format, spelled so that XGrammar reads it alike.

#include <fmt/core.h>

#include <vector>

#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {
namespace {

// In XGrammar \xNN swallows the hex digits that follow it.
std::string gbnf_character(char32_t code, std::u32string_view special) {
  const std::string spelled = python_escape(code, special);
  return spelled.starts_with("\\x") ? "\\u00" + spelled.substr(2) : spelled;
}

std::vector<std::string> gbnf_text(std::u32string_view text) {
  std::string quoted = "\"";
  for (const char32_t code : text) {
    quoted += code == '"' ? "\\\"" : gbnf_character(code, {});
  }
  return {quoted + '"'};
}

// XGrammar matches beyond ASCII only in a negated class. No spelling of "any character" suits both.
std::vector<std::string> gbnf_class(const CharSet& chars) {
  const auto member = [](char32_t code) { return gbnf_character(code, U"[]^-"); };
  if (!chars.contains(max_code_point)) {
    return {'[' + write_ranges(chars, member) + ']'};
  }
  const CharSet others = CharSet::unicode() - chars;
  if (others.empty()) {
    return {R"([^\n])", R"("\n")"};
  }
  return {"[^" + write_ranges(others, member) + ']'};
}

}  // namespace

std::string write_gbnf(Grammar grammar) {
  split_large_rules(grammar);
  // llguidance, which converts GBNF, has a rule "start" of its own.
  mangle_names(grammar, {.separator = '-', .reserved = "root start"});
  const Notation notation{.define = " ::= ",
                          .wrapped_bar = " |\n    ",  // a line break anywhere else ends the rule
                          .empty_string = R"("")",
                          .text_as_sequence = gbnf_text,
                          .class_as_choice = gbnf_class};
  return fmt::format("root ::= {}\n{}", grammar.rules[0].name, write_rules(grammar, notation));
}

}  // namespace gramlearn::exporting
