// Rules that can begin with one another form a system of left-linear equations,
//
//     A = A a | B b | ... | rest,
//
// whose unknowns are the non-empty forms of those rules, and whose coefficients are arbitrary
// expressions. Gaussian elimination solves it: Arden's rule turns A = A a | x into A = x a*, and
// the result replaces A at the front of the remaining equations. Each rule then begins only with
// rules that were eliminated after it. Large coefficients become helper rules before they are
// copied, so the size is at worst cubic in the size of one system. Rules outside such systems are
// untouched.

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "export/passes/splitter.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/components.hpp"

namespace gramlearn::exporting {
namespace {

class LeftLinearSystem {
 public:
  LeftLinearSystem(Grammar& grammar, Splitter& splitter, const std::set<RuleId>& rules)
      : grammar_(grammar), splitter_(splitter) {
    for (const RuleId rule : rules) {
      splitter.work_on(rule);
      const RuleId unknown = splitter.claim_nonempty(rule);
      equations_[unknown] = splitter.split(Expr(grammar.rules[rule].body), rules);
      note_uses(unknown, equations_[unknown]);
      if (unknown != rule) {
        grammar.rules[rule].body = zero_or_one(reference(unknown));
      }
    }
  }

  // Cheap steps go first. Among equals the rule that comes first in the grammar goes last, and so
  // receives the loop.
  void solve() {
    std::set<std::pair<std::size_t, RuleId>> queue;
    const auto entry = [&](RuleId unknown) { return std::pair(copies(unknown), ~unknown); };
    for (const auto& [unknown, equation] : equations_) {
      queue.insert(entry(unknown));
    }
    while (!queue.empty()) {
      const auto [old_copies, key] = queue.extract(queue.begin()).value();
      const RuleId unknown = ~key;
      if (copies(unknown) > old_copies) {
        queue.insert(entry(unknown));
      } else {
        eliminate(unknown);
      }
    }
  }

 private:
  std::size_t copies(RuleId unknown) {
    return users_[unknown].size() * (equations_[unknown].after.size() + 1);
  }

  void note_uses(RuleId user, const Split& equation) {
    for (const auto& [used, tails] : equation.after) {
      if (used != user) {
        users_[used].insert(user);
      }
    }
  }

  void eliminate(RuleId unknown) {
    splitter_.work_on(unknown);
    Split solved = std::move(equations_.extract(unknown).mapped());
    if (auto own = solved.after.extract(unknown)) {
      splitter_.append(solved, splitter_.loop(either(std::move(own.mapped()))));
    }
    const std::set<RuleId> users = std::move(users_[unknown]);
    const auto joined = [&](std::vector<Expr>& alternatives) {
      Expr whole = either(std::move(alternatives));
      alternatives = {users.empty() ? std::move(whole) : splitter_.shared(std::move(whole))};
      return alternatives[0];
    };
    std::vector<Expr> body{joined(solved.rest)};
    for (auto& [used, tails] : solved.after) {
      body.push_back(sequence({reference(used), joined(tails)}));
      users_[used].erase(unknown);
    }
    grammar_.rules[unknown].body = either(std::move(body));

    for (const RuleId user : users) {
      Split& equation = equations_[user];
      Split replacement = solved;
      splitter_.append(replacement, either(std::move(equation.after.extract(unknown).mapped())));
      note_uses(user, replacement);
      equation.add(std::move(replacement));
    }
  }

  Grammar& grammar_;
  Splitter& splitter_;
  std::map<RuleId, Split> equations_;         // of the unknowns not yet eliminated
  std::map<RuleId, std::set<RuleId>> users_;  // the other equations that begin with an unknown
};

// Visits the rules that can be all of what `expr` derives.
void for_each_sole_rule(const Expr& expr, const std::vector<bool>& nullable_rules,
                        const std::function<void(RuleId)>& visit) {
  if (expr.kind == Expr::Kind::rule) {
    visit(expr.rule);
  }
  const auto is_required = [&](const Expr& part) {
    return expr.kind == Expr::Kind::sequence && !is_nullable(part, nullable_rules);
  };
  const auto required = std::ranges::count_if(expr.parts, is_required);
  for (const Expr& part : expr.parts) {
    if (required == (is_required(part) ? 1 : 0)) {
      for_each_sole_rule(part, nullable_rules, visit);
    }
  }
}

// The groups of rules that lead back to themselves along the edges that `for_each_edge` gives.
std::vector<std::set<RuleId>> recursive_groups(const Grammar& grammar,
                                               const std::vector<bool>& nullable_rules,
                                               decltype(for_each_left_corner)& for_each_edge) {
  std::vector<std::vector<RuleId>> edges(grammar.rules.size());
  for (RuleId rule = 0; rule < edges.size(); ++rule) {
    for_each_edge(grammar.rules[rule].body, nullable_rules,
                  [&](RuleId next) { edges[rule].push_back(next); });
  }
  std::vector<std::set<RuleId>> groups;
  for (const std::vector<RuleId>& component : strong_components(edges)) {
    if (component.size() > 1 || std::ranges::count(edges[component[0]], component[0]) > 0) {
      groups.emplace_back(component.begin(), component.end());
    }
  }
  return groups;
}

}  // namespace

void remove_left_recursion(Grammar& grammar) {
  Splitter splitter(grammar);
  const auto groups = recursive_groups(grammar, splitter.nullable_rules(), for_each_left_corner);
  for (const std::set<RuleId>& group : groups) {
    LeftLinearSystem(grammar, splitter, group).solve();
  }
  splitter.finish();
  if (!groups.empty()) {
    tidy(grammar);
  }
}

bool has_cycle(const Grammar& grammar) {
  return !recursive_groups(grammar, nullable(to_bnf(grammar)), for_each_sole_rule).empty();
}

}  // namespace gramlearn::exporting
