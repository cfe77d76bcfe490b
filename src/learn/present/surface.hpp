#pragma once

#include "learn/lex/reader.hpp"
#include "learn/present/scanner.hpp"

namespace gramlearn::learning {

// Mends faults in how the grammar writes a valid sentence: its spellings, blanks and comments. It
// only ever takes away, and never what a seed shows.
class Surface {
 public:
  Surface(Questioner& questioner, Reader& reader, Study& study, Details& details);

  // The oracle refuses the text, and accepts its sentence as questions write it.
  void mend(const Scanned& text, Scanner& scanner);
  // Gives a narrower kind of word to the places that have often refused a spelling. The seeds'
  // tokens are out of date afterwards.
  void narrow_kinds();

 private:
  // Whether the fault has shown that often.
  bool is_frequent(std::uint64_t fault, int sightings);
  Text least_refused(const Context& place, const Text& part, Scanner& scanner);
  bool keep_apart(Token left, char32_t next);
  void mend_gap(const Context& place, const Text& gap, Token left, Scanner& scanner);
  void mend_spelling(const Context& place, const Text& spelling, Token token, bool alone,
                     Scanner& scanner);
  void mend_quote(Quote& quote, TextView body);

  Questioner& questioner_;
  Lexicon& lexicon_;
  Study& study_;
  Details& details_;
  const CharSet& shown_;
  std::set<std::tuple<Token, CharSet, bool>> contacts_;  // in seeds: with whether they touch
  std::map<Token, std::vector<Text>> misplaced_;         // spellings that only some places refuse
};

}  // namespace gramlearn::learning
