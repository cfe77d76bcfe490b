#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn::exporting {

// How a member of the EBNF family writes rules. Each piece that the functions return is an atom.
struct Notation {
  struct Marks {
    std::string_view before;
    std::string_view after;
  };

  std::string_view define;
  std::string_view bar = " | ";
  std::string_view wrapped_bar = "\n    | ";  // between the alternatives of a long rule
  std::string_view end = "\n";
  std::string_view empty_string;
  Marks optional{"", "?"};
  Marks star{"", "*"};
  Marks plus{"", "+"};
  std::function<std::vector<std::string>(std::u32string_view)> text_as_sequence;
  std::function<std::vector<std::string>(const CharSet&)> class_as_choice;
};

// Requires a tidy grammar with mangled names.
std::string write_rules(const Grammar& grammar, const Notation& notation);

// The inside of a bracketed class, as in 0-9_a-z.
std::string write_ranges(const CharSet& chars, const std::function<std::string(char32_t)>& spell);

// Cuts `text` into the longest runs on which `is_plain` is constant, and spells each run.
std::vector<std::string> spell_runs(
    std::u32string_view text, const std::function<bool(char32_t)>& is_plain,
    const std::function<std::string(std::u32string_view, bool plain)>& spell);

constexpr bool is_printable_ascii(char32_t code) { return code >= ' ' && code <= '~'; }
constexpr bool is_ascii_letter(char32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}
constexpr bool is_ascii_alnum(char32_t code) {
  return is_ascii_letter(code) || (code >= '0' && code <= '9');
}

// The character itself if it is printable ASCII and not `special`. Otherwise \n, \r, \t, \\, \xNN,
// \uNNNN or \UNNNNNNNN, as in Python and C.
std::string python_escape(char32_t code, std::u32string_view special);
// The same for a whole text, in double quotes.
std::string python_string(std::u32string_view text);

// Every character that the grammar mentions.
CharSet alphabet_of(const Grammar& grammar);

// A comment line that explains raw bytes, or nothing if the grammar has none.
std::string raw_bytes_comment(const Grammar& grammar, std::string_view before,
                              std::string_view after);

}  // namespace gramlearn::exporting
