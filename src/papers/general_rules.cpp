#include "papers/general_rules.hpp"

#include <algorithm>
#include <tuple>

#include "teacher/span_chart.hpp"

namespace gramlearn::exact {

std::vector<std::size_t> GeneralRules::in_visiting_order(
    const std::vector<const PlainRule*>& pool) {
  session_.spend(pool.size());
  std::vector<std::size_t> order;
  for (const PlainRule* rule : pool) {
    const auto [number, added] = numbers_.try_emplace(*rule, entries_.size());
    if (added) {
      entries_.push_back({*rule, rule->right.size() - count_nonterminals(rule->right), {}});
    }
    order.push_back(number->second);
  }
  std::ranges::sort(order, {}, [&](std::size_t number) {
    return std::tuple(entries_[number].letters, entries_[number].rule.right.size(), number);
  });
  order.erase(std::unique(order.begin(), order.end()), order.end());
  return order;
}

std::vector<PlainRule> GeneralRules::choose(const std::vector<const PlainRule*>& pool) {
  const std::vector<std::size_t> order = in_visiting_order(pool);
  SpanChart chart(nonterminals_);
  const auto follows = [&](const PlainRule& rule) {
    session_.spend(chart.parse(rule.right, session_.interrupted()));
    return chart.derives(rule.left);
  };

  std::vector<std::size_t> active;  // per rule of the chart: its entry
  std::vector<bool> is_active(entries_.size());
  for (const std::size_t number : order) {
    auto& [rule, letters, derived_by] = entries_[number];
    if (derived_by &&
        std::ranges::all_of(*derived_by, [&](std::size_t used) { return is_active[used]; })) {
      continue;
    }
    if (follows(rule)) {
      derived_by.emplace();
      for (const ParseDag::Node& node : chart.derivation(rule.left).nodes) {
        derived_by->push_back(active[node.rule]);
      }
    } else {
      chart.add(rule);
      active.push_back(number);
      is_active[number] = true;
    }
  }

  std::vector<PlainRule> chosen;
  for (std::size_t rule = active.size(); rule-- > 0;) {
    chart.enable(rule, false);
    if (!follows(chart.rules()[rule])) {
      chart.enable(rule, true);
      chosen.push_back(chart.rules()[rule]);
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace gramlearn::exact
