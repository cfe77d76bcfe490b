#include <algorithm>

#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

constexpr std::int64_t max_alternative_size = 160;
constexpr std::uint32_t max_alternative_depth = 4;
constexpr std::int64_t min_moved_size = 60;

// The item with a rule in place of what it groups. Marks such as ? and * stay behind.
Term moved_out(Draft& draft, Term item) {
  Terms& terms = draft.terms;
  const TermSpan parts = terms[item].parts;
  if (!terms.is(item, Terms::Kind::choice)) {
    return terms.loop(terms[item].kind, draft.extract(parts.front()));
  }
  if (parts.front() != Terms::empty) {
    return draft.extract(item);
  }
  return terms.choice(TermList{Terms::empty, draft.extract(terms.choice(parts.subspan(1)))});
}

Term shortened(Draft& draft, Term long_alternative);

Term with_short_alternatives(Draft& draft, Term term) {
  TermList alternatives;
  for (const Term alternative : draft.terms.alternatives(term)) {
    alternatives.push_back(shortened(draft, alternative));
  }
  return draft.terms.choice(alternatives);
}

Term with_short_groups(Draft& draft, Term alternative) {
  TermList items;
  for (const Term item : draft.terms.items(alternative)) {
    items.push_back(map_parts(draft.terms, item,
                              [&](Term part) { return with_short_alternatives(draft, part); }));
  }
  return draft.terms.sequence(items);
}

// Inner groups go first, so that the outline stays in the rule.
Term shortened(Draft& draft, Term long_alternative) {
  Terms& terms = draft.terms;
  const Term alternative = with_short_groups(draft, long_alternative);
  TermList items(terms.items(alternative).begin(), terms.items(alternative).end());
  std::vector<Term*> groups;
  for (Term& item : items) {
    if (!terms[item].parts.empty() && terms[item].size >= min_moved_size) {
      groups.push_back(&item);
    }
  }
  std::ranges::stable_sort(groups, std::greater(), [&](Term* item) { return terms[*item].size; });
  std::int64_t size = terms[alternative].size;
  for (Term* item : groups) {
    if (size > max_alternative_size || terms[*item].depth > max_alternative_depth) {
      size -= terms[*item].size - Draft::name_size;
      *item = moved_out(draft, *item);
    }
  }
  return terms.sequence(items);
}

}  // namespace

void split_long_rules(Draft& draft) {
  for (const RuleId rule : draft.live_rules()) {
    // A rule that is one group, with at most a token beside it, would become a mere alias.
    const Term body = draft[rule].body;
    const TermSpan items = draft.terms.items(body);
    const bool one_group = std::ranges::any_of(items, [&](Term item) {
      return draft.terms[body].size - draft.terms[item].size <= Draft::name_size;
    });
    draft.define(rule, one_group && !draft.terms.is(body, Terms::Kind::choice)
                           ? with_short_groups(draft, body)
                           : with_short_alternatives(draft, body));
  }
}

}  // namespace gramlearn::readable
