#include "readable/words.hpp"

#include <algorithm>
#include <array>

#include "grammar/any_case.hpp"

namespace gramlearn::readable {
namespace {

bool is_ascii_letter(char32_t code) { return (code | 0x20U) >= 'a' && (code | 0x20U) <= 'z'; }

std::string_view word_for_mark(char32_t code) {
  constexpr std::u32string_view marks = U"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\r\n";
  constexpr std::array<std::string_view, marks.size()> words{
      "bang",     "quote",   "hash",  "dollar", "percent", "amp",    "tick",  "paren", "close",
      "star",     "plus",    "comma", "minus",  "dot",     "slash",  "colon", "semi",  "less",
      "equal",    "greater", "query", "at",     "bracket", "escape", "close", "caret", "under",
      "backtick", "brace",   "bar",   "close",  "tilde",   "space",  "tab",   "cr",    "newline"};
  if (const std::size_t index = marks.find(code); index != std::u32string_view::npos) {
    return words.at(index);
  }
  return code >= '0' && code <= '9' ? "digit" : "char";
}

}  // namespace

bool is_keyword(const Terms& terms, Term term) {
  return terms.is(term, Terms::Kind::atom) &&
         std::ranges::count_if(terms.leaf(term).text, is_ascii_letter) >= 2;
}

std::string word_for(std::u32string_view text) {
  constexpr std::size_t max_letters = 14;
  std::string word;
  for (const char32_t code : text) {
    if (is_ascii_letter(code) && word.size() < max_letters) {
      word += static_cast<char>(code | 0x20U);
    }
  }
  if (!word.empty()) {
    return word;
  }
  word = word_for_mark(text.front());
  if (text.size() > 1) {
    word += text[0] == text[1] ? "s" : "_" + std::string(word_for_mark(text[1]));
  }
  return word;
}

std::string word_for(const CharSet& chars) {
  const CharSet digits('0', '9');
  const CharSet lower('a', 'z');
  const CharSet letters = lower | CharSet('A', 'Z');
  const auto within = [&](const CharSet& other) { return (chars - other).empty(); };
  if (chars.size() == 1 || is_letter_in_any_case(chars)) {
    return word_for(std::u32string{chars.at(0)});
  }
  if (within(digits)) {
    return "digit";
  }
  if (within(CharSet('\t', '\r') | CharSet(' '))) {
    return "space";
  }
  if (chars.contains('0') && within(digits | CharSet('a', 'f') | CharSet('A', 'F'))) {
    return "hex";
  }
  if (within(letters | CharSet('_'))) {
    return "letter";
  }
  if (within(letters | digits | CharSet('_'))) {
    return "alnum";
  }
  return within(CharSet({{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}})) ? "mark" : "char";
}

}  // namespace gramlearn::readable
