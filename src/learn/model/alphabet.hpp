#pragma once

#include <cstdint>
#include <vector>

#include "learn/model/sentence.hpp"

namespace gramlearn::learning {

// All that the learner of syntax knows about a token. How it is spelled is the lexer's business.
struct Traits {
  enum class Role : std::uint8_t {
    sign,     // punctuation, or any single character
    keyword,  // a fixed word
    open,     // a name, a number or a string
    unasked,  // stands only where an example puts it
  };

  Role role = Role::sign;
  Token closer = none;  // for an opening bracket
  bool closes = false;
  Token also = none;   // a keyword that is not reserved is also this open token
  Token twin = none;   // a character that often stands wherever this one does, as its other case
  bool joins = false;  // a character that often stands between or before others
  Sentence letters;    // among characters: those that spell this keyword
                       // Tokens of one group, such as the digits, tend to share their fate.
  std::uint32_t group = 0;
  bool uniform = false;  // so much so that a few may stand for all
  // How likely it is to be of any use, beside a token that the seeds show.
  double prior = 1;
  bool ends_line = false;
};

struct Alphabet {
  std::vector<Traits> tokens;
  // Tokens are characters: many share each place, and brackets may be plain text.
  bool characters = false;
  // The language is the spelling of one token, so it has no nonterminals.
  bool flat = false;

  const Traits& operator[](Token token) const { return tokens[token]; }
  [[nodiscard]] Token size() const { return static_cast<Token>(tokens.size()); }

  // What closes the brackets that the text leaves open.
  [[nodiscard]] Sentence closers(Span text) const {
    Sentence open;
    for (const Token token : text) {
      if (!open.empty() && open.back() == token) {
        open.pop_back();
      } else if (tokens[token].closer != none) {
        open += tokens[token].closer;
      }
    }
    return {open.rbegin(), open.rend()};
  }

  // Whether the text is one pair of these brackets with what they hold.
  [[nodiscard]] bool is_group(Span text, Token opener, Token closer) const {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      depth += text[at] == opener ? 1 : (text[at] == closer ? -1 : 0);
      if (depth <= 0) return at > 0 && at + 1 == text.size() && balanced(text);
    }
    return false;
  }

  // Whether the text could be a phrase, as far as brackets tell.
  [[nodiscard]] bool balanced(Span text) const {
    if (characters) return true;
    Sentence open;
    for (const Token token : text) {
      if (tokens[token].closer != none) open += tokens[token].closer;
      if (!tokens[token].closes) continue;
      if (open.empty() || open.back() != token) return false;
      open.pop_back();
    }
    return open.empty();
  }
};

}  // namespace gramlearn::learning
