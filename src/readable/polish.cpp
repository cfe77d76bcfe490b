#include <algorithm>

#include "algebra/laws.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

Term with_options_at_uses(Draft& draft, Term term, const std::vector<bool>& optional) {
  Terms& terms = draft.terms;
  if (terms.is(term, Terms::Kind::rule) && optional[terms[term].value]) {
    return terms.choice(TermList{Terms::empty, term});
  }
  return map_parts(
      terms, term, [&](Term part) { return with_options_at_uses(draft, part, optional); },
      [&](const TermList& parts) {
        return terms.is(term, Terms::Kind::star) ? repeat(terms, parts.front())
                                                 : terms.with_parts(term, parts);
      });
}

// Turns  x ::= (...)?  into  x ::= ...,  with x? wherever it is used.
void move_options_to_uses(Draft& draft) {
  const std::vector<RuleId> rules = draft.live_rules();
  std::vector<bool> optional(draft.size());
  for (const RuleId rule : rules) {
    const TermSpan alternatives = draft.terms.alternatives(draft[rule].body);
    if (draft.is_removable(rule) && alternatives.size() > 1 && alternatives[0] == Terms::empty) {
      optional[rule] = true;
      draft.define(rule, draft.terms.choice(alternatives.subspan(1)));
    }
  }
  for (const RuleId rule : rules) {
    draft.define(rule, with_options_at_uses(draft, draft[rule].body, optional));
  }
}

}  // namespace

void polish(Draft& draft) {
  // An option that is a whole alternative makes its rule optional in turn.
  for (int round = 0; round < 4; ++round) {
    move_options_to_uses(draft);
  }
  for (const RuleId rule : draft.live_rules()) {
    draft.define(rule, with_pluses(draft.terms, draft[rule].body));
  }
}

}  // namespace gramlearn::readable
