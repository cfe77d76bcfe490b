#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

// Translates between the leaves of a given grammar and the learner's tokens.
class Terminals {
 public:
  virtual ~Terminals() = default;

  [[nodiscard]] virtual const Lexicon& lexicon() const = 0;
  // As LeafLabels. A leaf that matches nothing has no labels.
  [[nodiscard]] virtual std::vector<Label> labels_of(const Expr& leaf) const = 0;
  // What reads any of the tokens, in `draft`.
  [[nodiscard]] virtual Expr expr_of(const Sentence& tokens) const = 0;

  std::vector<Sentence> seeds;
  Sentence scoped;
  Grammar draft;  // the given grammar, with the spellings and comments that the seeds add
};

// For a grammar without a Lexis and without any-case literals.
std::unique_ptr<Terminals> character_terminals(const Grammar& grammar, std::span<const Text> seeds,
                                               Questioner& questioner);

// For a token grammar. Nothing if the seeds do not fall into tokens in the way that it declares.
std::unique_ptr<Terminals> token_terminals(const Grammar& grammar, std::span<const Text> seeds,
                                           Questioner& questioner, std::uint64_t random_seed);

}  // namespace gramlearn::learning
