#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "learn/core/scope.hpp"
#include "learn/lex/spelling.hpp"

namespace gramlearn::learning {

// What is known about tokens beyond the lexicon. Each part may still be empty.
struct Details {
  Spellings spellings;
  std::map<std::size_t, NonterminalId> interpolated;  // by quote
  std::map<Token, CharSet> apart;
  std::map<Token, CharSet> touch;
  std::map<Token, CharSet> glue;
  std::map<std::pair<Token, CharSet>, int> contacts_asked;  // how often
  bool contacts_known = false;
  std::vector<TokenScope> scopes;
};

struct Emitted {
  Grammar grammar;               // one anonymous rule for each state, for make_readable
  std::map<Token, Expr> tokens;  // those that the syntax uses
};

Emitted emit(const Network& network, const Lexicon& lexicon, const Details& details);

}  // namespace gramlearn::learning
