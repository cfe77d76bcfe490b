#pragma once

#include <string_view>

#include "readable/terms.hpp"

namespace gramlearn::readable {

// The character that a term stands for, or NUL.
inline char32_t single_character(const Terms& terms, Term term) {
  const bool single = terms.is(term, Terms::Kind::chars) && terms.chars_of(term).size() == 1;
  return single ? terms.chars_of(term).at(0) : U'\0';
}

// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
inline int bracket_step(const Terms& terms, Term term) {
  const std::size_t index = std::u32string_view(U"([{)]}").find(single_character(terms, term));
  if (index == std::u32string_view::npos) {
    return 0;
  }
  return index < 3 ? 1 : -1;
}

// Whether the brackets among the items themselves pair up.
inline bool is_balanced(const Terms& terms, TermSpan items) {
  int open = 0;
  for (const Term item : items) {
    if (open += bracket_step(terms, item); open < 0) {
      return false;
    }
  }
  return open == 0;
}

}  // namespace gramlearn::readable
