#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gramlearn/char_set.hpp"
#include "gramlearn/grammar.hpp"

// The passes that exports share. Each keeps the language. All but the first two expect a tidy
// grammar, and keep what the passes before them have achieved.
namespace gramlearn::exporting {

// Drops the sentences with other characters. Throws InputError if no sentence is left.
void restrict_alphabet(Grammar& grammar, const CharSet& alphabet);

// Simplifies every expression, and removes rules that are unproductive, unreachable or derive only
// the empty string. The start stays. Throws InputError if the grammar has no sentence.
void tidy(Grammar& grammar);

// Afterwards the body of no loop matches the empty string.
void remove_nullable_loops(Grammar& grammar);

// Afterwards no rule derives a form that begins with itself: not directly, not through other rules
// and not behind nullable ones. Throws InputError if the result would be beyond use in size.
void remove_left_recursion(Grammar& grammar);

// Whether some rule derives just itself, so that a sentence has endlessly many derivations.
bool has_cycle(const Grammar& grammar);

// Rewrites A ::= x (op A)* as A ::= x (op x)*, which has one derivation in place of exponentially
// many. Left recursion leaves that shape behind wherever a rule has an infix operator.
void flatten_operators(Grammar& grammar);

// Writes out small rules at the front of alternatives where they hide a shared recursive prefix.
void expose_hidden_prefixes(Grammar& grammar);

// Afterwards no two alternatives of a choice begin with the same item or character.
void left_factor(Grammar& grammar);

// Moves parts of large or deep rules into helpers. Consumers recurse on nesting, and generate a
// function for each rule, whose size Java limits.
void split_large_rules(Grammar& grammar);

// Afterwards each character class is the whole body of a rule, and occurs once.
void name_classes(Grammar& grammar);

// Spells each character beyond ASCII as the raw bytes of its UTF-8.
void spell_as_bytes(Grammar& grammar);

// Afterwards each rule is a choice of sequences of text and references, and may have empty
// alternatives. Classes are written out member by member.
void expand_operators(Grammar& grammar);

struct NameStyle {
  char separator = '_';
  bool upper_case = false;
  std::string_view reserved;  // lower-case names, separated by spaces
};

// Gives each rule a unique name of ASCII letters in one case, digits and single inner separators.
// It starts with a letter.
void mangle_names(Grammar& grammar, const NameStyle& style);

}  // namespace gramlearn::exporting
