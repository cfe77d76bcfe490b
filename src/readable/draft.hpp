#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "algebra/terms.hpp"

namespace gramlearn::readable {

// Half a grammar, being rewritten: its rules over characters, or its syntax. The rules of the other
// half are atoms here.
class Draft {
 public:
  // What a name that is still to be chosen is taken to cost, and a rule beside its name and body.
  static constexpr std::int64_t name_size = 8;
  static constexpr std::int64_t rule_overhead = 6;

  enum class Role : std::uint8_t {
    state,   // may be written out
    phrase,  // is written out only if it is trivial, or short and used once
    fixed,   // stays: it has a name, or the other half needs it
    pinned,  // stays, and means more than its body, so it never stands for an equal phrase
  };

  struct Entry {
    std::string name;  // empty if anonymous
    Role role = Role::state;
    Term reference = Terms::nothing;
    Term body = Terms::nothing;
    std::map<RuleId, std::int64_t> users;  // with the number of references in each
  };

  struct Root {
    RuleId rule;
    RuleId source;  // in the grammar that was given
  };

  Terms terms;
  bool over_tokens = false;
  std::vector<Root> roots;

  const Entry& operator[](RuleId rule) const { return entries_[rule]; }
  [[nodiscard]] RuleId size() const { return static_cast<RuleId>(entries_.size()); }
  [[nodiscard]] bool is_removable(RuleId rule) const { return entries_[rule].role < Role::fixed; }
  // References from other rules.
  [[nodiscard]] std::int64_t uses(RuleId rule) const;
  // The rules that a term refers to, in reading order and with repeats.
  [[nodiscard]] std::vector<RuleId> references(Term term) const;
  // The rules that the roots need, depth first.
  [[nodiscard]] std::vector<RuleId> live_rules() const;

  RuleId add(std::string name, Role role);
  // A reference to a new anonymous rule.
  Term extract(Term body);
  void define(RuleId rule, Term body);

 private:
  std::deque<Entry> entries_;
};

}  // namespace gramlearn::readable
