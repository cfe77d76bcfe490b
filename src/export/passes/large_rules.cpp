#include <algorithm>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"

namespace gramlearn::exporting {
namespace {

constexpr std::size_t max_rule_size = 500;
constexpr std::size_t max_rule_depth = 16;

std::size_t depth_of(const Expr& expr) {
  std::size_t deepest = 0;
  for (const Expr& part : expr.parts) {
    deepest = std::max(deepest, depth_of(part));
  }
  return deepest + 1;
}

// Replaces runs of the parts of a sequence or choice with helpers.
void move_parts_out(Expr& expr, Grammar& grammar, RuleId owner) {
  std::vector<Expr> helpers;
  for (auto next = expr.parts.begin(); next != expr.parts.end();) {
    std::vector<Expr> run;
    std::size_t size = 1;
    do {
      size += size_of(*next);
      run.push_back(std::move(*next++));
    } while (next != expr.parts.end() && size + size_of(*next) <= max_rule_size);
    Expr body = expr.kind == Expr::Kind::choice ? choice(std::move(run)) : sequence(std::move(run));
    helpers.push_back(add_helper(grammar, owner, "_part", std::move(body)));
  }
  expr.parts = std::move(helpers);
}

Expr cut_into_pieces(const std::u32string& text) {
  std::vector<Expr> pieces;
  for (std::size_t begin = 0; begin < text.size(); begin += max_rule_size) {
    pieces.push_back(literal(text.substr(begin, max_rule_size)));
  }
  return sequence(std::move(pieces));
}

void shrink(Expr& expr, Grammar& grammar, RuleId owner) {
  for (Expr& part : expr.parts) {
    shrink(part, grammar, owner);
    if (depth_of(part) >= max_rule_depth) {
      part = add_helper(grammar, owner, "_part", std::move(part));
    }
  }
  if (expr.text.size() > max_rule_size) {
    expr = cut_into_pieces(expr.text);
  }
  while (expr.parts.size() > 1 && size_of(expr) > max_rule_size) {
    move_parts_out(expr, grammar, owner);
  }
}

}  // namespace

void split_large_rules(Grammar& grammar) {
  const std::size_t rules_before = grammar.rules.size();
  for (RuleId rule = 0; rule < rules_before; ++rule) {
    Expr body = std::move(grammar.rules[rule].body);
    shrink(body, grammar, rule);
    grammar.rules[rule].body = std::move(body);
  }
}

}  // namespace gramlearn::exporting
