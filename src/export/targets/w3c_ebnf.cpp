// The notation of the XML specification, section 6.

#include <fmt/core.h>

#include <cstdint>
#include <vector>

#include "export/expressions.hpp"
#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {
namespace {

std::string w3c_number(char32_t code) { return fmt::format("#x{:X}", std::uint32_t{code}); }

// Strings have no escapes, so a run of double quotes goes between single ones. A backslash is a
// number, or a reader of the native format would take it for an escape.
std::vector<std::string> w3c_text(std::u32string_view text) {
  std::vector<std::string> pieces;
  bool is_open = false;
  for (const char32_t code : text) {
    const bool is_plain = is_printable_ascii(code) && code != '"' && code != '\\';
    if (!is_plain) {
      pieces.push_back(code == '"' ? R"('"')" : w3c_number(code));
    } else {
      if (!is_open) {
        pieces.emplace_back(R"("")");
      }
      pieces.back().insert(pieces.back().end() - 1, static_cast<char>(code));
    }
    is_open = is_plain;
  }
  return pieces;
}

// Letters and digits come first, where they cannot be read as the end of a number.
std::vector<std::string> w3c_class(const CharSet& chars) {
  const CharSet alnum = CharSet('0', '9') | CharSet('A', 'Z') | CharSet('a', 'z');
  std::vector<CharSet::Range> plain;
  for (const CharSet::Range& range : chars.ranges()) {
    if ((CharSet(range.low, range.high) - alnum).empty()) {
      plain.push_back(range);
    }
  }
  const CharSet spelled(plain);
  const auto itself = [](char32_t code) { return encode({&code, 1}); };
  return {'[' + write_ranges(spelled, itself) + write_ranges(chars - spelled, w3c_number) + ']'};
}

}  // namespace

std::string write_w3c_ebnf(Grammar grammar) {
  if (is_empty_string(grammar.rules[0].body)) {
    throw InputError(
        "the only sentence is the empty string, which W3C EBNF cannot write; export to abnf");
  }
  split_large_rules(grammar);
  mangle_names(grammar, {});
  const Notation notation{.define = " ::= ",
                          .wrapped_bar = " | ",  // some readers end a rule at the line break
                          .text_as_sequence = w3c_text,
                          .class_as_choice = w3c_class};
  return raw_bytes_comment(grammar, "/* ", " */\n") + write_rules(grammar, notation);
}

}  // namespace gramlearn::exporting
