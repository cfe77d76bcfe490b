#pragma once

#include <algorithm>
#include <optional>

#include "learn/asking/questioner.hpp"

namespace gramlearn::learning {

inline bool is_lower(char32_t code) { return code >= 'a' && code <= 'z'; }
inline bool is_upper(char32_t code) { return code >= 'A' && code <= 'Z'; }
inline bool is_letter(char32_t code) { return is_lower(code) || is_upper(code); }
inline bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
inline bool is_ascii(char32_t code) { return code < 0x80; }
inline bool is_blank(char32_t code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
inline bool is_word(char32_t code) {
  return is_letter(code) || is_digit(code) || code == '_' || !is_ascii(code);
}
inline bool is_punctuation(char32_t code) { return code > ' ' && code < 0x7F && !is_word(code); }
inline bool among(char32_t code, TextView codes) { return codes.find(code) != TextView::npos; }

// What may stand inside a word where no layout shows that it does.
inline constexpr TextView word_connectors = U"-.:";
inline constexpr int angle_kind = 4;

// Positive for an opening bracket, its negation for the closing one, and otherwise zero.
inline int bracket_kind(char32_t code) {
  const std::size_t at = TextView(U"()[]{}").find(code);
  return at == TextView::npos ? 0 : static_cast<int>(at / 2 + 1) * (at % 2 == 0 ? 1 : -1);
}

inline char32_t other_case(char32_t code) { return is_letter(code) ? code ^ 0x20U : code; }

inline Text lowered(TextView text) {
  Text result(text);
  for (char32_t& code : result) code = is_upper(code) ? other_case(code) : code;
  return result;
}

template <class... Parts>
Text concat(const Parts&... parts) {
  Text joined;
  ((joined += parts), ...);
  return joined;
}

inline Text spliced(TextView text, std::size_t begin, std::size_t end, TextView replacement) {
  return concat(text.substr(0, begin), replacement, text.substr(end));
}

// A place in a valid input.
struct Slot {
  Text before;
  Text after;
  std::optional<Text> between;  // for two places that must hold the same

  [[nodiscard]] Text around(TextView filling) const {
    return between ? concat(before, filling, *between, filling, after)
                   : concat(before, filling, after);
  }
};

}  // namespace gramlearn::learning
