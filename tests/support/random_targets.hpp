#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"

// Random targets for the exact learners.
namespace gramlearn::support {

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
