#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

// Names take letters of any script, but no typographic spaces, quotes or symbols.
constexpr bool is_name_character(char32_t code) {
  if (code < 0x80) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') ||
           (code >= '0' && code <= '9') || code == '_' || code == '-';
  }
  return code >= 0xC0 && (code < 0x2000 || code > 0x303F) && !is_raw_byte(code) && code != 0xFEFF;
}

std::string native_name(std::string_view name);

// Whether, in a file with declarations, this names a token: it has no lower-case letter. Case is
// known only for ASCII, so a name in another script also needs one of A to Z.
bool is_token_name(std::string_view name);

// The names of the rules, respelled where they are not valid in the native format, not unique, or
// in a token grammar of the wrong case.
std::vector<std::string> native_names(const Grammar& grammar);

}  // namespace gramlearn
