#include "export/expressions.hpp"

#include <algorithm>
#include <compare>
#include <string>
#include <tuple>
#include <utility>

#include "grammar/walk.hpp"

namespace gramlearn::exporting {
namespace {

std::strong_ordering compare_exprs(const Expr& left, const Expr& right) {
  const auto own = [](const Expr& expr) {
    return std::tie(expr.kind, expr.rule, expr.text, expr.chars);
  };
  if (const auto order = own(left) <=> own(right); std::is_neq(order)) {
    return order;
  }
  return std::lexicographical_compare_three_way(
      left.parts.begin(), left.parts.end(), right.parts.begin(), right.parts.end(), compare_exprs);
}

}  // namespace

std::span<const Expr> alternatives_of(const Expr& expr) {
  return expr.kind == Expr::Kind::choice ? std::span(expr.parts) : std::span(&expr, 1);
}

std::span<const Expr> items_of(const Expr& expr) {
  return expr.kind == Expr::Kind::sequence ? std::span(expr.parts) : std::span(&expr, 1);
}

std::size_t size_of(const Expr& expr) {
  std::size_t size = std::max<std::size_t>(expr.text.size(), 1);
  for (const Expr& part : expr.parts) {
    size += size_of(part);
  }
  return size;
}

bool is_nullable(const Expr& expr, const std::vector<bool>& nullable_rules) {
  const auto nullable = [&](const Expr& part) { return is_nullable(part, nullable_rules); };
  switch (expr.kind) {
    case Expr::Kind::text:
    case Expr::Kind::chars:
      return false;
    case Expr::Kind::rule:
      return nullable_rules[expr.rule];
    case Expr::Kind::choice:
      return std::ranges::any_of(expr.parts, nullable);
    case Expr::Kind::sequence:
    case Expr::Kind::plus:
      return std::ranges::all_of(expr.parts, nullable);
    default:
      return true;
  }
}

bool ExprOrder::operator()(const Expr& left, const Expr& right) const {
  return std::is_lt(compare_exprs(left, right));
}

std::vector<std::vector<RuleId>> rules_used(const Grammar& grammar) {
  std::vector<std::vector<RuleId>> uses(grammar.rules.size());
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    for_each_expr(grammar.rules[rule].body, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::rule) {
        uses[rule].push_back(expr.rule);
      }
    });
  }
  return uses;
}

Expr rebuild(Expr expr, const std::function<Expr(Expr)>& change) {
  for (Expr& part : expr.parts) {
    part = rebuild(std::move(part), change);
  }
  return change(simplified(expr));
}

void rebuild_rules(Grammar& grammar, const std::function<Expr(Expr, RuleId owner)>& change) {
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    Expr body = rebuild(std::move(grammar.rules[rule].body),
                        [&](Expr expr) { return change(std::move(expr), rule); });
    grammar.rules[rule].body = std::move(body);
  }
}

Expr add_helper(Grammar& grammar, RuleId owner, std::string_view suffix, Expr body) {
  std::string name = grammar.rules[owner].name.substr(0, max_name_length);
  if (!name.ends_with(suffix)) {
    name += suffix;
  }
  grammar.rules.push_back({std::move(name), std::move(body)});
  return reference(static_cast<RuleId>(grammar.rules.size() - 1));
}

}  // namespace gramlearn::exporting
