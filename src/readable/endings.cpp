#include <algorithm>

#include "grammar/any_case.hpp"
#include "readable/steps.hpp"
#include "readable/words.hpp"

namespace gramlearn::readable {
namespace {

// Undoes the factoring in  ("do" | "while" x "do") block "end",  so that each clause reads whole.
// An ending of one symbol is handed out only in a list of alternatives.
Term with_own_ending(Terms& terms, Term term, bool listed) {
  constexpr std::int64_t max_copied = 32;
  const auto is_clause = [&](Term phrase) {
    const TermSpan items = terms.items(phrase);
    return items.size() > 1 && is_keyword(terms, items[0]);
  };
  const TermSpan items = terms.items(term);
  if (items.size() < 2 || terms[term].size - terms[items[0]].size > max_copied) return term;
  const TermSpan starts = terms.alternatives(items[0]);
  const Term ending = terms.sequence(items.subspan(1));
  if (starts.size() < (starts[0] == Terms::empty ? 3 : 2) ||
      std::ranges::none_of(starts, is_clause) ||
      (!listed && terms[ending].parts.empty() && !is_keyword(terms, ending))) {
    return term;
  }
  return map_parts(terms, items[0], [&](Term start) {
    return with_own_ending(terms, terms.sequence(TermList{start, ending}), listed);
  });
}

// Only the alternatives of a whole rule or of a loop are clauses.
Term with_whole_clauses(Terms& terms, Term term, bool outermost, bool listed) {
  const bool loops = terms.is(term, Terms::Kind::star) || terms.is(term, Terms::Kind::plus);
  const bool lists = outermost && terms.is(term, Terms::Kind::choice);
  term = map_parts(terms, term, [&](Term part) {
    return with_whole_clauses(terms, part, loops || lists, lists);
  });
  return outermost ? with_own_ending(terms, term, listed) : term;
}

// Undoes the factoring in  ("GE" | "POS") "T".
Term with_whole_words(Terms& terms, Term term) {
  constexpr std::size_t max_words = 6;
  const auto is_letter = [&](Term item) {
    if (!terms.is(item, Terms::Kind::chars)) return false;
    const CharSet cases = both_cases(terms.chars_of(item).at(0));
    return cases.size() == 2 && (terms.chars_of(item) - cases).empty();
  };
  const auto is_word = [&](Term word) {
    return word != Terms::empty && std::ranges::all_of(terms.items(word), is_letter);
  };
  TermList items;
  for (const Term item : terms.items(term)) {
    const TermSpan words = items.empty() ? TermSpan() : terms.alternatives(items.back());
    if (is_letter(item) && words.size() > 1 && words.size() <= max_words &&
        std::ranges::all_of(words, is_word)) {
      items.back() = map_parts(terms, items.back(),
                               [&](Term word) { return terms.sequence(TermList{word, item}); });
    } else {
      items.push_back(item);
    }
  }
  return map_parts(terms, terms.sequence(items),
                   [&](Term part) { return with_whole_words(terms, part); });
}

}  // namespace

void restore_endings(Draft& draft) {
  for (const RuleId rule : draft.live_rules()) {
    const Term body = draft[rule].body;
    draft.define(rule, draft.over_tokens ? with_whole_clauses(draft.terms, body, true, false)
                                         : with_whole_words(draft.terms, body));
  }
}

}  // namespace gramlearn::readable
