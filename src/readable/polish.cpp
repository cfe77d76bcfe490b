#include <algorithm>

#include "readable/algebra.hpp"
#include "readable/brackets.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

Term with_pluses(Terms& terms, Term term) {
  if (terms.is(term, Terms::Kind::sequence)) {
    TermList items;
    for (const Term item : terms[term].parts) {
      items.push_back(item);
      if (terms.ends_plus(items, items.size() - 1)) {
        const Term operand = terms[item].parts.front();
        items.resize(items.size() - terms.items(operand).size());
        items.back() = terms.loop(Terms::Kind::plus, operand);
      }
    }
    term = terms.sequence(items);
  }
  return map_parts(terms, term, [&](Term part) { return with_pluses(terms, part); });
}

bool leaves_bracket_open(const Terms& terms, Term term) {
  int open = 0;
  for (const Term item : terms.items(term)) {
    const bool is_group = terms.is(item, Terms::Kind::choice);
    open += is_group
                ? std::ranges::all_of(terms[item].parts,
                                      [&](Term part) { return leaves_bracket_open(terms, part); })
                : bracket_step(terms, item);
  }
  return open > 0;
}

// Undoes the factoring in  ("(" a | "f" "(" b) ")",  which saves little and reads badly.
Term with_brackets_paired(Terms& terms, Term term) {
  constexpr std::int64_t max_copied = 24;
  const TermSpan parts = terms.items(term);
  TermList items;
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    items.push_back(*part);
    if (!terms.is(*part, Terms::Kind::choice) || !leaves_bracket_open(terms, *part)) {
      continue;
    }
    const auto closer =
        std::find_if(part + 1, parts.end(), [&](Term item) { return bracket_step(terms, item); });
    if (closer == parts.end() || bracket_step(terms, *closer) > 0) {
      continue;
    }
    const Term suffix = terms.sequence({part + 1, closer + 1});
    if (terms[suffix].size <= max_copied) {
      items.back() = map_parts(terms, *part, [&](Term alternative) {
        return terms.sequence(TermList{alternative, suffix});
      });
      part = closer;
    }
  }
  return map_parts(terms, terms.sequence(items),
                   [&](Term part) { return with_brackets_paired(terms, part); });
}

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
    draft.define(rule,
                 with_brackets_paired(draft.terms, with_pluses(draft.terms, draft[rule].body)));
  }
}

}  // namespace gramlearn::readable
