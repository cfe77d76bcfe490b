#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/char_set.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

// A string of letters of an Alphabet. Over plain characters it is simply the text.
using Word = std::u32string;

// What one letter of a word is.
enum class LetterUnit : std::uint8_t {
  characters,
  tokens,  // every quoted literal of a grammar is one letter
};

// A finite set of letters, each named by a code point. A character is its own name; a class of
// characters that nothing tells apart is named by one member; a longer token gets a private code.
class Alphabet {
 public:
  Alphabet() = default;
  static Alphabet of_characters(std::u32string_view characters);
  static Alphabet of_tokens(std::span<const std::u32string> tokens);
  // The fewest letters that keep apart everything that these grammars keep apart.
  static Alphabet of_grammars(std::span<const Grammar* const> grammars, LetterUnit unit);

  [[nodiscard]] LetterUnit unit() const { return unit_; }
  // In code point order.
  [[nodiscard]] const std::u32string& letters() const { return letters_; }
  [[nodiscard]] bool contains(char32_t letter) const;

  // The characters of a word; tokens are separated by one space.
  [[nodiscard]] std::u32string spell(std::u32string_view word) const;
  // The inverse of spell; none if the text has a character or token outside the alphabet.
  [[nodiscard]] std::optional<Word> read(std::u32string_view text) const;

  // The same grammar over letters. Requires one of the grammars that the alphabet was made from.
  [[nodiscard]] Grammar to_letters(Grammar grammar) const;
  // A grammar over letters with its classes and tokens written out again.
  [[nodiscard]] Grammar from_letters(Grammar grammar) const;

 private:
  void add_classes(const std::vector<CharSet>& sets);
  void add_tokens(std::vector<std::u32string> tokens);
  [[nodiscard]] std::optional<char32_t> letter_of(std::u32string_view text) const;

  LetterUnit unit_ = LetterUnit::characters;
  std::u32string letters_;
  std::map<char32_t, CharSet> classes_;  // only those of several characters
  std::map<char32_t, std::u32string> tokens_;
  std::map<std::u32string, char32_t, std::less<>> token_letters_;
};

}  // namespace gramlearn
