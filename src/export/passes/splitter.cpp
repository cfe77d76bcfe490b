#include "export/passes/splitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "export/expressions.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {

void Split::add(Split other) {
  for (auto& [rule, tails] : other.after) {
    std::ranges::move(tails, std::back_inserter(after[rule]));
  }
  std::ranges::move(other.rest, std::back_inserter(rest));
}

void for_each_left_corner(const Expr& expr, const std::vector<bool>& nullable_rules,
                          const std::function<void(RuleId)>& visit) {
  if (expr.kind == Expr::Kind::rule) {
    visit(expr.rule);
  }
  for (const Expr& part : expr.parts) {
    for_each_left_corner(part, nullable_rules, visit);
    if (expr.kind == Expr::Kind::sequence && !is_nullable(part, nullable_rules)) {
      break;
    }
  }
}

Splitter::Splitter(Grammar& grammar) : grammar_(grammar), nullable_(nullable(to_bnf(grammar))) {
  nullable_.resize(grammar.rules.size());
}

RuleId Splitter::nonempty(RuleId rule) {
  if (!nullable_[rule]) {
    return rule;
  }
  const auto [entry, is_new] = twins_.try_emplace(rule);
  if (is_new) {
    entry->second = add_helper(grammar_, rule, "_nonempty", nothing()).rule;
    nullable_.push_back(false);
    unwritten_.insert(rule);
  }
  return entry->second;
}

RuleId Splitter::claim_nonempty(RuleId rule) {
  const RuleId twin = nonempty(rule);
  unwritten_.erase(rule);
  return twin;
}

Split Splitter::split(const Expr& expr, const std::set<RuleId>& leading) {
  bool is_affected = is_nullable(expr, nullable_);
  for_each_left_corner(expr, nullable_,
                       [&](RuleId rule) { is_affected |= leading.contains(rule); });
  if (!is_affected) {
    return {.rest = {expr}};
  }
  if (expr.kind == Expr::Kind::sequence) {
    return split_sequence(expr.parts, leading);
  }
  Split result;
  if (expr.kind == Expr::Kind::rule && leading.contains(expr.rule)) {
    result.after[nonempty(expr.rule)].emplace_back();
  } else if (expr.kind == Expr::Kind::rule) {
    result.rest.push_back(reference(nonempty(expr.rule)));
  }
  for (const Expr& part : expr.parts) {
    result.add(split(part, leading));
  }
  if (is_loop(expr)) {
    append(result, loop(expr.parts[0]));
  }
  return result;
}

// A non-empty string of L R is a non-empty L and then R or, if L is nullable, a non-empty R.
Split Splitter::split_sequence(std::span<const Expr> items, const std::set<RuleId>& leading) {
  if (items.size() <= 1) {
    return items.empty() ? Split{} : split(items[0], leading);
  }
  std::size_t nullable_items = 0;
  while (nullable_items < items.size() && is_nullable(items[nullable_items], nullable_)) {
    ++nullable_items;
  }
  const std::size_t cut = nullable_items + 1 < items.size() ? nullable_items + 1 : items.size() / 2;
  const std::span<const Expr> right = items.subspan(cut);
  Split result = split_sequence(items.first(cut), leading);
  append(result, concat({right.begin(), right.end()}));
  if (cut <= nullable_items) {
    result.add(split_sequence(right, leading));
  }
  return result;
}

void Splitter::append(Split& split, Expr suffix) {
  if (split.after.size() + (split.rest.empty() ? 0 : 1) > 1) {
    suffix = shared(std::move(suffix));
  }
  const auto extend = [&](std::vector<Expr>& alternatives) {
    Expr longer = concat({choice(std::exchange(alternatives, {})), suffix});
    written_ += size_of(longer);
    if (!is_nothing(longer)) {
      alternatives.push_back(std::move(longer));
    }
  };
  for (auto& [rule, tails] : split.after) {
    extend(tails);
  }
  extend(split.rest);
  if (written_ > limits::export_symbols) {
    throw InputError(fmt::format(
        "rule {}: rewriting it without left recursion and nullable loops takes more than {} "
        "symbols; untangle the rules that begin with one another, or export to json",
        quote(grammar_.rules[owner_].name), limits::export_symbols));
  }
}

// The star normal form of Brüggemann-Klein 1993: inside a loop, a nullable sequence is as good as
// the choice of its items, and inner marks add nothing.
void Splitter::add_loop_alternatives(const Expr& body, std::vector<Expr>& alternatives) {
  if (!is_nullable(body, nullable_)) {
    alternatives.push_back(body);
  } else if (body.kind == Expr::Kind::rule) {
    alternatives.push_back(reference(nonempty(body.rule)));
  } else {
    for (const Expr& part : body.parts) {
      add_loop_alternatives(part, alternatives);
    }
  }
}

Expr Splitter::loop(const Expr& body) {
  std::vector<Expr> alternatives;
  add_loop_alternatives(body, alternatives);
  return simplified(zero_or_more(choice(std::move(alternatives))));
}

Expr Splitter::shared(Expr expr) {
  constexpr std::size_t max_copied_size = 24;
  if (size_of(expr) <= max_copied_size) {
    return expr;
  }
  nullable_.push_back(is_nullable(expr, nullable_));
  return add_helper(grammar_, owner_, "_part", std::move(expr));
}

void Splitter::finish() {
  while (!unwritten_.empty()) {
    work_on(*unwritten_.begin());
    const RuleId twin = claim_nonempty(owner_);
    Expr body = either(split(Expr(grammar_.rules[owner_].body), {}).rest);
    grammar_.rules[twin].body = std::move(body);
  }
}

}  // namespace gramlearn::exporting
