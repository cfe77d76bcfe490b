#pragma once

#include <span>

#include "learn/lex/cutter.hpp"

// In a language of commands, most signs are letters: a path or an option is one word.
namespace gramlearn::learning {

// Adds a kind for such words, if signs may stand for the names of the seeds and inside them.
void find_bare_words(Questioner& questioner, Lexicon& lexicon, std::span<const Pieces> seeds);

// Joins the pieces of each such word, and gives it that kind.
Pieces with_bare_words(Questioner& questioner, const Lexicon& lexicon, const Pieces& pieces);

}  // namespace gramlearn::learning
