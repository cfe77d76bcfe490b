#include "export/algebra.hpp"

#include <algorithm>
#include <compare>
#include <set>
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

void append_item(std::vector<Expr>& items, Expr item) {
  if (item.kind == Expr::Kind::sequence) {
    for (Expr& part : item.parts) {
      append_item(items, std::move(part));
    }
    return;
  }
  Expr* last = items.empty() ? nullptr : &items.back();
  if (last != nullptr && last->kind == Expr::Kind::text && item.kind == Expr::Kind::text) {
    last->text += item.text;
  } else if (last != nullptr && item.kind == Expr::Kind::star && item.parts[0] == *last) {
    *last = one_or_more(std::move(*last));
  } else if (last == nullptr || item.kind != Expr::Kind::star || item != *last) {
    items.push_back(std::move(item));
  }
}

// Returns whether an empty string was left out.
bool append_alternatives(std::vector<Expr>& alternatives, Expr expr) {
  if (is_empty_string(expr)) {
    return true;
  }
  if (expr.kind != Expr::Kind::choice && expr.kind != Expr::Kind::optional) {
    alternatives.push_back(std::move(expr));
    return false;
  }
  bool has_empty = expr.kind == Expr::Kind::optional;
  for (Expr& part : expr.parts) {
    has_empty |= append_alternatives(alternatives, std::move(part));
  }
  return has_empty;
}

Expr simplified(Expr expr) {
  switch (expr.kind) {
    case Expr::Kind::chars:
      return any_of(std::move(expr.chars));
    case Expr::Kind::sequence:
      return concat(std::move(expr.parts));
    case Expr::Kind::choice:
      return either(std::move(expr.parts));
    case Expr::Kind::optional:
      return maybe(std::move(expr.parts[0]));
    case Expr::Kind::star:
      return repeat(std::move(expr.parts[0]));
    case Expr::Kind::plus:
      return std::move(is_nothing(expr.parts[0]) || is_empty_string(expr.parts[0]) ? expr.parts[0]
                                                                                   : expr);
    default:
      return expr;
  }
}

}  // namespace

Expr any_of(CharSet chars) {
  if (chars.empty()) {
    return nothing();
  }
  return chars.size() == 1 ? literal({chars.at(0)}) : one_of(std::move(chars));
}

Expr concat(std::vector<Expr> parts) {
  if (std::ranges::any_of(parts, is_nothing)) {
    return nothing();
  }
  std::vector<Expr> items;
  items.reserve(parts.size());
  for (Expr& part : parts) {
    append_item(items, std::move(part));
  }
  return sequence(std::move(items));
}

Expr concat(Expr first, Expr second) {
  std::vector<Expr> parts;
  parts.push_back(std::move(first));
  parts.push_back(std::move(second));
  return concat(std::move(parts));
}

Expr either(std::vector<Expr> parts) {
  std::vector<Expr> alternatives;
  const bool has_empty =
      append_alternatives(alternatives, {.kind = Expr::Kind::choice, .parts = std::move(parts)});
  std::vector<Expr> distinct;
  distinct.reserve(alternatives.size());  // `seen` refers into it
  std::set<std::reference_wrapper<const Expr>, ExprOrder> seen;
  for (Expr& alternative : alternatives) {
    if (!seen.insert(distinct.emplace_back(std::move(alternative))).second) {
      distinct.pop_back();
    }
  }
  Expr result = choice(std::move(distinct));
  return has_empty ? maybe(std::move(result)) : std::move(result);
}

Expr maybe(Expr part) {
  if (is_nothing(part) || is_empty_string(part)) {
    return {};
  }
  if (is_loop(part)) {
    return zero_or_more(std::move(part.parts[0]));
  }
  return part.kind == Expr::Kind::optional ? std::move(part) : zero_or_one(std::move(part));
}

Expr repeat(Expr part) {
  if (is_nothing(part) || is_empty_string(part)) {
    return {};
  }
  const bool is_wrapped = is_loop(part) || part.kind == Expr::Kind::optional;
  return zero_or_more(std::move(is_wrapped ? part.parts[0] : part));
}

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
  return change(simplified(std::move(expr)));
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
