#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generate/random.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn::testing {

inline Expr random_expr(Random& random, std::size_t rules, int depth) {
  const auto parts = [&] {
    std::vector<Expr> list(2 + random.below(2));
    for (Expr& part : list) {
      part = random_expr(random, rules, depth - 1);
    }
    return list;
  };
  const std::size_t kind = depth == 0 ? random.below(10) : 6 + random.below(14);
  if (kind < 5) {
    return literal(random.pick(std::vector<std::u32string>{U"a", U"b", U"c", U"ab", U""}));
  }
  if (kind < 10) {
    return kind == 5 ? one_of(CharSet('a', 'b')) : reference(random.below(rules));
  }
  if (kind < 17) {
    return kind < 15 ? sequence(parts()) : choice(parts());
  }
  const auto mark = kind == 17 ? zero_or_one : (kind == 18 ? zero_or_more : one_or_more);
  return mark(random_expr(random, rules, depth - 1));
}

// A few rules over a, b and c, full of left recursion, cycles and nullable loops. Each is
// productive.
inline Grammar random_ebnf(std::uint64_t seed) {
  Random random(seed);
  Grammar grammar;
  grammar.rules.resize(1 + random.below(4));
  for (Rule& rule : grammar.rules) {
    std::vector<Expr> alternatives{random_expr(random, grammar.rules.size(), 2),
                                   random_expr(random, grammar.rules.size(), 2)};
    alternatives.push_back(literal(random.pick(std::vector<std::u32string>{U"c", U"ba", U""})));
    rule = {"r" + std::to_string(&rule - grammar.rules.data()), choice(std::move(alternatives))};
  }
  return grammar;
}

}  // namespace gramlearn::testing
