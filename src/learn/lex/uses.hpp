#pragma once

#include <vector>

#include "learn/core/study.hpp"
#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

// A short valid sentence through an edge that reads a token.
struct Use {
  Move move;
  Sentence sentence;
  std::size_t at;
  std::size_t rivals;  // how many other tokens could stand there
};

// At most `count`, spread from the one with the fewest rivals to the one with the most.
std::vector<Use> uses_of(Study& study, Token token, std::size_t count);

}  // namespace gramlearn::learning
