// Times compare on large character-level grammars with Unicode classes: once against the same
// language in another form, which runs every check, and once with one deep class changed.

#include <fmt/core.h>

#include <ctime>
#include <string>

#include "gramlearn/bnf.hpp"
#include "gramlearn/compare.hpp"
#include "gramlearn/formats.hpp"

namespace {

using namespace gramlearn;

// A command language. Each rule has a keyword of its own and leads to two more.
Grammar command_language(int rules, const std::string& last_digits) {
  std::string text = R"-(
    script ::= (ws c0 ws ";")* ws
    ws     ::= ([ \t\r\n] | "#" [^\n]* "\n")*
    value  ::= name | [0-9]+ | "'" [^'\n]* "'" | "(" ws value (ws [-+*/] ws value)* ws ")"
    name   ::= [a-zA-Z_\u{C0}-\u{24F}\u{370}-\u{52F}\u{4E00}-\u{9FFF}]+
  )-";
  for (int rule = 0; rule < rules; ++rule) {
    text += fmt::format(R"(c{0} ::= "key{0}" ws "=" ws value)", rule);
    for (const int next : {2 * rule + 1, 2 * rule + 2}) {
      text += next < rules ? fmt::format(R"( | "in{0}" " " ws c{0})", next) : "";
    }
    text += fmt::format(" | \"n{}.\" [{}]\n", rule, rule + 1 == rules ? last_digits : "0-9");
  }
  return read_ebnf(text);
}

Comparison timed_row(int rules, const char* name, const Grammar& first, const Grammar& second) {
  const std::clock_t start = std::clock();
  Comparison found = compare(first, second);
  fmt::print("| {} | {} | {:.2f} | {} | {} | {} |\n", rules, name,
             static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, found.agree_below - 1,
             found.alternative_samples + found.random_samples,
             found.witness ? std::to_string(found.witness->length) : "none");
  return found;
}

}  // namespace

int main() {
  fmt::print(
      "| Rules | Second grammar | CPU s | Exhaustive to length | Longer samples | Witness length "
      "|\n"
      "|--:|---|--:|--:|--:|--:|\n");
  bool right = true;
  for (const int rules : {500, 5000}) {
    const Grammar grammar = command_language(rules, "0-9");
    right &= !timed_row(rules, "the same language", grammar, to_grammar(to_bnf(grammar))).witness;
    right &= timed_row(rules, "one digit missing", grammar, command_language(rules, "0-68-9"))
                 .witness.has_value();
  }
  return right ? 0 : 1;
}
