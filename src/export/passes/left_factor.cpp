#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"

namespace gramlearn::exporting {
namespace {

// An alternative with one item for each character of text, last item first.
using Backwards = std::vector<Expr>;

Backwards taken_apart(const Expr& alternative) {
  Backwards items;
  for (const Expr& item : items_of(alternative)) {
    if (item.kind != Expr::Kind::text) {
      items.push_back(item);
    }
    for (const char32_t code : item.text) {
      items.push_back(literal({code}));
    }
  }
  std::ranges::reverse(items);
  return items;
}

Expr put_together(Backwards items) {
  std::ranges::reverse(items);
  return concat(std::move(items));
}

// What is left of an alternative may be a choice or an option, whose own alternatives join the
// rest.
void add_opened(Backwards items, std::vector<Backwards>& alternatives) {
  const Expr::Kind kind = items.size() == 1 ? items[0].kind : Expr::Kind::sequence;
  if (kind != Expr::Kind::choice && kind != Expr::Kind::optional) {
    alternatives.push_back(std::move(items));
    return;
  }
  for (const Expr& part : items[0].parts) {
    add_opened(taken_apart(part), alternatives);
  }
  if (kind == Expr::Kind::optional) {
    alternatives.emplace_back();
  }
}

// Alternatives with the same first item, in the order of their first appearance.
std::vector<std::vector<Backwards>> grouped_by_first_item(std::vector<Backwards> alternatives) {
  std::map<Expr, std::size_t, ExprOrder> index;
  std::vector<std::vector<Backwards>> groups;
  for (Backwards& items : alternatives) {
    const auto [entry, is_new] =
        index.try_emplace(items.empty() ? Expr{} : items.back(), groups.size());
    if (is_new) {
      groups.emplace_back();
    }
    groups[entry->second].push_back(std::move(items));
  }
  return groups;
}

std::vector<Expr> take_common_prefix(std::vector<Backwards>& group) {
  std::vector<Expr> prefix;
  const auto agrees = [&](const Backwards& items) {
    return !items.empty() && items.back() == group[0].back();
  };
  while (std::ranges::all_of(group, agrees)) {
    prefix.push_back(std::move(group[0].back()));
    for (Backwards& items : group) {
      items.pop_back();
    }
  }
  return prefix;
}

Expr factored(std::vector<Backwards> alternatives, Grammar& grammar, RuleId owner,
              std::size_t depth) {
  constexpr std::size_t max_depth = 16;
  std::vector<Expr> result;
  if (depth == max_depth) {
    // The helper gets its own turn later, which bounds the recursion.
    for (Backwards& items : alternatives) {
      result.push_back(put_together(std::move(items)));
    }
    return add_helper(grammar, owner, "_tail", either(std::move(result)));
  }
  for (std::vector<Backwards>& group : grouped_by_first_item(std::move(alternatives))) {
    if (group.size() == 1 || group[0].empty()) {
      result.push_back(put_together(std::move(group[0])));
      continue;
    }
    std::vector<Expr> items = take_common_prefix(group);
    std::vector<Backwards> tails;
    for (Backwards& tail : group) {
      add_opened(std::move(tail), tails);
    }
    items.push_back(factored(std::move(tails), grammar, owner, depth + 1));
    result.push_back(concat(std::move(items)));
  }
  return either(std::move(result));
}

}  // namespace

void left_factor(Grammar& grammar) {
  rebuild_rules(grammar, [&](Expr expr, RuleId owner) {
    if (expr.kind != Expr::Kind::choice) {
      return expr;
    }
    std::vector<Backwards> alternatives;
    for (const Expr& alternative : expr.parts) {
      alternatives.push_back(taken_apart(alternative));
    }
    return factored(std::move(alternatives), grammar, owner, 0);
  });
  tidy(grammar);
}

}  // namespace gramlearn::exporting
