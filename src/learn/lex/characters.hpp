#pragma once

#include <algorithm>
#include <span>

#include "gramlearn/char_set.hpp"
#include "learn/ask/questioner.hpp"
#include "learn/model/sentence.hpp"

namespace gramlearn::learning {

inline bool is_lower(char32_t code) { return code >= 'a' && code <= 'z'; }
inline bool is_upper(char32_t code) { return code >= 'A' && code <= 'Z'; }
inline bool is_letter(char32_t code) { return is_lower(code) || is_upper(code); }
inline bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
inline bool is_ascii(char32_t code) { return code < 0x80; }
inline bool is_blank(char32_t code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
inline bool is_alnum(char32_t code) { return is_letter(code) || is_digit(code); }
inline bool is_word(char32_t code) { return is_alnum(code) || code == '_' || !is_ascii(code); }
inline bool is_sign(char32_t code) { return code > ' ' && code < 0x7F && !is_word(code); }
inline bool is_plain_word(TextView text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word);
}

inline constexpr TextView signs = U"!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~";
inline constexpr TextView openers = U"([{";
inline constexpr TextView closers = U")]}";

inline constexpr TextView line_joiner = U"\\\n";

// Text that no syntax accepts, and that a string or a comment does.
inline constexpr TextView junk = U",),;),";
// The same for text whose brackets must match, as in a regular expression.
inline constexpr TextView mild_junk = U",;;=,";
// The sign that a newline is tried as a stand-in for.
inline constexpr TextView terminator = U";";

// The closer that a reader would expect for an opener: reversed, with its brackets turned.
inline Text mirrored(TextView text) {
  constexpr TextView pairs = U"()[]{}<>";
  Text mirror(text.rbegin(), text.rend());
  for (char32_t& code : mirror) {
    if (has(pairs, code)) code = pairs[pairs.find(code) ^ 1U];
  }
  return mirror;
}

inline Text with_case_flipped(TextView text) {
  Text result(text);
  for (char32_t& code : result) code = is_letter(code) ? code ^ 0x20U : code;
  return result;
}

inline Text lowered(TextView text) {
  Text result(text);
  for (char32_t& code : result) code = is_upper(code) ? code ^ 0x20U : code;
  return result;
}

// The text with its last letter or digit changed to a neighbour.
inline Text mutated(TextView text) {
  Text result(text);
  const auto last = std::find_if(result.rbegin(), result.rend(), is_alnum);
  if (last != result.rend()) *last += is_alnum(*last + 1) ? 1 : -1;
  return result;
}

// "a" to "z", then "aa" and so on.
inline Text letters_for(std::size_t number) {
  const Text last{static_cast<char32_t>('a' + number % 26)};
  return number < 26 ? last : letters_for(number / 26 - 1) + last;
}

// Characters that are asked about through one of them: each of ASCII, and ranges beyond it.
struct Atom {
  char32_t sample;
  CharSet chars;
};
const std::vector<Atom>& atoms();

}  // namespace gramlearn::learning
