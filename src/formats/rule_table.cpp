#include "formats/rule_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {

RuleId RuleTable::mention(const std::string& name, std::size_t offset) {
  const auto [number, is_new] = numbers_.try_emplace(name, static_cast<RuleId>(entries_.size()));
  if (is_new) {
    entries_.push_back({.rule = {.name = name}, .offset = offset});
  }
  return number->second;
}

void RuleTable::define(const std::string& name, std::size_t offset, Expr body) {
  order_.push_back(mention(name, offset));
  Entry& entry = entries_[order_.back()];
  if (entry.defined) {
    throw InputError(
        located(source_, text_, offset,
                fmt::format("rule {} is already defined on line {}; rename one, or join them as "
                            "alternatives",
                            quote(name), position_of(text_, entry.offset).line)));
  }
  entry = {{name, std::move(body)}, offset, true};
}

Grammar RuleTable::finish(std::optional<RuleId> start, std::optional<Lexis> lexis) && {
  for (const Entry& entry : entries_) {
    if (!entry.defined) {
      throw InputError(located(source_, text_, entry.offset,
                               fmt::format("rule {} is not defined; define it, or correct the name",
                                           quote(entry.rule.name))));
    }
  }
  if (order_.empty()) {
    throw InputError(fmt::format("{}:1:1: the grammar has no rules; add a start rule", source_));
  }
  if (start) {
    const auto place = std::ranges::find(order_, *start);
    std::rotate(order_.begin(), place, place + 1);
  }
  Grammar grammar;
  std::vector<RuleId> final_number(entries_.size());
  for (const RuleId number : order_) {
    final_number[number] = static_cast<RuleId>(grammar.rules.size());
    grammar.rules.push_back(std::move(entries_[number].rule));
  }
  for (Rule& rule : grammar.rules) {
    for_each_expr(rule.body, [&](Expr& expr) {
      if (expr.kind == Expr::Kind::rule) {
        expr.rule = final_number[expr.rule];
      }
    });
  }
  if (lexis) {
    for_each_declared_rule(*lexis, [&](RuleId& rule) { rule = final_number[rule]; });
    grammar.lexis = std::move(lexis);
  }
  return grammar;
}

}  // namespace gramlearn
