// Arden's rule: X = A X | B has the least solution A* B, and X = X A | B has B A*. Both hold even
// where A and B mention X.

#include <algorithm>

#include "readable/algebra.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

class Arden {
 public:
  Arden(Draft& draft, RuleId rule, bool commit)
      : draft_(draft), terms_(draft.terms), self_(draft[rule].reference), commit_(commit) {}

  Term solve(Term body, bool at_back) {
    at_back_ = at_back;
    const auto [again, exit] = split(body);
    return again == Terms::nothing ? body : join(repeat(terms_, again), exit);
  }

  // What the new rules save, or would.
  [[nodiscard]] std::int64_t saved() const { return saved_; }

 private:
  // A term as  again X | exit,  or as its mirror image.
  struct Split {
    Term again;
    Term exit;
  };

  Term join(Term outer, Term inner) {
    return concatenate(terms_, at_back_ ? TermList{outer, inner} : TermList{inner, outer});
  }

  Split split(Term term) {
    const Terms::Node& node = terms_[term];
    if (term == self_) {
      return {Terms::empty, Terms::nothing};
    }
    if (!terms_.may_contain(term, self_)) {
      return {Terms::nothing, term};
    }
    if (node.kind == Terms::Kind::sequence) {
      return split_sequence(term, node.parts);
    }
    TermList agains;
    TermList exits;
    for (const Term part : node.kind == Terms::Kind::choice ? TermSpan(node.parts) : TermSpan()) {
      const auto [again, exit] = split(part);
      agains.push_back(again);
      exits.push_back(exit);
    }
    const Term again = unite(terms_, agains);
    return {again, again == Terms::nothing ? term : unite(terms_, exits)};
  }

  Split split_sequence(Term term, TermSpan items) {
    constexpr std::int64_t max_copied = 40;
    const auto [again, exit] = split(at_back_ ? items.back() : items.front());
    if (again == Terms::nothing) {
      return {again, term};
    }
    Term rest = terms_.sequence(at_back_ ? items.first(items.size() - 1) : items.subspan(1));
    if (exit != Terms::nothing && terms_[rest].size > max_copied) {
      saved_ += terms_[rest].size - 3 * Draft::name_size - Draft::rule_overhead;
      rest = commit_ ? draft_.extract(rest) : rest;
    }
    return {join(rest, again), join(rest, exit)};
  }

  Draft& draft_;
  Terms& terms_;
  Term self_;
  bool commit_;
  bool at_back_ = true;
  std::int64_t saved_ = 0;
};

}  // namespace

Term with_loops(Draft& draft, RuleId rule, bool commit) {
  // A loop is worth some bytes. But people write  s ::= "while" c s | a | b | ...  as it is, and
  // not as a loop before a long group.
  constexpr std::int64_t loop_bonus = 20;
  constexpr std::int64_t long_group = 50;
  const Terms& terms = draft.terms;
  Term body = draft[rule].body;
  for (const bool at_back : {true, false}) {
    Arden trial(draft, rule, false);
    const Term looped = trial.solve(body, at_back);
    if (looped == body || looped == Terms::empty) {
      body = looped;
      continue;
    }
    const Term last = terms.items(looped).back();
    const bool before_group = terms.is(last, Terms::Kind::choice) &&
                              terms[last].size > long_group &&
                              std::ranges::count(draft.references(looped), rule) > 0;
    const std::int64_t growth = terms[looped].size - trial.saved() - terms[body].size;
    if (growth <= (before_group ? -loop_bonus : loop_bonus)) {
      body = commit ? Arden(draft, rule, true).solve(body, at_back) : looped;
    }
  }
  return body;
}

}  // namespace gramlearn::readable
