#include <utility>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "export/passes/splitter.hpp"

namespace gramlearn::exporting {

void remove_nullable_loops(Grammar& grammar) {
  const std::size_t rules_before = grammar.rules.size();
  Splitter splitter(grammar);
  rebuild_rules(grammar, [&](Expr expr, RuleId) {
    const bool spins = is_loop(expr) && is_nullable(expr.parts[0], splitter.nullable_rules());
    return spins ? splitter.loop(expr.parts[0]) : std::move(expr);
  });
  splitter.finish();
  if (grammar.rules.size() > rules_before) {
    tidy(grammar);
  }
}

}  // namespace gramlearn::exporting
