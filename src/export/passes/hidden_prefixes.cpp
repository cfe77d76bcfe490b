// In s ::= p | q with p ::= "(" s ")" "x" and q ::= "(" s ")" "y", a predictive tool follows both
// alternatives into the inner s, and so doubles its work at each level. That happens when the
// shared part holds a rule that leads back to the choice; other shared prefixes cost only a
// constant.

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "grammar/components.hpp"

namespace gramlearn::exporting {
namespace {

class PrefixExposer {
 public:
  explicit PrefixExposer(const Grammar& grammar)
      : rules_(grammar.rules), component_of_(rules_.size()), sizes_(rules_.size()) {
    for (const std::vector<RuleId>& component : strong_components(rules_used(grammar))) {
      for (const RuleId rule : component) {
        component_of_[rule] = component[0];
        sizes_[rule] = size_of(rules_[rule].body);
      }
    }
  }

  [[nodiscard]] Expr opened(std::vector<Expr> alternatives, RuleId owner) const {
    std::vector<Prefixes> hidden;
    std::map<Expr, std::size_t, ExprOrder> holders;
    for (const Expr& alternative : alternatives) {
      Prefixes all = hidden.emplace_back(hidden_prefixes(alternative, owner));
      add_recursive_prefix(alternative, owner, all);
      for (const Expr& prefix : all) {
        ++holders[prefix];
      }
    }
    std::vector<Expr> result;
    for (std::size_t index = 0; index < alternatives.size(); ++index) {
      if (std::ranges::none_of(hidden[index],
                               [&](const Expr& prefix) { return holders[prefix] > 1; })) {
        result.push_back(std::move(alternatives[index]));
        continue;
      }
      const std::span<const Expr> items = items_of(alternatives[index]);
      for (const Expr& front : alternatives_of(rules_[items[0].rule].body)) {
        result.push_back(sequence({front, sequence({items.begin() + 1, items.end()})}));
      }
    }
    return either(std::move(result));
  }

 private:
  using Prefixes = std::set<Expr, ExprOrder>;

  // The items of `alternative` up to its first use of a rule that leads back to `owner`, if any.
  void add_recursive_prefix(const Expr& alternative, RuleId owner, Prefixes& prefixes) const {
    const std::span<const Expr> items = items_of(alternative);
    const auto recursion = std::ranges::find_if(items, [&](const Expr& item) {
      return item.kind == Expr::Kind::rule && component_of_[item.rule] == component_of_[owner];
    });
    if (recursion != items.end()) {
      prefixes.insert(sequence({items.begin(), recursion + 1}));
    }
  }

  // The same for the rule that `alternative` begins with, if writing that out is cheap.
  [[nodiscard]] Prefixes hidden_prefixes(const Expr& alternative, RuleId owner) const {
    constexpr std::size_t max_written_size = 200;
    Prefixes prefixes;
    if (const Expr& first = items_of(alternative)[0]; first.kind == Expr::Kind::rule) {
      const Expr& body = rules_[first.rule].body;
      if (sizes_[first.rule] + alternatives_of(body).size() * size_of(alternative) <=
          max_written_size) {
        for (const Expr& front : alternatives_of(body)) {
          add_recursive_prefix(front, owner, prefixes);
        }
      }
    }
    return prefixes;
  }

  std::vector<Rule> rules_;  // as they were before the pass
  std::vector<RuleId> component_of_;
  std::vector<std::size_t> sizes_;
};

}  // namespace

void expose_hidden_prefixes(Grammar& grammar) {
  const PrefixExposer exposer(grammar);
  rebuild_rules(grammar, [&](Expr expr, RuleId owner) {
    return expr.kind == Expr::Kind::choice ? exposer.opened(std::move(expr.parts), owner)
                                           : std::move(expr);
  });
}

}  // namespace gramlearn::exporting
