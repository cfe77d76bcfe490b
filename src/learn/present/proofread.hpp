#pragma once

#include "learn/lex/reader.hpp"
#include "learn/present/emit.hpp"

// Questions about the grammar as it is written, where the learner's own sentences are always plain.
namespace gramlearn::learning {

// The characters that are taken to fare like this one when they follow a token.
CharSet kin_of(char32_t code);

// Finds the tokens that need a blank between them although longest match would not say so, and
// those that need none although it would. Also finds those that take none, and those after which a
// line goes on.
void find_contacts(Questioner& questioner, Reader& reader, Study& study, Details& details);

// Where newlines are optional: the edges that let one stand for the terminator. They belong in the
// written grammar only, since pruning finds no seed that needs them.
std::vector<Move> find_line_ends(const Lexicon& lexicon, Study& study);

// Finds the nonterminal that may stand inside each kind of string that has interpolation.
void find_interpolations(Questioner& questioner, const Lexicon& lexicon, Study& study,
                         Details& details);

}  // namespace gramlearn::learning
