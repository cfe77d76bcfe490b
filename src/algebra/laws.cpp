#include "algebra/laws.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace gramlearn {
namespace {

using Kind = Terms::Kind;

Term body_of(const Terms& terms, Term loop) { return terms[loop].parts.front(); }

// x, if `term` is x+ or x x*.
std::optional<Term> plus_operand(const Terms& terms, Term term) {
  if (terms.is(term, Kind::plus)) {
    return body_of(terms, term);
  }
  const TermSpan items = terms.items(term);
  if (items.size() < 2 || !terms.ends_plus(items, items.size() - 1) ||
      terms.items(body_of(terms, items.back())).size() + 1 != items.size()) {
    return std::nullopt;
  }
  return body_of(terms, items.back());
}

// Appends `item`, by x* x* = x*, (x y)* x = x (y x)* and x* (y x*)* = (x | y)*.
void append_item(Terms& terms, TermList& items, Term item) {
  if (items.empty() || !terms.is(items.back(), Kind::star)) {
    items.push_back(item);
    return;
  }
  const Term last = items.back();
  const TermSpan looped = terms.items(body_of(terms, last));
  const TermSpan next = terms.is(item, Kind::star) ? terms.items(body_of(terms, item)) : TermSpan();
  if (!next.empty() && next.back() == last) {
    const Term other = terms.sequence(next.first(next.size() - 1));
    items.back() = repeat(terms, unite(terms, {body_of(terms, last), other}));
  } else if (looped.front() == item) {
    TermList rotated(looped.begin() + 1, looped.end());
    rotated.push_back(item);
    items.pop_back();
    append_item(terms, items, item);
    append_item(terms, items, terms.loop(Kind::star, terms.sequence(rotated)));
  } else if (item != last) {
    items.push_back(item);
  }
}

enum class End : std::uint8_t { front, back };

Term item_from(End end, TermSpan items, std::size_t index) {
  return items[end == End::front ? index : items.size() - 1 - index];
}

// Alternatives with the same item at `end`, as one.
Term factored(Terms& terms, const TermList& group, End end) {
  const TermSpan model = terms.items(group.front());
  std::size_t common = 1;
  while (std::ranges::all_of(group, [&](Term term) {
    const TermSpan items = terms.items(term);
    return common < items.size() && item_from(end, items, common) == item_from(end, model, common);
  })) {
    ++common;
  }
  TermList rests;
  for (const Term term : group) {
    const TermSpan items = terms.items(term);
    const std::size_t size = items.size() - common;
    rests.push_back(terms.sequence(end == End::front ? items.last(size) : items.first(size)));
  }
  const Term rest = unite(terms, rests);
  return end == End::front ? concatenate(terms, {terms.sequence(model.first(common)), rest})
                           : concatenate(terms, {rest, terms.sequence(model.last(common))});
}

// One pass over the alternatives of `whole`, for the items at one end that `wanted` admits.
template <typename Wanted>
Term factor_end(Terms& terms, Term whole, End end, Wanted wanted) {
  const TermSpan alternatives = terms.alternatives(whole);
  std::map<Term, TermList> groups;
  TermList result;
  for (const Term alternative : alternatives) {
    const TermSpan items = terms.items(alternative);
    const bool grouped = !items.empty() && wanted(item_from(end, items, 0));
    (grouped ? groups[item_from(end, items, 0)] : result).push_back(alternative);
  }
  // In  x (a | b) | a | b  the last two are the item (a | b) once more, spread out.
  TermList spread;
  for (auto& [item, group] : groups) {
    if (terms.is(item, Kind::choice) && std::ranges::includes(alternatives, terms[item].parts)) {
      group.push_back(item);
      spread.insert(spread.end(), terms[item].parts.begin(), terms[item].parts.end());
    }
  }
  if (spread.empty() && groups.size() + result.size() == alternatives.size()) {
    return whole;
  }
  for (const auto& [item, group] : groups) {
    result.push_back(group.size() == 1 ? group.front() : factored(terms, group, end));
  }
  std::ranges::sort(spread);
  std::erase_if(result, [&](Term term) { return std::ranges::binary_search(spread, term); });
  return terms.choice(result);
}

// "(" a ")" | "(" b ")" = "(" (a | b) ")".
Term join_groups(Terms& terms, Term whole) {
  std::map<std::pair<Term, Term>, TermList> interiors;
  TermList result;
  for (const Term alternative : terms.alternatives(whole)) {
    const TermList& parts = terms[alternative].parts;
    if (terms.is(alternative, Kind::group)) {
      interiors[{parts[0], parts[2]}].push_back(parts[1]);
    } else {
      result.push_back(alternative);
    }
  }
  for (const auto& [pair, inside] : interiors) {
    const Term interior = inside.size() == 1 ? inside[0] : unite(terms, inside);
    result.push_back(terms.group(pair.first, interior, pair.second));
  }
  return terms.choice(result);
}

// Drops the empty string where another alternative has it, or can: "" | x x* = x*.
Term without_needless_empty(Terms& terms, Term whole) {
  const TermSpan alternatives = terms.alternatives(whole);
  if (alternatives.size() < 2 || alternatives.front() != Terms::empty) {
    return whole;
  }
  TermList others(alternatives.begin() + 1, alternatives.end());
  if (const std::optional<Term> operand = plus_operand(terms, others.front());
      operand && others.size() == 1) {
    return repeat(terms, *operand);
  }
  const Term rest = terms.choice(others);
  return terms[rest].nullable ? rest : whole;
}

}  // namespace

Term concatenate(Terms& terms, const TermList& parts) {
  TermList items;
  for (const Term part : parts) {
    for (const Term item : terms.items(part)) {
      append_item(terms, items, item);
    }
  }
  return terms.sequence(items);
}

Term unite(Terms& terms, const TermList& parts) {
  // Rules at the back go first: that is where the paths of an automaton meet again.
  const auto is_rule = [&](Term item) { return terms.is(item, Kind::rule); };
  const auto any = [](Term) { return true; };
  Term whole = terms.choice(parts);
  for (std::size_t before = SIZE_MAX;
       terms.is(whole, Kind::choice) && terms[whole].parts.size() < before;) {
    before = terms[whole].parts.size();
    whole = factor_end(terms, whole, End::back, is_rule);
    whole = factor_end(terms, whole, End::front, any);
    whole = join_groups(terms, factor_end(terms, whole, End::back, any));
  }
  return without_needless_empty(terms, whole);
}

Term repeat(Terms& terms, Term part) {
  TermList operands;
  for (const Term alternative : terms.alternatives(part)) {
    if (terms.is(alternative, Kind::star)) {
      operands.push_back(body_of(terms, alternative));
    } else if (alternative != Terms::empty) {
      operands.push_back(plus_operand(terms, alternative).value_or(alternative));
    }
  }
  const Term operand = terms.choice(operands);
  return operands.empty() ? Terms::empty : terms.loop(Kind::star, operand);
}

Term one_or_other(Terms& terms, const TermList& parts) {
  return without_needless_empty(terms, terms.choice(parts));
}

Term with_pluses(Terms& terms, Term term) {
  if (terms.is(term, Kind::sequence)) {
    TermList items;
    for (const Term item : terms[term].parts) {
      if (terms.is(item, Kind::star) && !items.empty() && items.back() == item) continue;
      items.push_back(item);
      if (terms.ends_plus(items, items.size() - 1)) {
        const Term operand = terms[item].parts.front();
        items.resize(items.size() - terms.items(operand).size());
        items.back() = terms.loop(Kind::plus, operand);
      }
    }
    term = terms.sequence(items);
  }
  return map_parts(terms, term, [&](Term part) { return with_pluses(terms, part); });
}

Term simplify_with_parts(Terms& terms, Term like, const TermList& parts) {
  if (terms.is(like, Kind::sequence)) {
    return concatenate(terms, parts);
  }
  if (terms.is(like, Kind::choice)) {
    return unite(terms, parts);
  }
  return terms.is(like, Kind::star) ? repeat(terms, parts.front()) : terms.with_parts(like, parts);
}

}  // namespace gramlearn
