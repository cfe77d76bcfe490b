#include <algorithm>
#include <array>
#include <deque>

#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

// Depth first, so that a rule stands near its first use. Named rules, which are tokens, wait until
// the phrases are done, and layout comes last.
std::vector<RuleId> top_down_order(const Draft& draft) {
  std::vector<RuleId> order;
  std::vector<bool> placed(draft.size());
  std::array<std::deque<RuleId>, 3> waiting{{{0}}};
  const auto next_queue = [&] {
    return std::ranges::find_if(waiting, [](const auto& queue) { return !queue.empty(); });
  };
  for (auto* queue = next_queue(); queue != waiting.end(); queue = next_queue()) {
    const RuleId rule = queue->front();
    queue->pop_front();
    if (placed[rule]) {
      continue;
    }
    placed[rule] = true;
    order.push_back(rule);
    std::vector<RuleId> phrases;
    for (const RuleId used : draft.references(draft[rule].body)) {
      if (draft.is_removable(used)) {
        phrases.push_back(used);
      } else {
        waiting.at(draft[used].layout ? 2 : 1).push_back(used);
      }
    }
    waiting[0].insert(waiting[0].begin(), phrases.begin(), phrases.end());
  }
  return order;
}

Expr to_expr(const Terms& terms, Term term, const std::vector<RuleId>& numbers) {
  const Terms::Node& node = terms[term];
  std::vector<Expr> parts;
  for (const Term part : node.parts) {
    if (part == Terms::empty) {
      continue;
    }
    Expr expr = to_expr(terms, part, numbers);
    if (node.kind == Terms::Kind::sequence && expr.kind == Expr::Kind::text && !parts.empty() &&
        parts.back().kind == Expr::Kind::text) {
      parts.back().text += expr.text;
    } else {
      parts.push_back(std::move(expr));
    }
  }
  switch (node.kind) {
    case Terms::Kind::chars:
      return terms.chars_of(term).size() == 1 ? literal({terms.chars_of(term).at(0)})
                                              : terms.leaf(term);
    case Terms::Kind::text:
      return terms.leaf(term);
    case Terms::Kind::rule:
      return reference(numbers[node.value]);
    case Terms::Kind::sequence:
      return sequence(std::move(parts));
    case Terms::Kind::star:
      return zero_or_more(sequence(std::move(parts)));
    case Terms::Kind::plus:
      return one_or_more(sequence(std::move(parts)));
    case Terms::Kind::choice:
      break;
  }
  const bool is_option = parts.size() < node.parts.size();
  Expr alternatives = choice(std::move(parts));
  return is_option ? zero_or_one(std::move(alternatives)) : alternatives;
}

}  // namespace

Grammar finish_draft(const Draft& draft) {
  const std::vector<RuleId> order = top_down_order(draft);
  const std::vector<std::string> names = choose_names(draft, order);
  std::vector<RuleId> numbers(draft.size());
  for (RuleId number = 0; number < order.size(); ++number) {
    numbers[order[number]] = number;
  }
  Grammar grammar;
  for (const RuleId rule : order) {
    grammar.rules.push_back({names[rule], to_expr(draft.terms, draft[rule].body, numbers)});
  }
  return grammar;
}

}  // namespace gramlearn::readable
