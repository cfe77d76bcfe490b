#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gramlearn/char_set.hpp"

namespace gramlearn {

using RuleId = std::uint32_t;

// The right side of a rule. An empty sequence is the empty string; an empty choice matches nothing.
struct Expr {
  enum class Kind : std::uint8_t { text, chars, rule, sequence, choice, optional, star, plus };

  Kind kind = Kind::sequence;
  std::u32string text;      // Kind::text; never empty
  CharSet chars;            // Kind::chars
  RuleId rule = 0;          // Kind::rule
  std::vector<Expr> parts;  // any number for sequence and choice; one for optional, star and plus
  bool any_case = false;    // Kind::text: ASCII letters match in either case

  bool operator==(const Expr&) const = default;
};

// These flatten nested sequences and choices, and unwrap those of one part.
Expr literal(std::u32string text);
// Keeps the text in lower case. Without an ASCII letter it is a plain literal.
Expr any_case_literal(std::u32string text);
Expr one_of(CharSet chars);
Expr reference(RuleId rule);
Expr sequence(std::vector<Expr> parts);
Expr choice(std::vector<Expr> parts);
Expr zero_or_one(Expr part);
Expr zero_or_more(Expr part);
Expr one_or_more(Expr part);

struct Rule {
  std::string name;
  Expr body;
  // With a Lexis: the rule is spelled over characters, and nothing is skipped inside it.
  bool token = false;

  bool operator==(const Rule&) const = default;
};

// Below, a token is a literal or a reference to a token rule.

// A token, and characters that might come directly after it.
struct Contact {
  Expr token;
  CharSet chars;

  bool operator==(const Contact&) const = default;
};

// The token may be used only where the nearest enclosing rule among these is in `on`.
struct Scope {
  Expr token;
  std::vector<RuleId> on, off;

  bool operator==(const Scope&) const = default;
};

// How a text falls into tokens: the % lines of a grammar file, which docs/grammars.md describes.
struct Lexis {
  std::vector<Expr> skip;      // what may stand before, between and after tokens
  std::vector<Expr> reserved;  // words that no named token spells, besides the syntax's literals
  std::vector<Expr> soft;      // literals of the syntax that named tokens may spell too
  // What may not follow a token is its continuations(), without `touch`, and with `apart`.
  std::vector<Contact> apart, touch;
  std::vector<Contact> glue;  // nothing is skipped before a token that starts with one of these

  std::optional<RuleId> newline;       // the token that ends a line
  bool final_newline_implied = false;  // the end of the input can stand for it
  std::vector<Expr> newline_skipped_after;
  std::vector<std::pair<Expr, Expr>> newline_skipped_inside;
  bool newline_skipped_anywhere = false;
  std::vector<Expr> line_joiners;  // skipped only between two tokens of a line
  std::optional<std::pair<RuleId, RuleId>> indentation;  // INDENT and DEDENT, with empty bodies

  std::vector<Scope> scopes;

  std::vector<std::u32string> accepted;  // whole inputs, whatever the rules say

  bool operator==(const Lexis&) const = default;
};

// A context-free grammar over code points. The first rule is the start. With a Lexis it is a token
// grammar: in the rules that are not tokens, each literal, class and token rule is one token.
struct Grammar {
  std::vector<Rule> rules;
  std::optional<Lexis> lexis;

  bool operator==(const Grammar&) const = default;
};

// The same language over characters, without a Lexis and without any-case literals. A grammar that
// has neither stays as it is. Throws InputError for declarations that do not fit the rules.
Grammar lower(const Grammar& grammar);

// The characters that could continue a spelling of `token` towards a token of the syntax or a
// skipped item. By default they may not follow it directly; `apart` and `touch` are not applied.
// Requires a Lexis. Asking for many tokens at once costs as much as asking for one.
CharSet continuations(const Grammar& grammar, const Expr& token);
std::vector<CharSet> continuations(const Grammar& grammar, const std::vector<Expr>& tokens);

}  // namespace gramlearn
