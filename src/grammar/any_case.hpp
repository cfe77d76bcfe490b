#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Both cases of an ASCII letter; any other character stays alone.
inline CharSet both_cases(char32_t code) {
  const char32_t lower = code | 0x20U;
  return lower >= 'a' && lower <= 'z' ? CharSet(lower) | CharSet(lower ^ 0x20U) : CharSet(code);
}

inline bool is_letter_in_any_case(const CharSet& chars) {
  return chars.size() == 2 && chars == both_cases(chars.at(0));
}

// The text in any case, as one class for each character.
inline Expr classes_in_any_case(std::u32string_view text) {
  std::vector<Expr> letters;
  for (const char32_t code : text) {
    letters.push_back(one_of(both_cases(code)));
  }
  return sequence(std::move(letters));
}

}  // namespace gramlearn
