#pragma once

#include <cstdint>

#include "gramlearn/alphabet.hpp"
#include "gramlearn/compare.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

enum class WitnessWanted : std::uint8_t {
  shortest,
  short_one,  // a short witness ends the search even if a shorter one may exist
};

// Throws InputError for options out of range.
void check_compare_options(const CompareOptions& options);

// Compares nonterminal `root` of two grammars over the letters of `alphabet`. The text of the
// witness is a word of letters.
Comparison find_difference(const Grammar& first, const Grammar& second, RuleId root,
                           const Alphabet& alphabet, const CompareOptions& options,
                           WitnessWanted wanted);

}  // namespace gramlearn
