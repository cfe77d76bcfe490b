#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "learn/lexicon/lexicon.hpp"

namespace gramlearn::learning {

struct Quote {
  TextView open;
  TextView close;
  bool needs_free_layout;
};

// Conventions to try, the longest first.
inline constexpr std::array<Quote, 7> quote_guesses{{{U"\"\"\"", U"\"\"\"", true},
                                                     {U"'''", U"'''", true},
                                                     {U"[[", U"]]", true},
                                                     {U"\"", U"\"", false},
                                                     {U"'", U"'", false},
                                                     {U"`", U"`", true},
                                                     {U"/", U"/", true}}};

// A stretch of a seed that is one token, or a piece of one.
struct Lexeme {
  TokenKind kind = TokenKind::literal;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t prefix = 0;  // the length of an opening quote or a sigil
  std::size_t suffix = 0;

  [[nodiscard]] TextView in(TextView seed) const { return seed.substr(begin, end - begin); }
};

// Cuts seeds into lexemes. Each quote and each joint inside a token is a guess that the oracle
// confirms; a situation that has been settled is not asked about again.
class Scanner {
 public:
  Scanner(const Layout& layout, Questioner& questioner)
      : layout_(layout), questioner_(questioner) {}

  // Words, strings, runs of blanks that are not layout, and single other characters.
  std::vector<Lexeme> pieces(const Text& seed);
  // Finds the joints between pieces that a space would break.
  std::vector<bool> find_joints(const Text& seed, const std::vector<Lexeme>& pieces);
  // Joins the pieces at those joints, and wherever any seed showed an operator.
  [[nodiscard]] std::vector<Lexeme> glued(const Text& seed, const std::vector<Lexeme>& pieces,
                                          const std::vector<bool>& joints) const;

 private:
  struct Tally {
    int confirmed = 0;
    int refuted = 0;
  };

  [[nodiscard]] std::size_t layout_end(TextView seed, std::size_t at) const;
  [[nodiscard]] Lexeme plain_piece(TextView seed, std::size_t at) const;
  std::optional<Lexeme> quoted(const Text& seed, std::size_t at, const std::vector<Lexeme>& before);
  bool confirms_string(const Text& seed, const Lexeme& string);

  const Layout& layout_;
  Questioner& questioner_;
  std::map<Text, Tally> quotes_;
  std::map<Text, Tally> joints_;  // confirmed: a space breaks it
};

}  // namespace gramlearn::learning
