#include "papers/rule_reach.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::exact {

LetterMask letter_mask(std::u32string_view word, const Alphabet& alphabet) {
  const std::u32string& letters = alphabet.letters();
  LetterMask mask = 0;
  for (const char32_t letter : word) {
    const auto index = std::ranges::lower_bound(letters, letter) - letters.begin();
    mask |= LetterMask{1} << static_cast<unsigned>(index % 64);
  }
  return mask;
}

RuleReach::RuleReach(const PlainGrammar& grammar, const std::vector<bool>& nullable,
                     const Alphabet& alphabet)
    : nullable_(nullable), alphabet_(alphabet), first_(nullable.size()) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto rule = grammar.rules.rbegin(); rule != grammar.rules.rend(); ++rule) {
      const LetterMask grown = first_[rule->left] | first_letters(rule->right);
      changed = std::exchange(first_[rule->left], grown) != grown || changed;
    }
  }
}

LetterMask RuleReach::first_letters(std::u32string_view form) const {
  LetterMask mask = 0;
  for (const char32_t symbol : form) {
    if (!is_nonterminal(symbol)) {
      return mask | letter_mask({&symbol, 1}, alphabet_);
    }
    mask |= first_[nonterminal_of(symbol)];
    if (!nullable_[nonterminal_of(symbol)]) {
      break;
    }
  }
  return mask;
}

std::vector<LetterMask> RuleReach::demands(const PlainRule& rule) const {
  std::vector<LetterMask> masks{first_letters(rule.right)};
  for (const char32_t symbol : rule.right) {
    if (!is_nonterminal(symbol) || !nullable_[nonterminal_of(symbol)]) {
      masks.push_back(first_letters({&symbol, 1}));
    }
  }
  return masks;
}

}  // namespace gramlearn::exact
