// State elimination, cheapest first. A rule is written out in its users only if the text, factored
// again, hardly grows; so the classic exponential blow-up cannot happen, and a state where many
// paths meet stays a rule. A rule's own recursion becomes a loop as late as possible, when all the
// ways around have been collected.

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "readable/algebra.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

// A rule used once stays if it is this long and is called, rather than jumped to.
constexpr std::int64_t max_inlined_call = 80;
constexpr std::int64_t max_inlined_phrase = 60;
constexpr std::uint32_t max_inlined_depth = 24;
constexpr std::int64_t max_inlined_size = 3000;

Term substitute(Terms& terms, Term term, Term reference, Term body, bool simplify) {
  if (term == reference || !terms.may_contain(term, reference)) {
    return term == reference ? body : term;
  }
  return map_parts(
      terms, term, [&](Term part) { return substitute(terms, part, reference, body, simplify); },
      [&](const TermList& parts) {
        return simplify ? simplify_with_parts(terms, term, parts) : terms.with_parts(term, parts);
      });
}

std::int64_t count_at_back(const Terms& terms, Term term, Term reference) {
  if (!terms.may_contain(term, reference)) {
    return 0;
  }
  if (terms.is(term, Terms::Kind::sequence)) {
    return count_at_back(terms, terms[term].parts.back(), reference);
  }
  std::int64_t count = term == reference ? 1 : 0;
  if (terms.is(term, Terms::Kind::choice)) {
    for (const Term part : terms[term].parts) {
      count += count_at_back(terms, part, reference);
    }
  }
  return count;
}

class Eliminator {
 public:
  // The first run simplifies and makes loops; the last one only tidies up.
  Eliminator(Draft& draft, bool first_run)
      : draft_(draft), terms_(draft.terms), first_run_(first_run) {}

  void sweep() {
    for (const RuleId rule : draft_.live_rules()) {
      enqueue(rule);
    }
    while (!queue_.empty()) {
      const Rank rank = queue_.extract(queue_.begin()).value();
      const RuleId rule = std::get<RuleId>(rank);
      if (draft_.uses(rule) == 0) {
        draft_.define(rule, Terms::nothing);
      } else if (rank_of(rule) != rank) {
        enqueue(rule);
      } else {
        try_to_inline(rule);
      }
    }
  }

  // In  named ::= anonymous  the name takes over the other's body and its users.
  void adopt_aliases() {
    for (const RuleId rule : draft_.live_rules()) {
      const Term alias = draft_[rule].body;
      if (!draft_.is_removable(rule) && terms_.is(alias, Terms::Kind::rule) &&
          draft_.is_removable(terms_[alias].value)) {
        const RuleId other = terms_[alias].value;
        draft_.define(rule, draft_[other].body);
        draft_.define(other, draft_[rule].reference);
      }
    }
  }

  // Drops  string_2 ::= string.
  void drop_namesakes() {
    for (const RuleId rule : draft_.live_rules()) {
      const Term alias = draft_[rule].body;
      if (rule != 0 && terms_.is(alias, Terms::Kind::rule) &&
          draft_[rule].name.starts_with(draft_[terms_[alias].value].name + '_')) {
        write_out(rule, alias);
      }
    }
  }

 private:
  using Rank = std::tuple<std::int64_t, bool, std::int64_t, RuleId>;

  [[nodiscard]] bool is_recursive(RuleId rule) const { return draft_[rule].users.contains(rule); }

  // An estimate of the growth comes first. What shrinks the text ranks alike.
  [[nodiscard]] Rank rank_of(RuleId rule) const {
    const std::int64_t size = terms_[draft_[rule].body].size;
    const std::int64_t growth =
        size <= Draft::name_size ? 0 : (draft_.uses(rule) - 1) * (size - Draft::name_size);
    return {growth, is_recursive(rule), size, rule};
  }

  void enqueue(RuleId rule) {
    if (draft_.is_removable(rule) && rule < first_made_) {
      queue_.insert(rank_of(rule));
    }
  }

  [[nodiscard]] bool is_called(RuleId rule) const {
    return std::ranges::any_of(draft_[rule].users, [&](const auto& user) {
      return count_at_back(terms_, draft_[user.first].body, draft_[rule].reference) < user.second;
    });
  }

  void try_to_inline(RuleId rule) {
    constexpr std::int64_t hopeless_growth = 400;
    const Draft::Entry& entry = draft_[rule];
    const std::int64_t size = terms_[entry.body].size;
    if (std::get<0>(rank_of(rule)) > hopeless_growth ||
        (first_run_ ? size > max_inlined_call && is_called(rule) : size > max_inlined_phrase)) {
      return;
    }
    const Term body =
        is_recursive(rule) && first_run_ ? with_loops(draft_, rule, false) : entry.body;
    if (std::ranges::count(draft_.references(body), rule) > 0 || !pays(rule, body)) {
      return;
    }
    write_out(rule, is_recursive(rule) ? with_loops(draft_, rule, true) : body);
  }

  void write_out(RuleId rule, Term body) {
    for (const auto& [user, count] : std::map(draft_[rule].users)) {
      redefine(user, user == rule ? Terms::nothing : written_out(user, rule, body));
    }
    redefine(rule, Terms::nothing);
  }

  Term written_out(RuleId user, RuleId rule, Term body) {
    return substitute(terms_, draft_[user].body, draft_[rule].reference, body, first_run_);
  }

  bool pays(RuleId rule, Term body) {
    // A state is worth a few bytes to be rid of. What is repeated may return as a better phrase.
    const std::int64_t tolerance = first_run_ ? 24 : 0;
    std::int64_t growth = -(terms_[body].size + Draft::name_size + Draft::rule_overhead);
    for (const auto& [user, count] : draft_[rule].users) {
      if (user == rule) {
        continue;
      }
      const Terms::Node& before = terms_[draft_[user].body];
      const Terms::Node& after = terms_[written_out(user, rule, body)];
      if (after.depth > std::max(max_inlined_depth, before.depth) ||
          after.size > std::max(max_inlined_size, before.size)) {
        return false;
      }
      growth += after.size - before.size;
    }
    return growth <= tolerance;
  }

  void redefine(RuleId rule, Term body) {
    std::map<RuleId, std::int64_t> change;
    for (const RuleId used : draft_.references(draft_[rule].body)) {
      --change[used];
    }
    for (const RuleId used : draft_.references(body)) {
      ++change[used];
    }
    draft_.define(rule, body);
    enqueue(rule);
    for (const auto& [used, difference] : change) {
      if (difference != 0 && draft_[used].users.size() <= max_watched_users) {
        enqueue(used);
      }
    }
  }

  // Ranking a rule takes time in its users, and one with many is unlikely to go anyway.
  static constexpr std::size_t max_watched_users = 32;

  Draft& draft_;
  Terms& terms_;
  bool first_run_;
  // Rules made for loops are never written out again, which is why this ends.
  RuleId first_made_ = draft_.size();
  std::set<Rank> queue_;
};

}  // namespace

void eliminate_states(Draft& draft) {
  for (const RuleId rule : draft.live_rules()) {
    draft.define(rule, unite(draft.terms, {draft[rule].body}));
  }
  Eliminator eliminator(draft, true);
  eliminator.sweep();
  eliminator.adopt_aliases();
  eliminator.sweep();
  for (const RuleId rule : draft.live_rules()) {
    draft.define(rule, with_loops(draft, rule, true));
  }
  eliminator.sweep();
}

void inline_leftovers(Draft& draft) {
  Eliminator eliminator(draft, false);
  eliminator.drop_namesakes();
  eliminator.adopt_aliases();
  eliminator.sweep();
}

}  // namespace gramlearn::readable
