#include "grammar/lower/syntax.hpp"

#include <algorithm>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::lowering {
namespace {

constexpr char32_t first_leaf_code = 0xE000;

// The depth of this recursion is the nesting of the expression, which readers limit.
Expr with_leaves(const Expr& expr, const Grammar& grammar, Tokens& tokens) {
  if (expr.kind == Expr::Kind::text || expr.kind == Expr::Kind::chars ||
      (expr.kind == Expr::Kind::rule && grammar.rules[expr.rule].token)) {
    std::vector<Expr> leaves;
    for (const TokenId token : tokens.tokens_for(expr)) {
      leaves.push_back(one_of(Leaf{token}.as_chars()));
    }
    if (tokens.may_be_empty(expr)) leaves.emplace_back();
    return choice(std::move(leaves));
  }
  Expr result{.kind = expr.kind, .rule = expr.rule};
  for (const Expr& part : expr.parts) result.parts.push_back(with_leaves(part, grammar, tokens));
  return result;
}

}  // namespace

CharSet Leaf::as_chars() const {
  const char32_t code =
      first_leaf_code + 4 * token + (newlines_before ? 1 : 0) + (newlines_after ? 2 : 0);
  if (code > max_code_point) {
    throw InputError("there are more than 260,000 different tokens; join some in a token rule");
  }
  return CharSet(code);
}

Leaf Leaf::of(const CharSet& chars) {
  const std::uint32_t code = chars.ranges()[0].low - first_leaf_code;
  return {code / 4, (code & 1U) != 0, (code & 2U) != 0};
}

Syntax read_syntax(const Grammar& grammar, Tokens& tokens, Recursion repetition, bool each_rule) {
  Grammar flat;
  for (const Rule& rule : grammar.rules) {
    flat.rules.push_back(
        {rule.name, rule.token ? choice({}) : with_leaves(rule.body, grammar, tokens)});
  }
  if (grammar.rules[0].token) flat.rules[0].body = with_leaves(reference(0), grammar, tokens);

  Syntax syntax{Builder(to_bnf(flat, repetition))};
  const auto add_root = [&](Root::Kind kind, RuleId rule) {
    syntax.roots.push_back({kind, rule, syntax.rules.nonterminal({grammar.rules[rule].name})});
  };
  add_root(Root::Kind::start, 0);
  for (const auto& [rule, next] : tokens.phrases()) add_root(Root::Kind::phrase, rule);
  for (RuleId rule = 1; each_rule && rule < grammar.rules.size(); ++rule) {
    if (!grammar.rules[rule].token) add_root(Root::Kind::alone, rule);
  }
  return syntax;
}

void define_roots(Syntax& syntax, Tokens& tokens) {
  Builder& rules = syntax.rules;
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(rules.bnf);
  const std::map<RuleId, CharSet> phrases = tokens.phrases();
  const TokenId input_end = tokens.add({.kind = Token::Kind::end});
  for (const Root& root : syntax.roots) {
    const Symbol phrase = rules.helper(rules.name(root.symbol));
    for (const ProductionId production : by_head[root.rule]) {
      rules.add(phrase, rules.bnf.productions[production].body);
    }
    const TokenId end = root.kind == Root::Kind::phrase
                            ? tokens.add({.kind = Token::Kind::end, .first = phrases.at(root.rule)})
                            : input_end;
    rules.add(root.symbol, {phrase, rules.terminal(Leaf{end}.as_chars())});
  }
}

void share_tails(Syntax& syntax) {
  Builder& rules = syntax.rules;
  for (std::size_t index = 0, count = rules.bnf.productions.size(); index < count; ++index) {
    const auto [head, body] = rules.bnf.productions[index];
    if (body.size() > 2) {
      const Symbol tail = rules.either({Body(body.begin() + 1, body.end())}, rules.name(head));
      rules.bnf.productions[index].body = {body[0], tail};
    }
  }
}

}  // namespace gramlearn::lowering
