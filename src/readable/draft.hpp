#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "readable/terms.hpp"

namespace gramlearn::readable {

// The grammar being rewritten. Rule 0 is the start.
class Draft {
 public:
  // What a name that is still to be chosen is taken to cost, and a rule beside its name and body.
  static constexpr std::int64_t name_size = 8;
  static constexpr std::int64_t rule_overhead = 6;

  struct Entry {
    std::string name;  // empty if anonymous
    Term reference = Terms::nothing;
    Term body = Terms::nothing;
    std::map<RuleId, std::int64_t> users;  // with the number of references in each
    bool layout = false;                   // white space, which belongs to the token before it
  };

  Terms terms;

  const Entry& operator[](RuleId rule) const { return entries_[rule]; }
  [[nodiscard]] RuleId size() const { return static_cast<RuleId>(entries_.size()); }
  [[nodiscard]] bool is_removable(RuleId rule) const {
    return rule != 0 && entries_[rule].name.empty();
  }
  // References from other rules.
  [[nodiscard]] std::int64_t uses(RuleId rule) const;
  [[nodiscard]] bool is_layout(Term term) const;
  // The rules that a term refers to, in reading order and with repeats.
  [[nodiscard]] std::vector<RuleId> references(Term term) const;
  // The rules that the start needs.
  [[nodiscard]] std::vector<RuleId> live_rules() const;

  RuleId add(std::string name, bool layout = false);
  // A reference to a new anonymous rule.
  Term extract(Term body);
  void define(RuleId rule, Term body);

 private:
  std::deque<Entry> entries_;
};

// `term` with `change` applied to its parts, and put together again by `make` if any differs.
template <typename Change, typename Make>
Term map_parts(const Terms& terms, Term term, Change change, Make make) {
  TermList parts = terms[term].parts;
  for (Term& part : parts) {
    part = change(part);
  }
  return parts == terms[term].parts ? term : make(parts);
}

template <typename Change>
Term map_parts(Terms& terms, Term term, Change change) {
  return map_parts(terms, term, change,
                   [&](const TermList& parts) { return terms.with_parts(term, parts); });
}

}  // namespace gramlearn::readable
