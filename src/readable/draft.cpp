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

bool Draft::is_layout(Term term) const {
  const Terms::Node& node = terms[term];
  if (node.kind == Terms::Kind::rule) {
    return entries_[node.value].layout;
  }
  if (node.kind == Terms::Kind::chars) {
    return (terms.chars_of(term) - CharSet('\t', '\r') - CharSet(' ')).empty();
  }
  return node.kind != Terms::Kind::text &&
         std::ranges::all_of(node.parts, [&](Term part) { return is_layout(part); });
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
  std::vector<RuleId> rules{0};
  seen[0] = true;
  for (std::size_t next = 0; next < rules.size(); ++next) {
    for (const RuleId rule : references(entries_[rules[next]].body)) {
      if (!seen[rule]) {
        seen[rule] = true;
        rules.push_back(rule);
      }
    }
  }
  return rules;
}

RuleId Draft::add(std::string name, bool layout) {
  const Term reference = terms.rule(size(), name.empty() ? name_size : name.size());
  entries_.push_back({.name = std::move(name), .reference = reference, .layout = layout});
  return size() - 1;
}

Term Draft::extract(Term body) {
  const RuleId rule = add("", is_layout(body));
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
