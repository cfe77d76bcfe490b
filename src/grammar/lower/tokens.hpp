#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "grammar/declared.hpp"
#include "grammar/lower/automaton.hpp"
#include "grammar/lower/builder.hpp"

namespace gramlearn::lowering {

// Codes beyond Unicode hold the place of what is filled in last: a margin, the start of a deeper
// one, and syntax rule n inside a token.
inline constexpr char32_t margin_code = 0x110000;
inline constexpr char32_t indent_code = margin_code + 1;
inline constexpr char32_t first_phrase_code = margin_code + 2;

using TokenId = std::uint32_t;

struct Token {
  enum class Kind : std::uint8_t { spelled, newline, implied_newline, indent, dedent, margin, end };

  Kind kind = Kind::spelled;
  Expr name;      // as declarations refer to it
  Body spelling;  // over characters
  CharSet first;  // for Kind::end, what comes after a phrase inside a token
  CharSet apart;  // what may not follow directly
};

// The lexical half of a grammar: its tokens and skipped items, spelled over characters.
class Tokens {
 public:
  // `asked` are further tokens that continuations() may be called for.
  explicit Tokens(const Grammar& grammar, const std::vector<Expr>& asked = {});

  [[nodiscard]] CharSet continuations(const Expr& token) const;

  // The tokens that a literal, class or token rule of the syntax stands for. A class falls into
  // several if its members differ in what may follow them.
  const std::vector<TokenId>& tokens_for(const Expr& atom);
  // Whether it is a token rule that also spells the empty string.
  [[nodiscard]] bool may_be_empty(const Expr& atom) const;
  TokenId add(Token token);
  const Token& operator[](TokenId token) const { return tokens_[token]; }

  // An item falls into several if its spellings differ in what may follow them.
  std::vector<Token> skipped_items();
  // The syntax rules that tokens refer to, each with the characters that can follow it there.
  [[nodiscard]] std::map<RuleId, CharSet> phrases() const;

  // Where all that is over characters is written. Token rule n is its nonterminal n.
  Builder& characters() { return characters_; }

 private:
  using Key = std::tuple<Expr::Kind, RuleId, std::u32string, bool, CharSet>;
  static Key key_of(const Expr& atom);

  std::size_t root_for(const Expr& atom);
  void collect_roots(const std::vector<Expr>& asked);
  [[nodiscard]] Bnf spelled(Recursion repetition) const;
  [[nodiscard]] CharSet declared(const Expr& token, CharSet apart) const;
  [[nodiscard]] CharSet onward_from(std::size_t root) const;
  Token whole(const Expr& atom);
  std::vector<Token> members(const CharSet& chars);
  Symbol without_reserved(std::size_t root);

  const Grammar& grammar_;
  const Lexis& lexis_;
  // The skipped items and the tokens of the syntax, which are `counted_`, and then other words.
  std::vector<Expr> roots_;
  std::vector<Symbol> symbols_;
  std::size_t counted_ = 0;
  std::map<Key, std::size_t> root_numbers_;
  std::set<std::size_t> reserved_;

  Bnf source_;
  Builder characters_;
  std::optional<Neighbours> neighbours_;
  std::optional<Automaton> automaton_;
  std::vector<std::vector<State>> accepting_;  // for each root

  std::deque<Token> tokens_;
  std::map<Key, std::vector<TokenId>> by_atom_;
};

}  // namespace gramlearn::lowering
