#pragma once

#include <map>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "learn/lexicon/lexicon.hpp"
#include "learn/network/network.hpp"

namespace gramlearn::learning {

// An existing grammar as a network over characters, so that the learner can add to it.
// Rule n is nonterminal n.
class Stock {
 public:
  // Fills `network`, which must be new.
  Stock(Grammar grammar, Lexicon& alphabet, Network& network);

  // The grammar of the network as it is now. Rules that have not changed keep their text.
  [[nodiscard]] Grammar grammar(const Network& network, const Lexicon& alphabet) const;

 private:
  [[nodiscard]] bool unchanged(const Network& network, NonterminalId id) const;

  Grammar original_;
  Network planted_;
  std::vector<bool> nullable_;
  // Tokens only sample the characters outside ASCII, so the exact sets are kept, by target state.
  std::map<StateId, CharSet> exact_;
};

}  // namespace gramlearn::learning
