#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "compare/lengths.hpp"
#include "compare/word_sets.hpp"
#include "gramlearn/bnf.hpp"

namespace gramlearn {

// All the sentences of a trimmed grammar, length by length.
class Sentences {
 public:
  Sentences(const Bnf& bnf, WordSets& sets);

  // Requires that every shorter length has been found. After OutOfWork it may be asked again.
  WordSets::Set of_length(std::size_t length);

 private:
  void order_nonterminals();
  [[nodiscard]] WordSets::Set words(Symbol symbol, std::size_t length) const;
  WordSets::Set split_words(Symbol head, std::size_t length);
  void extend(std::span<const Symbol> group, std::size_t length);

  Bnf bnf_;  // no body is longer than two
  Lengths lengths_;
  WordSets& sets_;
  std::vector<std::vector<ProductionId>> by_head_;
  std::vector<WordSets::Set> terminals_;
  std::vector<std::vector<Symbol>> includes_;  // per nonterminal: the symbols it derives alone
  std::vector<Symbol> order_;
  std::vector<std::vector<WordSets::Set>> words_;  // per nonterminal and length
};

}  // namespace gramlearn
