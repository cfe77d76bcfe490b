#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gramlearn/alphabet.hpp"
#include "gramlearn/bnf.hpp"
#include "gramlearn/grammar.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exact {

// A string of letters and nonterminals. Nonterminals lie above the last code point, so a word is
// already a sentential form, and cutting a hole in it is a string operation.
using Form = std::u32string;

constexpr bool is_nonterminal(char32_t symbol) { return symbol > max_code_point; }
constexpr char32_t symbol_of(std::size_t nonterminal) {
  return static_cast<char32_t>(max_code_point + 1 + nonterminal);
}
constexpr RuleId nonterminal_of(char32_t symbol) { return symbol - max_code_point - 1; }

std::size_t count_nonterminals(std::u32string_view form);

struct PlainRule {
  RuleId left = 0;
  Form right;

  auto operator<=>(const PlainRule&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const PlainRule& rule) {
    return Hash::combine(std::move(hash), rule.left, rule.right);
  }
};

// A grammar as the papers see it. Nonterminal 0 is the start.
struct PlainGrammar {
  std::vector<std::string> names;
  std::vector<PlainRule> rules;

  bool operator==(const PlainGrammar&) const = default;
};

// The rules of `letters` keep their numbers. Groups, repetitions and classes become further
// nonterminals, and each letter of a class a rule.
PlainGrammar to_plain(const Grammar& letters);
// Rule i of the result holds the rules of nonterminal i.
Grammar to_grammar(const PlainGrammar& grammar);

// The same with single letters as terminals, for the shared passes.
Bnf to_bnf(const PlainGrammar& grammar);

// Drops the rules and nonterminals that no word of the start uses, and renumbers the rest in order.
PlainGrammar trimmed(const PlainGrammar& grammar);
// The same words and the empty one, from a new start symbol.
PlainGrammar with_empty_word(const PlainGrammar& grammar);

// For people: "ab" in quotes, and S -> "a" S "b".
std::string show_word(std::u32string_view word, const Alphabet& alphabet);
std::string show_rule(const PlainRule& rule, const std::vector<std::string>& names,
                      const Alphabet& alphabet);

}  // namespace gramlearn::exact
