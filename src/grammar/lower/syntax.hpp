#pragma once

#include <cstdint>
#include <vector>

#include "grammar/lower/builder.hpp"
#include "grammar/lower/tokens.hpp"

// The syntax half of a token grammar, and the steps that lower it, in their order.
namespace gramlearn::lowering {

// A terminal of the syntax: a token, with what is known of the lines around it.
struct Leaf {
  TokenId token = 0;
  bool newlines_before = false;  // they are skipped in the gap before it
  bool newlines_after = false;   // they are skipped after it, although the next token skips none

  // Leaves pass for characters, so that all that works on a Bnf works on the syntax.
  [[nodiscard]] CharSet as_chars() const;
  static Leaf of(const CharSet& chars);
};

// A nonterminal that derives a rule and then a token of Kind::end.
struct Root {
  enum class Kind : std::uint8_t {
    start,   // the whole input
    phrase,  // a syntax rule inside a token
    alone,   // any other rule, taken for the whole input
  };

  Kind kind = Kind::start;
  RuleId rule = 0;
  Symbol symbol = 0;
};

struct Syntax {
  Builder rules;
  std::vector<Root> roots;

  [[nodiscard]] Leaf leaf(Symbol terminal) const { return Leaf::of(rules.chars(terminal)); }
};

// Rule n is nonterminal n. The roots are the start, the phrases, and with `each_rule` the rest.
Syntax read_syntax(const Grammar& grammar, Tokens& tokens, Recursion repetition, bool each_rule);

// Leaves each bracket in one production with its partner, or throws InputError. An indented block
// becomes `block ::= inner DEDENT` and `inner ::= INDENT interior`.
void pair_brackets(Syntax& syntax, const Grammar& grammar, const Tokens& tokens);

// Gives each root its production. It has the rule's own bodies, so derivations show the rule once.
void define_roots(Syntax& syntax, Tokens& tokens);

// Drops the uses of scoped tokens that are out of scope.
void apply_scopes(Syntax& syntax, const Lexis& lexis, const Tokens& tokens);

// Marks where newlines are skipped, drops the uses of those that never reach the syntax, and puts
// a token of Kind::margin at the start of each line.
void apply_lines(Syntax& syntax, const Lexis& lexis, Tokens& tokens);

// Leaves two symbols in each long production, so that copies for what precedes share the second.
void share_tails(Syntax& syntax);

// Writes the syntax into tokens.characters(), with a gap before each token. Returns the roots.
std::vector<Symbol> spell_with_gaps(const Syntax& syntax, const Lexis& lexis, Tokens& tokens);

// Replaces margin_code and indent_code by copies for each margin. `roots` start with none.
void spell_margins(Builder& rules, const std::vector<Symbol>& roots);

// The same languages in fewer rules, with root n as nonterminal n. Only helpers are written out,
// and rules are merged only with their namesakes.
Bnf compact(Builder rules, const std::vector<Symbol>& roots);

}  // namespace gramlearn::lowering
