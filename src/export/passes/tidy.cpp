#include <algorithm>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/components.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::exporting {
namespace {

using RuleGraph = std::vector<std::vector<RuleId>>;

void drop_unproductive(Grammar& grammar) {
  const Cheapest shortest = shortest_derivations(to_bnf(grammar));
  if (shortest.cost[0] == Cheapest::none) {
    throw InputError(
        "the grammar has no sentence, so there is nothing to export; give each rule an alternative "
        "that ends, or choose a wider --alphabet");
  }
  rebuild_rules(grammar, [&](Expr expr, RuleId) {
    const bool is_dead =
        expr.kind == Expr::Kind::rule && shortest.cost[expr.rule] == Cheapest::none;
    return is_dead ? nothing() : std::move(expr);
  });
}

void drop_rules_without_characters(Grammar& grammar) {
  RuleGraph users(grammar.rules.size());
  std::vector<RuleId> with_terminals;
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    for_each_expr(grammar.rules[rule].body, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::rule) {
        users[expr.rule].push_back(rule);
      } else if (expr.kind == Expr::Kind::text || expr.kind == Expr::Kind::chars) {
        with_terminals.push_back(rule);
      }
    });
  }
  const std::vector<bool> has_characters = reached_from(std::move(with_terminals), users);
  if (std::find(has_characters.begin(), has_characters.end(), false) != has_characters.end()) {
    rebuild_rules(grammar, [&](Expr expr, RuleId) {
      return expr.kind == Expr::Kind::rule && !has_characters[expr.rule] ? Expr{} : std::move(expr);
    });
  }
}

void drop_unreachable(Grammar& grammar) {
  const std::vector<bool> reached = reached_from({0}, rules_used(grammar));
  std::vector<RuleId> new_ids(reached.size());
  std::vector<Rule> kept;
  for (RuleId rule = 0; rule < reached.size(); ++rule) {
    if (reached[rule]) {
      new_ids[rule] = static_cast<RuleId>(kept.size());
      kept.push_back(std::move(grammar.rules[rule]));
    }
  }
  for (Rule& rule : kept) {
    for_each_expr(rule.body, [&](Expr& expr) {
      if (expr.kind == Expr::Kind::rule) {
        expr.rule = new_ids[expr.rule];
      }
    });
  }
  grammar.rules = std::move(kept);
}

}  // namespace

void restrict_alphabet(Grammar& grammar, const CharSet& alphabet) {
  const auto allowed = [&](char32_t code) { return alphabet.contains(code); };
  rebuild_rules(grammar, [&](Expr expr, RuleId) {
    if (expr.kind == Expr::Kind::chars) {
      return simplified(one_of(expr.chars & alphabet));
    }
    return std::ranges::all_of(expr.text, allowed) ? std::move(expr) : nothing();
  });
  tidy(grammar);
}

void tidy(Grammar& grammar) {
  drop_unproductive(grammar);
  drop_rules_without_characters(grammar);
  drop_unreachable(grammar);
}

}  // namespace gramlearn::exporting
