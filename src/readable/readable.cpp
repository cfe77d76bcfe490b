#include "gramlearn/readable.hpp"

#include <algorithm>
#include <utility>

#include "grammar/declared.hpp"
#include "grammar/walk.hpp"
#include "readable/steps.hpp"

namespace gramlearn {
namespace readable {
namespace {

bool is_syntax(const Grammar& grammar, RuleId rule) {
  return grammar.lexis && !grammar.rules[rule].token;
}

// The rules of one half that the start, the other half or a declaration refers to.
std::vector<RuleId> roots_of(const Grammar& grammar, bool syntax) {
  std::vector<RuleId> roots;
  std::vector<bool> seen(grammar.rules.size());
  const auto add = [&](RuleId rule) {
    if (is_syntax(grammar, rule) == syntax && !seen[rule]) {
      seen[rule] = true;
      roots.push_back(rule);
    }
  };
  add(0);
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    if (is_syntax(grammar, rule) == syntax) continue;
    for_each_expr(grammar.rules[rule].body, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::rule) add(expr.rule);
    });
  }
  if (grammar.lexis) for_each_declared_rule(*grammar.lexis, add);
  return roots;
}

// As in  "(" (a ")" | ")" b),  where rewriting might part them.
bool has_scattered_brackets(const Grammar& grammar) {
  const std::vector<std::pair<Expr, Expr>> pairs = declared_brackets(grammar);
  const auto step = [&](const Expr& item) {
    const auto is_it = [&](const Expr& bracket) { return same_token(bracket, item); };
    if (std::ranges::any_of(pairs, is_it, &std::pair<Expr, Expr>::first)) return 1;
    return std::ranges::any_of(pairs, is_it, &std::pair<Expr, Expr>::second) ? -1 : 0;
  };
  bool scattered = false;
  for (const Rule& rule : grammar.rules) {
    if (rule.token || pairs.empty()) continue;
    for_each_expr(rule.body, [&](const Expr& expr) {
      int open = 0;
      for (const Expr& part : expr.parts) {
        open += step(part);
        scattered = scattered || open < 0 || (open > 0 && expr.kind != Expr::Kind::sequence);
      }
      scattered = scattered || open > 0;
    });
  }
  return scattered;
}

Draft rewritten(const Grammar& grammar, bool syntax) {
  Draft draft = load_draft(grammar, syntax, roots_of(grammar, syntax));
  share_alternatives(draft);
  eliminate_states(draft);
  polish(draft);
  extract_phrases(draft);
  inline_leftovers(draft);
  restore_endings(draft);
  split_long_rules(draft);
  restore_endings(draft);  // A group that became a rule has clauses of its own.
  return draft;
}

}  // namespace
}  // namespace readable

Grammar make_readable(const Grammar& grammar) {
  check_references(grammar);
  if (readable::has_scattered_brackets(grammar)) return grammar;
  return finish_drafts(readable::rewritten(grammar, true), readable::rewritten(grammar, false),
                       grammar);
}

}  // namespace gramlearn
