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

}  // namespace gramlearn
