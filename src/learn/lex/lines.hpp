#pragma once

#include <optional>
#include <span>

#include "learn/lex/cutter.hpp"

namespace gramlearn::learning {

// Finds out what newlines and margins mean. Returns nothing if blanks are not free after all.
std::optional<Lines> learn_lines(Questioner& questioner, std::span<const Pieces> seeds);

// Drops the newlines that the syntax does not see, and gives the others and the margins their
// tokens. The pieces still spell a valid input.
Pieces with_line_tokens(Lexicon& lexicon, const Pieces& pieces);

// Where newlines are optional, only those that the input cannot do without are tokens.
Pieces without_needless_newlines(Questioner& questioner, const Pieces& pieces);

// Where an optional newline only stands in for a sign, the syntax is learned with that. The newline
// itself would be valid nearly everywhere.
Pieces with_terminators(Questioner& questioner, Pieces pieces);

}  // namespace gramlearn::learning
