#pragma once

#include <cstddef>
#include <vector>

#include "learn/network/sentence.hpp"

namespace gramlearn::learning {

// What is expected of tokens. These are hints: the oracle confirms whatever comes of them.
class TokenClasses {
 public:
  explicit TokenClasses(std::size_t tokens = 0) { grow(tokens); }

  void grow(std::size_t tokens);
  [[nodiscard]] std::size_t size() const { return leaders_.size(); }

  // Tokens of one class are likely to fit in the same places.
  void join_class(Token token, Token leader) { leaders_[token] = leader; }
  [[nodiscard]] Token leader(Token token) const { return leaders_[token]; }
  [[nodiscard]] Sentence members(Token token) const;
  [[nodiscard]] Sentence canonical(Span text) const;

  // `kind` is positive for an opening bracket and its negation for the closing one.
  void set_bracket(Token token, int kind) { brackets_[token] = kind; }
  [[nodiscard]] int bracket(Token token) const { return brackets_[token]; }
  [[nodiscard]] bool opens(Span text) const { return !text.empty() && brackets_[text.back()] > 0; }
  // No phrase ends between two such tokens: they are the letters of one word.
  void set_cohesive(Token token) { cohesive_ += token; }
  // Declares that brackets always nest, so that states with other open brackets always differ.
  void set_nesting(bool nesting) { nesting_ = nesting; }
  [[nodiscard]] bool balanced(Span text) const;
  // The brackets that are open after the text; empty unless brackets always nest.
  [[nodiscard]] Sentence open_brackets(Span text) const;
  // For each position of the text, whether it has some of a bracket's interior on both sides.
  [[nodiscard]] std::vector<bool> enclosed_positions(Span before, Span text) const;
  // Each length at which a prefix of the text is balanced, up to the first unmatched closer.
  [[nodiscard]] std::vector<std::size_t> balanced_ends(Span text) const;

 private:
  Sentence leaders_;
  std::vector<int> brackets_;
  Sentence cohesive_;
  bool nesting_ = false;
};

}  // namespace gramlearn::learning
