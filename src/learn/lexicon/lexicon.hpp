#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gramlearn/char_set.hpp"
#include "learn/lexicon/characters.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

struct Comment {
  Text open;
  Text close;  // empty for a comment that runs to the end of the line
  CharSet body;
  CharSet never_first;  // as "!" may turn a comment into documentation, which is syntax
};

// What may stand between tokens. Without free layout nothing does, and blanks are tokens.
struct Layout {
  bool free = false;
  CharSet blanks;
  std::vector<Comment> comments;
  bool crlf = false;          // for a line end that is a token
  bool continuation = false;  // a backslash hides the line end that follows it
  bool at_start = false;
  bool at_end = false;
  bool comment_at_end = false;  // a line comment needs no line end there

  [[nodiscard]] bool lines_matter() const { return free && !blanks.contains('\n'); }
};

enum class TokenKind : std::uint8_t { character, literal, line_end, word, number, string, space };

struct TokenType {
  TokenKind kind = TokenKind::literal;
  // Spellings for questions, used in turn so that names differ. A fixed token has only one.
  std::vector<Text> spellings;
  bool any_case = false;
  int bracket = 0;  // set for angle brackets; others are told by their spelling

  // The rest describes open tokens, whose spellings are learned.
  Text prefix;
  Text suffix;
  Slot slot;               // where spellings are tested
  std::vector<Text> seen;  // in the seeds
  std::vector<Text> reserved;
  // For a name that must agree with another: the ordinary name token.
  std::uint32_t spelled_like = none;

  [[nodiscard]] bool is_open() const { return kind >= TokenKind::word; }
  [[nodiscard]] const Text& text() const { return spellings.front(); }
};

// The tokens of a language, and how a sentence of them is written out.
class Lexicon {
 public:
  // Every ASCII character, and samples of the other blocks of Unicode and of raw bytes.
  static Lexicon of_characters();

  [[nodiscard]] Token size() const { return static_cast<Token>(types_.size()); }
  [[nodiscard]] const TokenType& operator[](Token token) const { return types_[token]; }
  TokenType& operator[](Token token) { return types_[token]; }

  Token add(TokenType type);
  [[nodiscard]] bool has_literal(const Text& text) const { return fixed_.contains(text); }
  [[nodiscard]] bool has_reserved_words() const {
    return std::ranges::any_of(types_,
                               [](const TokenType& type) { return !type.reserved.empty(); });
  }
  Token literal(const Text& text);
  // Past a few distinct characters outside ASCII, a sample of the same block stands in.
  Token character(char32_t code);
  Sentence characters(TextView text);

  // The characters among the tokens. A block counts once all its samples are there.
  [[nodiscard]] CharSet char_set(Span tokens) const;
  // Letters, digits and the like as classes; each other token on its own.
  [[nodiscard]] TokenClasses character_classes() const;

  [[nodiscard]] std::vector<Text> spell(Span sentence) const;
  // With one space between tokens if layout is free.
  [[nodiscard]] Text write(const std::vector<Text>& spellings) const;
  [[nodiscard]] Text write(Span sentence) const { return write(spell(sentence)); }

  Layout layout;

 private:
  std::vector<TokenType> types_;
  std::map<Text, Token> fixed_;
  std::size_t exact_characters_ = 0;
};

// Judges sentences by writing them out for the oracle. Both arguments must outlive the result.
Judge judge_of(const Lexicon& lexicon, Questioner& questioner);

}  // namespace gramlearn::learning
