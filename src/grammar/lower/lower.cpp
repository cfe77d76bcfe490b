// Lowers a token grammar to characters. Tokens spells the lexical half. The syntax stays a grammar
// over tokens while scopes and lines are worked into it, and is then spelled with a gap before each
// token. Each step copies a rule only for the distinctions that the rule can observe.

#include "grammar/lower/lower.hpp"

#include <fmt/core.h>

#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/any_case.hpp"
#include "grammar/lower/syntax.hpp"
#include "grammar/unique_names.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {
namespace lowering {
namespace {

void check_declarations(const Grammar& grammar) {
  if (!grammar.lexis) throw InputError("the grammar has no tokens; give it a Lexis");
  check_references(grammar);
  const Lexis& lexis = *grammar.lexis;
  const auto require_token = [&](RuleId rule) {
    if (!grammar.rules[rule].token) {
      throw InputError(fmt::format("rule {} is declared as a token; make it a token rule",
                                   quote(grammar.rules[rule].name)));
    }
  };
  for_each_declared_expr(lexis, [&](const Expr& expr) {
    if (expr.kind == Expr::Kind::rule) require_token(expr.rule);
  });
  if (lexis.newline) {
    require_token(*lexis.newline);
  } else if (lexis.indentation || lexis.newline_skipped_anywhere || lexis.final_newline_implied ||
             !lexis.newline_skipped_after.empty() || !lexis.newline_skipped_inside.empty() ||
             !lexis.line_joiners.empty()) {
    throw InputError("%indent and %continue need lines; name the token that ends one in %newline");
  }
  if (lexis.indentation) {
    require_token(lexis.indentation->first);
    require_token(lexis.indentation->second);
    if (lexis.newline_skipped_anywhere) {
      throw InputError("%indent needs to see each line; remove it, or %continue anywhere");
    }
  }
}

void fill_in_phrases(Builder& rules, const std::vector<Root>& roots,
                     const std::vector<Symbol>& spelled) {
  std::map<Symbol, Symbol> phrases;
  for (std::size_t index = 0; index < roots.size(); ++index) {
    if (roots[index].kind == Root::Kind::phrase) {
      phrases[rules.terminal(CharSet(first_phrase_code + roots[index].rule))] = spelled[index];
    }
  }
  for (Production& production : rules.bnf.productions) {
    for (Symbol& symbol : production.body) {
      if (const auto phrase = phrases.find(symbol); phrase != phrases.end())
        symbol = phrase->second;
    }
  }
}

// For each rule, a nonterminal that nothing else uses.
std::vector<Symbol> entries(const Grammar& grammar, Builder& rules, const std::vector<Root>& roots,
                            const std::vector<Symbol>& spelled) {
  std::vector<Symbol> result(grammar.rules.size());
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(rules.bnf);
  for (RuleId rule = 1; rule < result.size(); ++rule) {
    if (!grammar.rules[rule].token) continue;
    result[rule] = rules.nonterminal({grammar.rules[rule].name});
    for (const ProductionId production : by_head[rule]) {
      rules.add(result[rule], rules.bnf.productions[production].body);
    }
  }
  for (std::size_t index = 0; index < roots.size(); ++index) {
    if (roots[index].kind != Root::Kind::phrase) result[roots[index].rule] = spelled[index];
  }
  return result;
}

Bnf lower_to_bnf(const Grammar& grammar, Recursion repetition, bool each_rule,
                 const std::function<bool()>& interrupted = {}) {
  check_declarations(grammar);
  const Lexis& lexis = *grammar.lexis;
  Tokens tokens(grammar);
  tokens.characters().interrupted = interrupted;
  Syntax syntax = read_syntax(grammar, tokens, repetition, each_rule);
  pair_brackets(syntax, grammar, tokens);
  define_roots(syntax, tokens);
  apply_scopes(syntax, lexis, tokens);
  apply_lines(syntax, lexis, tokens);
  share_tails(syntax);
  const std::vector<Symbol> spelled = spell_with_gaps(syntax, lexis, tokens);

  Builder& rules = tokens.characters();
  fill_in_phrases(rules, syntax.roots, spelled);
  if (lexis.indentation) spell_margins(rules, spelled);
  for (const std::u32string& input : lexis.accepted) {
    Body body;
    for (const char32_t code : input) body.push_back(rules.terminal(CharSet(code)));
    rules.add(spelled[0], std::move(body));
  }
  const std::vector<Symbol> roots =
      each_rule ? entries(grammar, rules, syntax.roots, spelled) : std::vector{spelled[0]};
  return compact(std::move(rules), roots);
}

// The author's names go first, so that no helper takes one.
void rename(Bnf& bnf, bool copies_too) {
  UniqueNames names;
  for (const bool helpers : {false, true}) {
    for (Nonterminal& nonterminal : bnf.nonterminals) {
      if (nonterminal.helper != helpers) continue;
      // A helper is named after its rule, and has a number already if to_bnf made it.
      const std::size_t end = nonterminal.name.find_last_not_of("0123456789");
      if (helpers && end != std::string::npos && end > 0 && nonterminal.name[end] == '_') {
        nonterminal.name.resize(end);
      }
      std::string name = names.take(nonterminal.name);
      if (helpers || copies_too) nonterminal.name = std::move(name);
    }
  }
}

// The depth of this recursion is the nesting of the expression, which readers limit.
void spell_cases(Expr& expr) {
  if (expr.any_case) expr = classes_in_any_case(expr.text);
  const bool respelled = std::ranges::any_of(expr.parts, &Expr::any_case);
  for (Expr& part : expr.parts) spell_cases(part);
  if (respelled && expr.kind == Expr::Kind::sequence) expr = sequence(std::move(expr.parts));
}

}  // namespace

Bnf lower_each_rule(const Grammar& grammar, Recursion repetition,
                    const std::function<bool()>& interrupted) {
  Bnf bnf = lower_to_bnf(grammar, repetition, true, interrupted);
  rename(bnf, false);
  return bnf;
}

}  // namespace lowering

Grammar lower(const Grammar& grammar) {
  if (!grammar.lexis) {
    Grammar result = grammar;
    for (Rule& rule : result.rules) lowering::spell_cases(rule.body);
    return result;
  }
  Bnf bnf = lowering::lower_to_bnf(grammar, Recursion::left, false);
  lowering::rename(bnf, true);
  return to_grammar(bnf);
}

std::vector<CharSet> continuations(const Grammar& grammar, const std::vector<Expr>& tokens) {
  lowering::check_declarations(grammar);
  for (const Expr& token : tokens) {
    if (token.rule >= grammar.rules.size()) {
      throw InputError(fmt::format("there is no rule number {}; name a token rule", token.rule));
    }
  }
  const lowering::Tokens known(grammar, tokens);
  std::vector<CharSet> result;
  for (const Expr& token : tokens) result.push_back(known.continuations(token));
  return result;
}

CharSet continuations(const Grammar& grammar, const Expr& token) {
  return continuations(grammar, std::vector{token})[0];
}

}  // namespace gramlearn
