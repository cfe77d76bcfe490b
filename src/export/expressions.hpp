#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "algebra/convert.hpp"
#include "gramlearn/grammar.hpp"

// Looking at expressions and rebuilding them, as the passes do.
namespace gramlearn::exporting {

inline constexpr std::size_t max_name_length = 60;

inline Expr nothing() { return {.kind = Expr::Kind::choice}; }
inline bool is_nothing(const Expr& expr) {
  return expr.kind == Expr::Kind::choice && expr.parts.empty();
}
inline bool is_empty_string(const Expr& expr) {
  return expr.kind == Expr::Kind::sequence && expr.parts.empty();
}
inline bool is_loop(const Expr& expr) {
  return expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::plus;
}

inline Expr concat(std::vector<Expr> parts) { return simplified(sequence(std::move(parts))); }
inline Expr either(std::vector<Expr> parts) { return simplified(choice(std::move(parts))); }

// The parts of a choice or of a sequence; any other expression is its own only part.
std::span<const Expr> alternatives_of(const Expr& expr);
std::span<const Expr> items_of(const Expr& expr);

// Nodes and characters of text.
std::size_t size_of(const Expr& expr);
bool is_nullable(const Expr& expr, const std::vector<bool>& nullable_rules);

// An arbitrary strict order, for maps.
struct ExprOrder {
  bool operator()(const Expr& left, const Expr& right) const;
};

// For each rule, those that its body refers to.
std::vector<std::vector<RuleId>> rules_used(const Grammar& grammar);

// Simplifies from the leaves up, and replaces each node with what `change` makes of it.
Expr rebuild(Expr expr, const std::function<Expr(Expr)>& change);

// Rebuilds every rule, also those that `change` adds on the way.
void rebuild_rules(Grammar& grammar, const std::function<Expr(Expr, RuleId owner)>& change);

// Adds a rule named after `owner`, and returns a reference to it. mangle_names makes names unique.
Expr add_helper(Grammar& grammar, RuleId owner, std::string_view suffix, Expr body);

}  // namespace gramlearn::exporting
