#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/exact.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"
#include "support/random_targets.hpp"
#include "support/small_grammars.hpp"
#include "support/small_targets.hpp"

namespace gramlearn::support {

inline Grammar target_named(const std::string& name) {
  return read_ebnf(std::ranges::find(targets, name, &Target::name)->text);
}

// Enough for small grammars, and quick under the sanitizers.
inline const CompareOptions light_checks{.max_length = 12,
                                         .max_work = 200'000,
                                         .samples_per_alternative = 2,
                                         .samples = 30,
                                         .sample_length = 30,
                                         .max_sample_seconds = 0};

inline ExactlyLearned learn_from(const Grammar& target, const ExactOptions& options) {
  return learn_exactly(*grammar_teacher(target, light_checks), options);
}

inline void expect_learned(const ExactlyLearned& learned, const Grammar& target,
                           std::size_t length) {
  EXPECT_EQ(learned.stats.stop, StopReason::finished) << learned.explanation;
  EXPECT_TRUE(small::language(learned.grammar, length) == small::language(target, length))
      << write_ebnf(target) << "was learned as\n"
      << write_ebnf(learned.grammar);
}

// Every alternative is a letter and at most two nonterminals, apart from a wrapper for the empty
// word.
inline void expect_two_standard_form(const Grammar& grammar) {
  const Bnf bnf = to_bnf(grammar);
  const bool wrapped = std::ranges::count(bnf.productions, Production{start_symbol, {}}) > 0;
  for (const auto& [head, body] : bnf.productions) {
    if (wrapped && head == start_symbol) {
      EXPECT_LE(body.size(), 1U);
      continue;
    }
    ASSERT_TRUE(!body.empty() && body.size() <= 3) << write_ebnf(grammar);
    EXPECT_TRUE(is_terminal(body[0]) && std::none_of(body.begin() + 1, body.end(), is_terminal))
        << write_ebnf(grammar);
  }
}

}  // namespace gramlearn::support
