#pragma once

#include <map>
#include <memory>
#include <vector>

#include "learn/core/study.hpp"
#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

// The spellings of one kind of word: the same learner, one level down.
class Spelling final : private Informant {
 public:
  // Each of `patterns` is a valid input with a blank to fill for the word.
  Spelling(Questioner& questioner, const Lexicon& lexicon, Token token, std::vector<Text> patterns,
           std::uint64_t seed);

  void learn();
  [[nodiscard]] bool spells(TextView text) const { return study_.explains(tokens_of(text)); }
  // Returns whether the spelling is refused in the word's own places too, and mends that.
  bool refute(TextView text);
  // Counts a spelling that `fits` refuses against its least usual part.
  void blame(TextView text, const std::function<bool(const Text&)>& fits);
  [[nodiscard]] Text draw(Random& random) const;
  [[nodiscard]] const Network& network() const { return study_.network; }

 private:
  std::vector<bool> valid(std::span<const Sentence> sentences) override;
  // A parser that evaluates a huge number may hang, and there are many such numbers.
  [[nodiscard]] std::uint64_t hangs() const {
    return questioner_.oracle().timeouts().size() - earlier_timeouts_;
  }
  [[nodiscard]] std::uint64_t cost() const override {
    return questioner_.queries() + 10'000 * hangs();
  }
  [[nodiscard]] Sentence tokens_of(TextView text) const;
  [[nodiscard]] bool may_be_own(TextView text) const;
  bool fits(TextView text, std::size_t first_pattern = 0);
  bool is_one_token(TextView text);
  void offer(TextView text);

  Questioner& questioner_;
  std::uint64_t earlier_timeouts_ = questioner_.oracle().timeouts().size();
  const Lexicon& lexicon_;
  Token token_;
  std::vector<Text> patterns_;
  std::set<Text> shapes_;  // those of the seeds are one token, whatever else they could be
  Lexicon characters_ = Lexicon::of_characters();
  Study study_;
};

using Spellings = std::map<Token, std::unique_ptr<Spelling>>;

// Adds the spellings of each kind of word that has none yet, and that the hypothesis uses.
void learn_spellings(Questioner& questioner, const Lexicon& lexicon, Study& study,
                     Spellings& spellings);

}  // namespace gramlearn::learning
