#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "learn/ask/sift.hpp"
#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

// A token of a seed, before it is known what kind of token it is.
struct Piece {
  // A fixed piece is a string whose place demands its very text.
  enum class Kind : std::uint8_t { plain, newline, quoted, fixed, comment };

  Kind kind = Kind::plain;
  Text gap;  // the blanks before it
  Text text;
  std::size_t quote = 0;
  Token token = none;
};
using Pieces = std::vector<Piece>;

Text text_of(const Pieces& pieces);

// Sifts new texts for the pieces at `places`.
template <class Change>
std::vector<bool> sift_pieces(Questioner& questioner, const Pieces& pieces,
                              const std::vector<std::size_t>& places, const Change& change) {
  return sift(places.size(), [&](const std::vector<bool>& made) {
    Pieces changed = pieces;
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (made[at]) changed[places[at]].text = change(pieces[places[at]]);
    }
    return questioner.accepts(text_of(changed));
  });
}

// Cuts seeds into pieces, where blanks are free. The pieces always spell a valid input, but without
// its comments and with plain contents in its strings. What one seed shows is presumed of the next.
class Cutter {
 public:
  Cutter(Questioner& questioner, Lexicon& lexicon) : questioner_(questioner), lexicon_(lexicon) {}

  // Free text that is neither a string nor a comment is left out, or else nothing is returned.
  std::optional<Pieces> cut(const Text& seed);

  // Until this is called, what has a closer is taken for a string: one seed is too little to tell.
  void settle_comments();

 private:
  std::optional<Pieces> scan(const Text& seed, std::vector<std::size_t>& starts);
  std::size_t end_of_piece(const Text& seed, std::size_t at, const Pieces& earlier, Piece& piece);
  std::size_t quote_at(const Text& seed, std::size_t at, const Pieces& earlier);
  void search_prefix(const Text& seed, std::size_t at);
  void search_signs(const Text& seed, std::size_t at, const Pieces& earlier);
  void search_pair(const Text& seed, std::size_t at, const Pieces& earlier);
  bool open_text(const Text& seed, std::size_t body, const Pieces& earlier);
  bool discover(const Text& seed, std::size_t begin, std::size_t shortest);
  void add_quote(Quote quote);
  bool is_comment(const Quote& quote);
  bool find_interpolation(const Text& seed, std::size_t begin, Quote& quote);
  void read_contents(const Pieces& pieces);
  bool joins_lines(const Text& seed, std::size_t at);
  bool is_free(const Text& seed, std::size_t at, TextView filler = junk);
  [[nodiscard]] std::size_t longest_opener(TextView text) const;
  [[nodiscard]] Pieces cleared(const Pieces& pieces, std::size_t end) const;
  std::optional<Pieces> cut_around(const Text& seed, std::size_t at);
  bool names_tag(const Pieces& pieces, std::size_t at);
  Pieces glue(const Pieces& pieces);

  Questioner& questioner_;
  Lexicon& lexicon_;
  // Each key is the kind of piece before some signs, and the signs.
  using Place = std::pair<char32_t, Text>;
  std::set<Place> searched_;
  std::map<Place, std::set<Text>> tried_;      // the pieces after which a pair of them held no text
  std::map<Place, bool> opens_;                // whether a known opener is one there
  std::map<Text, bool> glued_;                 // by the shapes around a boundary
  std::vector<Pieces> examples_;               // the first seeds, as they were cut
  Text escapes_;                               // those that only seeds have shown
  std::set<std::size_t> plain_at_;             // in the present seed: openers that open nothing
  std::map<std::size_t, std::size_t> opaque_;  // likewise: spans that are one piece
  std::map<std::size_t, Place> suspects_;      // likewise: lines that follow new signs
  std::optional<std::pair<std::size_t, std::size_t>> latest_;  // likewise: an opener and its size
  bool settled_ = false;
  std::optional<std::size_t> lost_;  // where the present seed has free text of no known form
};

}  // namespace gramlearn::learning
