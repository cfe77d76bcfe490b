#pragma once

#include <memory>
#include <optional>
#include <span>

#include "learn/lex/words.hpp"

namespace gramlearn::learning {

// Turns valid inputs into tokens, and learns the lexicon as it goes. Where blanks are free, tokens
// are words, signs and strings. Elsewhere they are characters, keywords, and the names that must
// agree or differ.
class Reader {
 public:
  // Chooses between the two from the seeds, which are valid and shortest first.
  Reader(Questioner& questioner, std::span<const Text> inputs);

  // Nothing if no tokens were found that the oracle accepts as the lexicon writes them.
  std::optional<Pieces> read(const Text& input);

  [[nodiscard]] const std::vector<Constraint>& constraints() const {
    return classifier_->constraints;
  }

  Lexicon lexicon;
  CharSet shown;              // the characters of the first inputs
  std::vector<Pieces> seeds;  // those that could be read

 private:
  void start_over(Lexicon fresh);
  Text without_heading(Text input);
  bool try_free_layout(std::span<const Text> inputs);
  void find_preamble(std::span<const Text> inputs);
  bool words_are_tokens(std::span<const Pieces> inputs);
  void find_snug_brackets();
  void find_blanks();
  void find_bound_names(std::span<const Text> inputs);
  Pieces cut_words(const Text& input) const;
  std::optional<Pieces> read_characters(const Text& input);
  void find_keywords(Pieces& pieces);

  Questioner& questioner_;
  std::unique_ptr<Cutter> cutter_;
  std::unique_ptr<Classifier> classifier_;
  bool has_bound_names_ = false;
  std::set<Text> varied_;  // without free layout: words that are not keywords
};

}  // namespace gramlearn::learning
