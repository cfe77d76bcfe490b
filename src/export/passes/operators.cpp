// In A ::= x y*, a use of A at the very end of x or y is followed by y* anyway, so it may stop
// short of its own loop. With X standing for x, that is A ::= X y*, where those uses now refer to
// X.

#include <utility>

#include "export/expressions.hpp"
#include "export/passes.hpp"

namespace gramlearn::exporting {
namespace {

// Returns whether there was any.
bool redirect_final_uses(Expr& expr, RuleId from, RuleId to) {
  if (expr.kind == Expr::Kind::rule && expr.rule == from) {
    expr.rule = to;
    return true;
  }
  if (expr.kind == Expr::Kind::sequence) {
    return redirect_final_uses(expr.parts.back(), from, to);
  }
  bool found = false;
  if (!is_loop(expr)) {
    for (Expr& part : expr.parts) {
      found |= redirect_final_uses(part, from, to);
    }
  }
  return found;
}

}  // namespace

void flatten_operators(Grammar& grammar) {
  const std::size_t rules_before = grammar.rules.size();
  for (RuleId rule = 0; rule < rules_before; ++rule) {
    const std::span<const Expr> items = items_of(grammar.rules[rule].body);
    if (items.size() < 2 || items.back().kind != Expr::Kind::star) {
      continue;
    }
    Expr operand = sequence({items.begin(), items.end() - 1});
    Expr loop = items.back();
    const auto helper = static_cast<RuleId>(grammar.rules.size());
    const bool has_prefix_operator = redirect_final_uses(operand, rule, helper);
    if (redirect_final_uses(loop.parts[0], rule, helper) || has_prefix_operator) {
      Expr first = add_helper(grammar, rule, "_operand", std::move(operand));
      grammar.rules[rule].body = sequence({std::move(first), std::move(loop)});
    }
  }
}

}  // namespace gramlearn::exporting
