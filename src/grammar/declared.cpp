#include "grammar/declared.hpp"

#include <fmt/core.h>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {

void check_references(const Grammar& grammar) {
  if (grammar.rules.empty()) throw InputError("the grammar has no rules; add a start rule");
  const auto check = [&](RuleId rule, const std::string& user) {
    if (rule >= grammar.rules.size()) {
      throw InputError(
          fmt::format("{} refers to rule number {}, which does not exist; add it", user, rule));
    }
  };
  for (const Rule& rule : grammar.rules) {
    const std::string user = "rule " + quote(rule.name);
    for_each_expr(rule.body, [&](const Expr& expr) { check(expr.rule, user); });
  }
  if (grammar.lexis) {
    for_each_declared_rule(*grammar.lexis, [&](RuleId rule) { check(rule, "a declaration"); });
  }
}

bool same_token(const Expr& left, const Expr& right) {
  if (left.kind == Expr::Kind::text && right.kind == Expr::Kind::text &&
      (left.any_case || right.any_case)) {
    return left.text.size() == right.text.size() &&
           any_case_literal(left.text) == any_case_literal(right.text);
  }
  return left == right;
}

std::vector<std::pair<Expr, Expr>> declared_brackets(const Grammar& grammar) {
  if (!grammar.lexis) return {};
  std::vector<std::pair<Expr, Expr>> pairs = grammar.lexis->newline_skipped_inside;
  if (const auto& indentation = grammar.lexis->indentation) {
    pairs.emplace_back(reference(indentation->first), reference(indentation->second));
  }
  return pairs;
}

}  // namespace gramlearn
