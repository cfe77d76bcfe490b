// State elimination, cheapest first. A rule is written out in its users only if the text, factored
// again, hardly grows; so the classic exponential blow-up cannot happen, and a state where many
// paths meet stays a rule. A rule's own recursion becomes a loop as late as possible, when all the
// ways around have been collected.

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "algebra/laws.hpp"
#include "grammar/components.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

// A rule used once stays if it is this long and is called, rather than jumped to.
constexpr std::int64_t max_inlined_call = 80;
constexpr std::int64_t max_inlined_phrase = 60;
constexpr std::int64_t max_inlined_nonterminal = 40;
constexpr std::size_t max_cycle = 12;
constexpr std::uint32_t max_inlined_depth = 24;
constexpr std::int64_t max_inlined_size = 3000;

Term substitute(Terms& terms, Term term, Term reference, Term body) {
  if (term == reference || !terms.may_contain(term, reference)) {
    return term == reference ? body : term;
  }
  return map_parts(
      terms, term, [&](Term part) { return substitute(terms, part, reference, body); },
      [&](const TermList& parts) { return simplify_with_parts(terms, term, parts); });
}

// The rules that a term can end in, with repeats.
std::vector<RuleId> rules_at_back(const Terms& terms, Term whole) {
  std::vector<RuleId> rules;
  for (TermList stack{whole}; !stack.empty();) {
    const Terms::Node& node = terms[stack.back()];
    stack.pop_back();
    if (node.kind == Terms::Kind::rule) {
      rules.push_back(node.value);
    } else if (node.kind == Terms::Kind::choice) {
      stack.insert(stack.end(), node.parts.begin(), node.parts.end());
    } else if (node.kind == Terms::Kind::sequence && !node.parts.empty()) {
      stack.push_back(node.parts.back());
    }
  }
  return rules;
}

class Eliminator {
 public:
  // The first run makes loops; the last one only tidies up.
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

  // States that lead back to one another would leave a list right-recursive, which costs a plain
  // Earley parser quadratic time. So they are worth more bytes to be rid of.
  void find_cycles() {
    std::vector<std::vector<std::uint32_t>> jumps(draft_.size());
    for (const RuleId rule : draft_.live_rules()) {
      jumps[rule] = rules_at_back(terms_, draft_[rule].body);
    }
    for (const std::vector<std::uint32_t>& cycle : strong_components(jumps)) {
      if (cycle.size() > 1 && cycle.size() <= max_cycle)
        in_cycles_.insert(cycle.begin(), cycle.end());
    }
  }

  // In  named ::= anonymous  the name takes over the other's body and its users.
  void adopt_aliases() {
    for (const RuleId rule : draft_.live_rules()) {
      const Term alias = draft_[rule].body;
      const RuleId other = terms_[alias].value;
      if (terms_.is(alias, Terms::Kind::rule) && draft_.is_removable(other) &&
          draft_[other].role < draft_[rule].role &&
          (draft_[rule].role != Draft::Role::pinned || draft_.uses(other) == 1)) {
        draft_.define(rule, draft_[other].body);
        write_out(other, draft_[rule].reference);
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
      return std::ranges::count(rules_at_back(terms_, draft_[user.first].body), rule) < user.second;
    });
  }

  // One symbol, perhaps with a mark.
  [[nodiscard]] bool is_trivial(Term body) const {
    const TermSpan alternatives = terms_.alternatives(body);
    const bool option = alternatives.size() == 2 && alternatives[0] == Terms::empty;
    return terms_[option ? alternatives[1] : body].parts.empty();
  }

  void try_to_inline(RuleId rule) {
    constexpr std::int64_t hopeless_growth = 400;
    const Draft::Entry& entry = draft_[rule];
    const std::int64_t size = terms_[entry.body].size;
    if (entry.role == Draft::Role::phrase && !is_trivial(entry.body) &&
        (first_run_ || draft_.uses(rule) > 1 || size > max_inlined_nonterminal)) {
      return;
    }
    if (std::get<0>(rank_of(rule)) > hopeless_growth ||
        (!in_cycles_.contains(rule) && is_too_long(rule))) {
      return;
    }
    if (is_recursive(rule) && first_run_) {
      redefine(rule, with_loops(draft_, rule), false);
    }
    if (!is_recursive(rule) && pays(rule, entry.body)) {
      write_out(rule, entry.body);
    }
  }

  [[nodiscard]] bool is_too_long(RuleId rule) const {
    const std::int64_t size = terms_[draft_[rule].body].size;
    if (first_run_) {
      return size > max_inlined_call && is_called(rule);
    }
    // It may complete a short sequence, as in  "select" rest.
    const Term user = draft_[draft_[rule].users.begin()->first].body;
    const bool completes = draft_.uses(rule) == 1 && terms_.is(user, Terms::Kind::sequence) &&
                           terms_.is(draft_[rule].body, Terms::Kind::sequence) &&
                           std::ranges::count(terms_[user].parts, draft_[rule].reference) == 1;
    return size > max_inlined_phrase && !completes;
  }

  void write_out(RuleId rule, Term body) {
    for (const auto& [user, count] : std::map(draft_[rule].users)) {
      redefine(user, user == rule ? Terms::nothing : written_out(user, rule, body));
    }
    redefine(rule, Terms::nothing);
  }

  Term written_out(RuleId user, RuleId rule, Term body) {
    return substitute(terms_, draft_[user].body, draft_[rule].reference, body);
  }

  bool pays(RuleId rule, Term body) {
    // A state is worth a few bytes to be rid of. What is repeated may return as a better phrase.
    const std::int64_t tolerance = in_cycles_.contains(rule) ? 200 : (first_run_ ? 24 : 0);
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

  void redefine(RuleId rule, Term body, bool reconsider = true) {
    std::map<RuleId, std::int64_t> change;
    for (const RuleId used : draft_.references(draft_[rule].body)) {
      --change[used];
    }
    for (const RuleId used : draft_.references(body)) {
      ++change[used];
    }
    draft_.define(rule, body);
    if (reconsider) {
      enqueue(rule);
    }
    for (const auto& [used, difference] : change) {
      if (difference != 0 && used != rule && draft_[used].users.size() <= max_watched_users) {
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
  std::set<RuleId> in_cycles_;
};

}  // namespace

void eliminate_states(Draft& draft) {
  for (const RuleId rule : draft.live_rules()) {
    draft.define(rule, unite(draft.terms, {draft[rule].body}));
  }
  Eliminator eliminator(draft, true);
  eliminator.adopt_aliases();
  eliminator.sweep();
  eliminator.adopt_aliases();
  eliminator.sweep();
  eliminator.find_cycles();
  // Writing out a state can make its user recursive again.
  for (int round = 0; round < 3; ++round) {
    eliminator.sweep();
    for (const RuleId rule : draft.live_rules()) {
      draft.define(rule, with_loops(draft, rule));
    }
  }
}

void inline_leftovers(Draft& draft) {
  Eliminator eliminator(draft, false);
  eliminator.adopt_aliases();
  eliminator.sweep();
}

}  // namespace gramlearn::readable
