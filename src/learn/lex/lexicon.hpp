#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "learn/lex/characters.hpp"
#include "learn/model/network.hpp"

namespace gramlearn::learning {

// What may follow an escape character: one of `first`, then one character of each of `rest`.
struct Escape {
  CharSet first;
  std::vector<CharSet> rest;
  bool braced = false;  // `rest` stands in braces, and its last set may repeat
  bool operator==(const Escape&) const = default;
};

// A string or a comment: free text between an opener and a closer.
struct Quote {
  enum class Nesting : std::uint8_t { ignored, counted, refused };

  Text open;
  Text close;         // empty if it ends with the line
  Context home;       // a valid input around one of its kind
  Text filler{junk};  // what it holds and the syntax does not; one character if no more fit
  bool comment = false;
  bool bare = false;           // running text, whose delimiters belong to the tokens around it
  bool needs_newline = false;  // a line comment that the end of the input does not close
  bool may_be_empty = true;
  bool shown_empty = false;            // by a seed
  bool rigid_closer = false;           // once nearly whole, it must be completed
  std::size_t spare = 0;               // how often the closer's last character may be repeated
  Nesting nesting = Nesting::ignored;  // of a long opener inside the text
  CharSet body;
  CharSet never_first;  // of `body`
  char32_t escape = 0;
  std::vector<Escape> escapes;
  Text doubled;                     // characters that stand for themselves when written twice
  Text inner;                       // signs that need a character after them
  std::map<char32_t, Text> groups;  // signs that must be closed, with what more may stand inside
  Text interpolation;               // opens syntax inside the text, and ends in a bracket
  std::vector<Escape> flags;        // signs that may follow this syntax, before a letter or blanks
  Text suffixes;                    // letters that may follow the closer directly, in this order
  Text format;  // signs that end this syntax early, and open text up to its bracket

  [[nodiscard]] bool is_single() const { return filler.size() == 1; }
  [[nodiscard]] Text around(TextView text) const {
    return bare ? Text(text) : join(open, text, close);
  }
  // Different numbers give different ones, as far as there are any.
  [[nodiscard]] Text example(std::size_t number, TextView more = {}) const {
    return around(is_single() ? letters_for(number % 26) : join(letters_for(number), more));
  }
};

// How lines matter, if they do.
struct Lines {
  bool significant = false;
  bool optional = false;  // a newline may also stand between any two tokens
  bool implied_at_end = false;
  bool indented = false;
  bool crlf = false;             // a carriage return is no blank, but may come before a newline
  bool joined = false;           // line_joiner may stand between two tokens of a line
  Text skipped_inside;           // opening brackets
  std::set<Text> skipped_after;  // literal tokens
};

struct TokenType {
  enum class Kind : std::uint8_t { literal, atom, word, quoted, newline, indent, dedent };

  Kind kind = Kind::literal;
  Text text;  // a literal's or an atom's spelling
  bool any_case = false;
  CharSet chars;              // what an atom stands for
  std::vector<Text> pool;     // of a word or a quoted token: spellings that questions use in turn
  std::set<Text> seen;        // of a word: spellings in the seeds
  std::size_t quote = 0;      // of a quoted token
  bool reserved = false;      // a literal that is known to be no name, and no two signs
  Token spelled_like = none;  // of a word that must agree with others: the kind of name that it is

  [[nodiscard]] const Text& example() const { return pool.empty() ? text : pool.front(); }
};

// Stands in a written sentence for a spelling that is filled in later.
inline constexpr char32_t blank_to_fill = 0x110000;
Text filled(TextView pattern, TextView spelling);

// The tokens of a language, and how a sentence of them is written.
class Lexicon {
 public:
  // One token for each of atoms(), with the same number.
  static Lexicon of_characters();

  [[nodiscard]] Token size() const { return static_cast<Token>(types_.size()); }
  const TokenType& operator[](Token token) const { return types_[token]; }
  TokenType& notes(Token token) { return types_[token]; }

  Token add(TokenType type, Traits traits);
  // Finds or adds it.
  Token literal(TextView text, bool any_case = false);
  [[nodiscard]] Token find_literal(TextView text) const;
  [[nodiscard]] Token find(TokenType::Kind kind) const;
  [[nodiscard]] Token atom_of(char32_t code) const;
  // The plainest kind of word that starts with a letter, or `none`.
  [[nodiscard]] Token name() const;
  // The first kind of word that starts with a digit, or `none`.
  [[nodiscard]] Token number() const;
  // The quote that is bare, or null.
  [[nodiscard]] const Quote* running_text() const;
  [[nodiscard]] bool is_running_text(Token token) const {
    return types_[token].kind == TokenType::Kind::quoted && quotes[types_[token].quote].bare;
  }
  [[nodiscard]] bool is_bare(TextView text) const {
    return bare_word != none && std::ranges::all_of(text, [&](char32_t code) {
             return is_word(code) || has(word_signs, code);
           });
  }
  // Makes brackets of the pairs that are balanced in every sentence.
  void find_brackets(std::span<const Sentence> sentences);

  // Likewise of two keywords that nest, as begin and end do. Returns them.
  Sentence find_keyword_brackets(std::span<const Sentence> sentences);

  // One spelling for each token. Names all differ, unless they must agree.
  [[nodiscard]] std::vector<Text> spell(Span sentence) const;
  // `gaps`, if given, has what stands before each token in the place of the usual blank.
  [[nodiscard]] Text write(Span sentence, std::span<const Text> spellings,
                           std::span<const Text> gaps = {}) const;
  [[nodiscard]] Text write(Span sentence) const { return write(sentence, spell(sentence)); }
  // The sentence with a blank to fill for the token at `at`, and for those that must agree with it.
  [[nodiscard]] Text pattern(Span sentence, std::size_t at) const;
  // Whether reading the written sentence would give the same tokens. Others are never asked about.
  [[nodiscard]] bool is_normal(Span sentence, bool whole = true) const;
  // How two neighbours stand in `tight`. Where one kind of string does, all do.
  [[nodiscard]] std::pair<Token, Token> contact(Token left, Token right) const {
    return {types_[left].kind == TokenType::Kind::quoted ? none : left,
            types_[right].spelled_like == none ? right : types_[right].spelled_like};
  }
  [[nodiscard]] bool is_tight(Token left, Token right) const {
    return tight.contains(contact(left, right));
  }
  [[nodiscard]] bool is_written_tight(Token left, Token right) const {
    const Token kind = alphabet[left].also == none ? left : alphabet[left].also;
    return is_tight(left, right) || snug.contains(contact(kind, right));
  }
  // Whether a newline after the tokens would be skipped.
  [[nodiscard]] bool skips_newline_after(Span tokens) const;

  Alphabet alphabet;
  bool free_layout = false;  // blanks may stand between any two tokens
  CharSet blanks;
  Lines lines;
  std::vector<Quote> quotes;
  Token preamble = none;                    // starts every input, and stands nowhere else
  std::set<std::pair<Token, Token>> tight;  // neighbours that take no blank between them
  // Neighbours that questions write as the seeds do, in case a blank would give another reading.
  std::set<std::pair<Token, Token>> snug;
  Token bare_word = none;  // a kind of word that may also hold these signs
  Text word_signs;
  Text connectors;  // without free layout: the signs inside names

 private:
  [[nodiscard]] bool keeps_text_apart(Span sentence) const;

  std::vector<TokenType> types_;
  std::map<Text, Token, std::less<>> literals_;
};

}  // namespace gramlearn::learning
