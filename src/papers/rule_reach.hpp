#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gramlearn/alphabet.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// A set of letters, in which those of a large alphabet share bits.
using LetterMask = std::uint64_t;

LetterMask letter_mask(std::u32string_view word, const Alphabet& alphabet);

// A quick test that rules out most of the words in whose derivations a rule cannot occur.
class RuleReach {
 public:
  RuleReach(const PlainGrammar& grammar, const std::vector<bool>& nullable,
            const Alphabet& alphabet);

  // A word that uses the rule for a non-empty part has a letter in each of these sets.
  [[nodiscard]] std::vector<LetterMask> demands(const PlainRule& rule) const;

 private:
  [[nodiscard]] LetterMask first_letters(std::u32string_view form) const;

  const std::vector<bool>& nullable_;
  const Alphabet& alphabet_;
  std::vector<LetterMask> first_;  // per nonterminal
};

}  // namespace gramlearn::exact
