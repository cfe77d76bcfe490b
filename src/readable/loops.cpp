// Arden's rule: X = A X | B has the least solution A* B, and X = X A | B has B A*. Both hold even
// where A and B mention X. Applied from the inside out it gives lists as people write them:
// X = P ("," X | R (";" X | E)) has the solution  L (";" L)* E,  where  L = P ("," P)* R.

#include <algorithm>

#include "algebra/laws.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

class Arden {
 public:
  Arden(Draft& draft, RuleId rule, bool at_back)
      : draft_(draft), terms_(draft.terms), self_(draft[rule].reference), at_back_(at_back) {}

  // The body is  item rest,  and each round moves more of it into the item.
  Term solve(Term rest) {
    for (Term item = Terms::empty;;) {
      Sorted parts = sorted(rest);
      const bool nests = parts.mixed.size() == 1 && parts.exits.empty();
      for (Term& part : parts.agains) part = split(part).again;
      if (!nests) {
        for (const Term part : parts.mixed) {
          const auto [again, exit] = split(part);
          parts.agains.push_back(again);
          parts.exits.push_back(exit);
        }
      }
      if (!parts.agains.empty()) item = list(item, unite(terms_, parts.agains));
      if (!nests) return join(item, unite(terms_, parts.exits));
      item = join(item, outer(parts.mixed[0]));
      rest = inner(parts.mixed[0]);
    }
  }

  [[nodiscard]] bool recurs(Term term) const { return ways(term).again; }

  // The alternatives that never end in the rule itself.
  Term exits(Term body) { return terms_.choice(sorted(body).exits); }

 private:
  // A term as  again X | exit,  or as its mirror image.
  struct Split {
    Term again;
    Term exit;
  };
  struct Ways {
    bool again = false;
    bool exit = false;
  };
  // Alternatives that always end in X, those that never do, and the others.
  struct Sorted {
    TermList agains, exits, mixed;
  };

  Term join(Term outer, Term inner) {
    return concatenate(terms_, at_back_ ? TermList{outer, inner} : TermList{inner, outer});
  }

  // The item of a sequence at the recursive end, and the others.
  [[nodiscard]] Term inner(Term sequence) const {
    return at_back_ ? terms_[sequence].parts.back() : terms_[sequence].parts.front();
  }
  Term outer(Term sequence) {
    const TermSpan items = terms_.items(sequence);
    return terms_.sequence(at_back_ ? items.first(items.size() - 1) : items.subspan(1));
  }

  // What is about to be written twice.
  Term shared(Term term) {
    constexpr std::int64_t max_copied = 24;
    return terms_[term].size > max_copied ? draft_.extract(term) : term;
  }

  Term list(Term item, Term separator) {
    if (terms_.is(item, Terms::Kind::star)) {
      return repeat(terms_, unite(terms_, {terms_[item].parts[0], separator}));
    }
    item = separator == Terms::empty ? item : shared(item);
    return join(item, repeat(terms_, join(separator, item)));
  }

  [[nodiscard]] Ways ways(Term term) const {
    if (term == self_ || !terms_.may_contain(term, self_)) return {term == self_, term != self_};
    if (terms_.is(term, Terms::Kind::sequence)) return ways(inner(term));
    if (!terms_.is(term, Terms::Kind::choice)) return {false, true};
    Ways all;
    for (const Term part : terms_[term].parts) {
      const Ways own = ways(part);
      all = {all.again || own.again, all.exit || own.exit};
    }
    return all;
  }

  [[nodiscard]] Sorted sorted(Term term) const {
    Sorted result;
    for (const Term part : terms_.alternatives(term)) {
      const auto [again, exit] = ways(part);
      (again ? (exit ? result.mixed : result.agains) : result.exits).push_back(part);
    }
    return result;
  }

  Split split(Term term) {
    if (term == self_) return {Terms::empty, Terms::nothing};
    if (!recurs(term)) return {Terms::nothing, term};
    if (terms_.is(term, Terms::Kind::sequence)) {
      const auto [again, exit] = split(inner(term));
      const Term rest = exit == Terms::nothing ? outer(term) : shared(outer(term));
      return {join(rest, again), join(rest, exit)};
    }
    TermList agains;
    TermList exits;
    for (const Term part : terms_[term].parts) {
      const auto [again, exit] = split(part);
      agains.push_back(again);
      exits.push_back(exit);
    }
    return {unite(terms_, agains), unite(terms_, exits)};
  }

  Draft& draft_;
  Terms& terms_;
  Term self_;
  bool at_back_;
};

}  // namespace

Term with_loops(Draft& draft, RuleId rule) {
  // People write  s ::= "while" c s | a | b | ...  as it is, not as a loop before a long group.
  constexpr std::int64_t long_group = 50;
  Term body = draft[rule].body;
  for (const bool at_back : {true, false}) {
    Arden arden(draft, rule, at_back);
    if (!arden.recurs(body)) continue;
    const Term exits = arden.exits(body);
    const bool nests = std::ranges::count(draft.references(exits), rule) > 0 ||
                       (draft.over_tokens && draft[rule].role != Draft::Role::state);
    if (!at_back || !nests || draft.terms[exits].nullable ||
        draft.terms[exits].size <= long_group) {
      body = arden.solve(body);
    }
  }
  return body;
}

}  // namespace gramlearn::readable
