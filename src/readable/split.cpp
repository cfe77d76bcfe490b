#include <algorithm>

#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

constexpr std::int64_t max_alternative_size = 160;
constexpr std::uint32_t max_alternative_depth = 4;
constexpr std::int64_t min_moved_size = 60;
constexpr std::size_t min_moved_tokens = 8;

// The item with a rule in place of what it groups. Marks such as ? and * stay behind.
Term moved_out(Draft& draft, Term item) {
  Terms& terms = draft.terms;
  const TermSpan parts = terms[item].parts;
  if (parts.empty()) {
    return item;
  }
  if (terms.is(item, Terms::Kind::group)) {
    return terms.group(parts[0], moved_out(draft, parts[1]), parts[2]);
  }
  if (terms.is(item, Terms::Kind::sequence)) {
    return draft.extract(item);
  }
  if (!terms.is(item, Terms::Kind::choice)) {
    return terms.loop(terms[item].kind, draft.extract(parts.front()));
  }
  if (parts.front() != Terms::empty) {
    return draft.extract(item);
  }
  return terms.choice(TermList{Terms::empty, draft.extract(terms.choice(parts.subspan(1)))});
}

// Such as the operators of an expression.
bool is_long_list_of_tokens(const Terms& terms, Term item) {
  const TermSpan alternatives = terms.alternatives(item);
  return alternatives.size() >= min_moved_tokens &&
         std::ranges::all_of(alternatives, [&](Term part) { return terms[part].parts.empty(); });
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
    if (draft.over_tokens && items.size() > 1 && is_long_list_of_tokens(terms, item)) {
      item = moved_out(draft, item);
    } else if (!terms[item].parts.empty() && terms[item].size >= min_moved_size) {
      groups.push_back(&item);
    }
  }
  std::ranges::stable_sort(groups, std::greater(), [&](Term* item) { return terms[*item].size; });
  std::int64_t size = terms[terms.sequence(items)].size;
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
