#include "readable/draft.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::readable {

std::int64_t Draft::uses(RuleId rule) const {
  std::int64_t total = 0;
  for (const auto& [user, count] : entries_[rule].users) {
    total += user == rule ? 0 : count;
  }
  return total;
}

std::vector<RuleId> Draft::references(Term term) const {
  std::vector<RuleId> rules;
  for (TermList stack{term}; !stack.empty();) {
    const Terms::Node& node = terms[stack.back()];
    stack.pop_back();
    if (node.kind == Terms::Kind::rule) {
      rules.push_back(node.value);
    }
    stack.insert(stack.end(), node.parts.rbegin(), node.parts.rend());
  }
  return rules;
}

std::vector<RuleId> Draft::live_rules() const {
  std::vector<bool> seen(entries_.size());
  std::vector<RuleId> rules;
  std::vector<RuleId> stack;
  std::for_each(roots.rbegin(), roots.rend(),
                [&](const Root& root) { stack.push_back(root.rule); });
  while (!stack.empty()) {
    const RuleId rule = stack.back();
    stack.pop_back();
    if (!seen[rule]) {
      seen[rule] = true;
      rules.push_back(rule);
      const std::vector<RuleId> used = references(entries_[rule].body);
      stack.insert(stack.end(), used.rbegin(), used.rend());
    }
  }
  return rules;
}

RuleId Draft::add(std::string name, Role role) {
  const Term reference = terms.rule(size(), name.empty() ? name_size : name.size());
  entries_.push_back({.name = std::move(name), .role = role, .reference = reference});
  return size() - 1;
}

Term Draft::extract(Term body) {
  const RuleId rule = add("", Role::state);
  define(rule, body);
  return entries_[rule].reference;
}

void Draft::define(RuleId rule, Term body) {
  for (const RuleId used : references(std::exchange(entries_[rule].body, body))) {
    entries_[used].users.erase(rule);
  }
  for (const RuleId used : references(body)) {
    ++entries_[used].users[rule];
  }
}

}  // namespace gramlearn::readable
