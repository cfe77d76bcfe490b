#pragma once

#include <map>
#include <vector>

#include "gramlearn/learn.hpp"
#include "learn/lex/cutter.hpp"

namespace gramlearn::learning {

// Gives each piece of a seed its token. A word that another can replace is of that one's kind; one
// that can only be varied starts a new kind; any other is a keyword.
class Classifier {
 public:
  Classifier(Questioner& questioner, Lexicon& lexicon)
      : questioner_(questioner), lexicon_(lexicon) {}

  // Pieces that have a token keep it. Returns whether the tokens, as the lexicon writes them, are
  // valid.
  bool classify(Pieces& pieces);

  // Demands on names that no grammar expresses.
  std::vector<Constraint> constraints;
  // An input with blanks to fill where a name must agree, if there is one.
  Text agreement;

 private:
  using Occurrences = std::map<Text, std::vector<std::size_t>>;

  void presume(Pieces& pieces, const Occurrences& words);
  void examine(Pieces& pieces, const Text& word, const std::vector<std::size_t>& places,
               Token refused);
  Token add_kind(const Pieces& pieces, const Text& seen, const std::vector<std::size_t>& places);
  Token quoted_token(std::size_t quote);
  void find_narrow_strings(Pieces& pieces);
  void find_agreements(Pieces& pieces, const Occurrences& words);
  bool find_tight_pairs(const Pieces& pieces);
  bool takes(Pieces pieces, const std::vector<std::size_t>& places, const Text& spelling);
  void note_constraint(const std::string& description, const Text& accepted, const Text& rejected);

  Questioner& questioner_;
  Lexicon& lexicon_;
  std::map<Text, Token> by_shape_;
  std::map<Text, Token> by_spelling_;  // where the shape misleads
  std::map<Token, Token> narrow_;      // by the string that allows more
  int checked_ = 0;
};

Sentence sentence_of(const Pieces& pieces);

// What kind of word a spelling seems to be: "a_a" for snake_case, "0.0" for 3.14.
Text shape_of(TextView word);

}  // namespace gramlearn::learning
