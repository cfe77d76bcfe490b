#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "gramlearn/learn.hpp"
#include "learn/lexicon/lexicon.hpp"
#include "learn/lexicon/open_tokens.hpp"

namespace gramlearn::learning {

// Turns seeds into sentences of tokens, and so decides what the tokens are. With free layout they
// are words, numbers, strings and operators. Otherwise they are characters, strings and keywords,
// and words stay whole only if some names must agree.
class Tokenizer {
 public:
  // The seeds are valid, the shortest come first, and they outlive the tokenizer.
  Tokenizer(std::span<const Text> seeds, Layout layout, Questioner& questioner);

  [[nodiscard]] std::size_t size() const { return seeds_.size(); }
  // The seed's sentence if each name is just a name.
  Sentence presumed(std::size_t seed);
  // A sentence that the oracle accepts: names that cannot vary become keywords, or names that must
  // agree. None if the seed does not survive a change of layout.
  const std::optional<Sentence>& confirmed(std::size_t seed);
  // The confirmed sentences of those seeds that show something that shorter ones do not.
  std::vector<Sentence> informative_sentences();
  // The share of those seeds that have a sentence.
  [[nodiscard]] double success() const;

  Lexicon lexicon;
  std::set<std::pair<Token, Token>> touching;  // pairs that a seed writes with nothing between
  std::set<Token> spaced_after;
  std::vector<Constraint> constraints;

 private:
  bool names_must_agree();
  void find_rigid_words();
  void find_case_folding();
  Sentence fixed_tokens(const ScannedSeed& seed, const Lexeme& lexeme);
  std::optional<Token> open_token(const ScannedSeed& seed, const Lexeme& lexeme) const;
  Token agreeing_token(Token name);
  std::optional<std::vector<Sentence>> settle_names(const ScannedSeed& seed);
  void link_names(const ScannedSeed& seed, const std::vector<std::size_t>& fixed,
                  std::vector<Sentence>& parts);
  void mark_angle_brackets(const ScannedSeed& seed, std::vector<Sentence>& parts);
  Sentence record(const ScannedSeed& seed, std::vector<Sentence> parts);

  Questioner& questioner_;
  std::vector<ScannedSeed> seeds_;
  std::map<Text, Token> members_;
  std::set<Text> rigid_words_;
  std::map<Token, Token> agreeing_;
  std::map<std::size_t, std::optional<Sentence>> confirmed_;
  std::optional<std::pair<Token, Token>> angle_brackets_;
  std::map<Sentence, bool> angles_enclose_;  // by the tokens around the pair
  bool any_case_ = false;
};

}  // namespace gramlearn::learning
