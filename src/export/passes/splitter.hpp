#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn::exporting {

// The non-empty strings of an expression, sorted by how they begin. Each list is a choice.
struct Split {
  // A leading rule, and what may follow it.
  std::map<RuleId, std::vector<Expr>> after;
  // The strings that begin in any other way.
  std::vector<Expr> rest;

  void add(Split other);
};

// Visits the rules that can stand first in what `expr` derives.
void for_each_left_corner(const Expr& expr, const std::vector<bool>& nullable_rules,
                          const std::function<void(RuleId)>& visit);

// Takes the empty string out of expressions. A nullable rule gets a twin for its other strings when
// one is first needed. No step multiplies optional parts out: n of them in a row cost n log n.
// Rules are added to the grammar, so references into it do not last across a call.
class Splitter {
 public:
  explicit Splitter(Grammar& grammar);

  [[nodiscard]] const std::vector<bool>& nullable_rules() const { return nullable_; }

  // The rule that later helpers are named after.
  void work_on(RuleId rule) { owner_ = rule; }

  // The rule that holds the non-empty strings of `rule`; the caller takes on writing its body.
  RuleId claim_nonempty(RuleId rule);

  // The keys of the result are the non-empty forms of the rules in `leading`.
  Split split(const Expr& expr, const std::set<RuleId>& leading);

  // Puts `suffix` behind every string of `split`.
  void append(Split& split, Expr suffix);

  // body*, with a body that is not nullable.
  Expr loop(const Expr& body);

  // An equal expression that is cheap to copy.
  Expr shared(Expr expr);

  // Writes the bodies of the twins that nobody has claimed.
  void finish();

 private:
  RuleId nonempty(RuleId rule);
  Split split_sequence(std::span<const Expr> items, const std::set<RuleId>& leading);
  void add_loop_alternatives(const Expr& body, std::vector<Expr>& alternatives);

  Grammar& grammar_;
  std::vector<bool> nullable_;
  std::map<RuleId, RuleId> twins_;
  std::set<RuleId> unwritten_;  // rules whose twins have no body yet
  RuleId owner_ = 0;
  std::size_t written_ = 0;
};

}  // namespace gramlearn::exporting
