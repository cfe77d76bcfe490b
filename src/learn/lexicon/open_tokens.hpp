#pragma once

#include <map>
#include <span>
#include <vector>

#include "learn/lexicon/lexicon.hpp"
#include "learn/lexicon/scanner.hpp"

namespace gramlearn::learning {

struct ScannedSeed {
  TextView text;
  std::vector<Lexeme> lexemes;
};

// Adds a token for each kind of name, number and string whose spelling the oracle lets vary, and
// returns that token for each spelling that belongs to one. Words left out are keywords.
std::map<Text, Token> find_open_tokens(std::span<const ScannedSeed> seeds, Lexicon& lexicon,
                                       Questioner& questioner);

}  // namespace gramlearn::learning
