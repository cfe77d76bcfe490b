#pragma once

#include <cstddef>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"

// The obvious way to know a language, sharing no code with the parsers or with compare.
namespace gramlearn::support {

using Words = std::set<std::u32string>;

inline Words joined(const Words& heads, const Words& tails, std::size_t max_length) {
  std::vector<std::vector<const std::u32string*>> by_length(max_length + 1);
  for (const std::u32string& tail : tails) {
    by_length[tail.size()].push_back(&tail);
  }
  Words words;
  for (const std::u32string& head : heads) {
    for (std::size_t length = 0; head.size() + length <= max_length; ++length) {
      for (const std::u32string* tail : by_length[length]) {
        words.insert(head + *tail);
      }
    }
  }
  return words;
}

inline Words words_of(const Expr& expr, const std::vector<Words>& rules, std::size_t max_length) {
  Words words;
  switch (expr.kind) {
    case Expr::Kind::text:
      return expr.text.size() <= max_length ? Words{expr.text} : Words{};
    case Expr::Kind::chars:
      for (std::size_t index = 0; max_length > 0 && index < expr.chars.size(); ++index) {
        words.insert({expr.chars.at(index)});
      }
      return words;
    case Expr::Kind::rule:
      return rules[expr.rule];
    case Expr::Kind::sequence:
      words.emplace();
      for (const Expr& part : expr.parts) {
        words = joined(words, words_of(part, rules, max_length), max_length);
      }
      return words;
    default:
      for (const Expr& part : expr.parts) {
        words.merge(words_of(part, rules, max_length));
      }
  }
  if (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::plus) {
    for (std::size_t reach = 1; reach < max_length; reach *= 2) {
      words.merge(joined(words, words, max_length));
    }
  }
  if (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::optional) {
    words.emplace();
  }
  return words;
}

// For each rule, all its words up to a length.
inline std::vector<Words> enumerate_rules(const Grammar& grammar, std::size_t max_length) {
  std::vector<Words> rules(grammar.rules.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t rule = rules.size(); rule-- > 0;) {
      Words words = words_of(grammar.rules[rule].body, rules, max_length);
      grew = grew || words.size() > rules[rule].size();
      rules[rule] = std::move(words);
    }
  }
  return rules;
}

inline Words enumerate(const Grammar& grammar, std::size_t max_length) {
  return enumerate_rules(grammar, max_length)[0];
}

// Over a and b, with up to `k` nonterminals in an alternative. Empty rules, cycles, ambiguity and
// useless rules all occur.
inline Grammar random_plain_grammar(std::mt19937& random, std::size_t rules, std::size_t k) {
  Grammar grammar;
  for (std::size_t rule = 0; rule < rules; ++rule) {
    std::vector<Expr> alternatives(2 + random() % 2);
    for (Expr& alternative : alternatives) {
      std::vector<Expr> parts(random() % 8 == 0 ? 0 : 1 + random() % 3);
      std::size_t holes = 0;
      for (Expr& part : parts) {
        const bool hole = random() % 5 < 2 && holes++ < k;
        part = hole ? reference(random() % rules) : literal(random() % 2 == 0 ? U"a" : U"b");
      }
      alternative = sequence(std::move(parts));
    }
    grammar.rules.push_back({"N" + std::to_string(rule), choice(std::move(alternatives))});
  }
  return grammar;
}

// A complete deterministic automaton over a and b, with one rule for each state.
inline Grammar random_automaton(std::mt19937& random, std::size_t states) {
  Grammar grammar;
  for (std::size_t state = 0; state < states; ++state) {
    std::vector<Expr> alternatives;
    for (const char32_t letter : {U'a', U'b'}) {
      alternatives.push_back(sequence({literal({letter}), reference(random() % states)}));
    }
    if (random() % 2 == 0) {
      alternatives.emplace_back();
    }
    grammar.rules.push_back({"Q" + std::to_string(state), choice(std::move(alternatives))});
  }
  return grammar;
}

}  // namespace gramlearn::support
