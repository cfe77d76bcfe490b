#pragma once

#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Visits `root`, an Expr that may be const, and all that it contains, in reading order.
template <typename Node, typename Visit>
void for_each_expr(Node& root, Visit visit) {
  for (std::vector<Node*> stack{&root}; !stack.empty();) {
    Node& expr = *stack.back();
    stack.pop_back();
    visit(expr);
    for (auto part = expr.parts.rbegin(); part != expr.parts.rend(); ++part) {
      stack.push_back(&*part);
    }
  }
}

// Visits the expressions that `lexis`, which may be const, holds.
template <typename AnyLexis, typename Visit>
void for_each_declared_expr(AnyLexis& lexis, Visit visit) {
  for (auto* list : {&lexis.skip, &lexis.reserved, &lexis.soft, &lexis.newline_skipped_after,
                     &lexis.line_joiners}) {
    for (auto& expr : *list) for_each_expr(expr, visit);
  }
  for (auto* list : {&lexis.apart, &lexis.touch, &lexis.glue}) {
    for (auto& contact : *list) visit(contact.token);
  }
  for (auto& [opener, closer] : lexis.newline_skipped_inside) {
    visit(opener);
    visit(closer);
  }
  for (auto& scope : lexis.scopes) visit(scope.token);
}

// Visits every rule number in `lexis`, which may be const.
template <typename AnyLexis, typename Visit>
void for_each_declared_rule(AnyLexis& lexis, Visit visit) {
  for_each_declared_expr(lexis, [&](auto& expr) {
    if (expr.kind == Expr::Kind::rule) visit(expr.rule);
  });
  if (lexis.newline) visit(*lexis.newline);
  if (lexis.indentation) {
    visit(lexis.indentation->first);
    visit(lexis.indentation->second);
  }
  for (auto& scope : lexis.scopes) {
    for (auto& rule : scope.on) visit(rule);
    for (auto& rule : scope.off) visit(rule);
  }
}

}  // namespace gramlearn
