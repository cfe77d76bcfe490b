#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "learn/lexicon/lexicon.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// How an open token is spelled: an automaton over characters, learned in the token's slot.
class Spelling {
 public:
  Spelling(const TokenType& type, bool free_layout, Questioner& questioner, std::uint64_t seed);

  // Generalises from the seeds' spellings and from common notations, as far as the oracle confirms.
  // Calls `on_settled` whenever settled() has grown.
  void learn(const std::function<void()>& on_settled);
  // Mends the automaton if the spelling is not valid in the slot. Returns whether it was invalid.
  bool refute(const Text& spelling);
  Text sample(Random& random);

  // The automaton as it was last tested; none before that.
  [[nodiscard]] const std::optional<Network>& settled() const { return settled_; }
  [[nodiscard]] const Lexicon& alphabet() const { return alphabet_; }

 private:
  void test_usual_exceptions();
  void add(const Text& spelling, bool known_valid);
  std::vector<bool> judge(std::span<const Sentence> sentences);
  [[nodiscard]] bool well_formed(const Text& text) const;
  bool holds_together(const Text& text);
  Sentence characters(const Text& text);

  TokenType type_;
  bool free_layout_;
  bool numeric_names_ = false;  // otherwise a digit in front makes a number, wherever one fits
  Questioner& questioner_;
  Lexicon alphabet_ = Lexicon::of_characters();
  Study study_;
  std::optional<Network> settled_;
};

}  // namespace gramlearn::learning
