#pragma once

#include <map>
#include <set>

#include "learn/lexicon/lexicon.hpp"
#include "learn/network/network.hpp"

namespace gramlearn::learning {

using TokenPairs = std::set<std::pair<Token, Token>>;

// An automaton over characters, with the alphabet that its tokens belong to.
struct SpellingModel {
  Network network;
  Lexicon alphabet;
};

// What is known about writing two tokens with nothing between them.
struct Contacts {
  TokenPairs seen;  // in the seeds
  std::set<std::pair<NonterminalId, Token>>
      seen_after_calls;          // the callee, and the token touching it
  TokenPairs tolerated;          // by the oracle, against the rule of the longest match
  TokenPairs refuted;            // by the oracle
  std::set<Token> never_spaced;  // no blank may follow these
};

// Everything that the grammar is made from. It holds no reference, so it can be kept as a snapshot.
struct Model {
  Network syntax;
  Lexicon lexicon;
  std::map<Token, SpellingModel> spellings;  // an open token without one keeps the seeds' spellings
  Contacts contacts;
};

}  // namespace gramlearn::learning
