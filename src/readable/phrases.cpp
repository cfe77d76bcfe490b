// A phrase is a run of items, a set of alternatives, or any other term. Each round collects the
// repeated ones with the rules that hold them, and takes them greedily by the bytes they save.
// Taking one may spoil others, so each is counted again when its turn comes.

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>
#include <queue>
#include <set>

#include "algebra/laws.hpp"
#include "grammar/any_case.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

class PhraseFinder {
 public:
  // Before state elimination, only the alternatives of whole rules are shared, whatever they save.
  PhraseFinder(Draft& draft, bool states) : draft_(draft), terms_(draft.terms), states_(states) {}

  void run() {
    constexpr int max_rounds = 8;
    for (int round = 0; round < max_rounds && take_phrases(collect()); ++round) {
    }
  }

 private:
  using Holders = std::map<Term, std::set<RuleId>>;

  struct Place {
    RuleId rule;
    TermSpan parts;
  };

  Holders collect() {
    Holders holders;
    std::vector<Place> sequences;
    std::vector<Place> choices;
    for (const RuleId rule : draft_.live_rules()) {
      for (TermList stack{draft_[rule].body}; !stack.empty();) {
        const Term term = stack.back();
        const TermSpan parts = terms_[term].parts;
        stack.pop_back();
        if (terms_.is(term, Terms::Kind::choice) && !parts.empty()) {
          // An option stays visible where it is used.
          choices.push_back({rule, parts.subspan(!states_ && parts[0] == Terms::empty ? 1 : 0)});
        }
        if (states_) {
          for (const Term alternative : terms_.alternatives(term)) {
            if (terms_.items(alternative).size() > 1) holders[alternative].insert(rule);
          }
          break;
        }
        if (terms_.is(term, Terms::Kind::sequence)) {
          sequences.push_back({rule, parts});
        } else if (terms_[term].size > Draft::name_size && !terms_.is(term, Terms::Kind::atom) &&
                   (!terms_.is(term, Terms::Kind::choice) || term == draft_[rule].body)) {
          holders[term].insert(rule);
        }
        stack.insert(stack.end(), parts.begin(), parts.end());
      }
    }
    collect_runs(sequences, holders);
    collect_subsets(choices, holders);
    return holders;
  }

  void collect_runs(const std::vector<Place>& sequences, Holders& holders) {
    constexpr std::size_t max_run = 16;
    struct Run {
      TermSpan items;
      std::vector<RuleId> rules;
    };
    std::vector<Run> runs;
    absl::flat_hash_map<std::pair<std::size_t, Term>, std::size_t> longer;  // a trie of runs
    for (const auto& [rule, items] : sequences) {
      for (std::size_t begin = 0; begin + 1 < items.size(); ++begin) {
        std::size_t run = SIZE_MAX;
        for (std::size_t size = 1; size <= std::min(max_run, items.size() - begin); ++size) {
          run = longer.try_emplace({run, items[begin + size - 1]}, runs.size()).first->second;
          if (run == runs.size()) {
            runs.push_back({items.subspan(begin, size)});
          }
          runs[run].rules.push_back(rule);
        }
      }
    }
    for (const auto& [items, rules] : runs) {
      if (items.size() > 1 && rules.size() > 1 && !is_part_of_word(items)) {
        holders[terms_.sequence(items)].insert(rules.begin(), rules.end());
      }
    }
  }

  // Such runs are written as one short literal.
  [[nodiscard]] bool is_part_of_word(TermSpan items) const {
    return std::ranges::all_of(items, [&](Term item) {
      return terms_.is(item, Terms::Kind::chars) &&
             (terms_.chars_of(item).size() == 1 || is_letter_in_any_case(terms_.chars_of(item)));
    });
  }

  // What each choice has in common with the latest ones that share an alternative with it.
  void collect_subsets(const std::vector<Place>& choices, Holders& holders) {
    constexpr std::size_t max_compared = 12;
    absl::flat_hash_map<Term, std::vector<std::size_t>> choices_with;
    std::set<Term> subsets;
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
      std::map<std::size_t, TermList> shared;
      for (const Term part : choices[choice].parts) {
        std::vector<std::size_t>& others = choices_with[part];
        for (const std::size_t other :
             std::span(others).last(std::min(max_compared, others.size()))) {
          shared[other];
        }
        others.push_back(choice);
      }
      for (auto& [other, parts] : shared) {
        std::ranges::set_intersection(choices[choice].parts, choices[other].parts,
                                      std::back_inserter(parts));
        if (parts.size() > 1) {
          subsets.insert(terms_.choice(parts));
        }
      }
    }
    for (const Term subset : subsets) {
      const Term rarest = std::ranges::min(terms_[subset].parts, {},
                                           [&](Term part) { return choices_with[part].size(); });
      for (const std::size_t choice : choices_with[rarest]) {
        if (std::ranges::includes(choices[choice].parts, terms_[subset].parts)) {
          holders[subset].insert(choices[choice].rule);
        }
      }
    }
  }

  bool take_phrases(const Holders& holders) {
    heirs_.clear();
    std::priority_queue<std::pair<std::int64_t, Term>> queue;
    for (const auto& [phrase, rules] : holders) {
      queue.emplace(gain(phrase, rules), phrase);
    }
    bool changed = false;
    while (!queue.empty() && queue.top().first > 0) {
      const auto [hoped, phrase] = queue.top();
      queue.pop();
      const std::set<RuleId> rules = with_heirs(holders.at(phrase));
      if (const std::int64_t now = gain(phrase, rules); now < hoped) {
        queue.emplace(now, phrase);
      } else {
        take(phrase, rules);
        changed = true;
      }
    }
    return changed;
  }

  // A phrase may have moved into a rule that was made in this round.
  std::set<RuleId> with_heirs(std::set<RuleId> rules) {
    for (const RuleId rule : rules) {  // Heirs have higher numbers, so they are visited too.
      rules.insert(heirs_[rule].begin(), heirs_[rule].end());
    }
    return rules;
  }

  [[nodiscard]] std::optional<RuleId> rule_for(Term phrase, const std::set<RuleId>& rules) const {
    const auto rule = std::ranges::find_if(rules, [&](RuleId other) {
      return draft_[other].body == phrase && draft_[other].role != Draft::Role::pinned;
    });
    return rule == rules.end() ? std::nullopt : std::optional(*rule);
  }

  // In  a ::= x b  and  b ::= x b | ""  the loop of b would become a cycle through a.
  [[nodiscard]] bool stays(Term phrase, RuleId rule, std::optional<RuleId> owner) const {
    return rule == owner || (states_ && terms_.is(phrase, Terms::Kind::sequence) &&
                             terms_[phrase].parts.back() == draft_[rule].reference);
  }

  std::int64_t gain(Term phrase, const std::set<RuleId>& rules) {
    constexpr std::int64_t worth_a_name = 8;
    const std::optional<RuleId> owner = rule_for(phrase, rules);
    std::int64_t count = 0;
    for (const RuleId rule : rules) {
      count += stays(phrase, rule, owner) ? 0 : occurrences(draft_[rule].body, phrase);
    }
    const std::int64_t size = terms_[phrase].size;
    if (states_ && !owner && terms_.is(phrase, Terms::Kind::sequence)) {
      return 0;
    }
    if (states_) {
      return (count - (owner ? 0 : 1)) * size * (owner ? 2 : 1);
    }
    if (owner == draft_.roots[0].rule && draft_[*owner].users.empty()) {
      return 0;  // Readers expect the start to mean the whole input.
    }
    if (owner) {
      return count * (size - terms_[draft_[*owner].reference].size);
    }
    return count * (size - Draft::name_size) -
           (size + Draft::name_size + Draft::rule_overhead + worth_a_name);
  }

  void take(Term phrase, const std::set<RuleId>& rules) {
    const std::optional<RuleId> owner = rule_for(phrase, rules);
    const Term reference = owner ? draft_[*owner].reference : draft_.extract(phrase);
    for (const RuleId rule : rules) {
      if (stays(phrase, rule, owner)) {
        continue;
      }
      const Term body = replaced(draft_[rule].body, phrase, reference);
      if (body != draft_[rule].body) {
        draft_.define(rule, body);
        if (!owner) {
          heirs_[rule].push_back(terms_[reference].value);
        }
      }
    }
  }

  // The parts of `term` that remain when `phrase` is cut out of them, with `mark` in its place.
  [[nodiscard]] TermList cut(Term term, Term phrase, Term mark) const {
    const TermList& parts = terms_[term].parts;
    const TermList& sought = terms_[phrase].parts;
    TermList result;
    if (terms_.is(term, Terms::Kind::choice) && terms_.is(phrase, Terms::Kind::choice) &&
        std::ranges::includes(parts, sought)) {
      std::ranges::set_difference(parts, sought, std::back_inserter(result));
      result.push_back(mark);
      return result;
    }
    const bool runs =
        terms_.is(term, Terms::Kind::sequence) && terms_.is(phrase, Terms::Kind::sequence);
    for (TermSpan rest = parts; !rest.empty();) {
      const bool found = runs && rest.size() >= sought.size() &&
                         std::ranges::equal(rest.first(sought.size()), sought);
      result.push_back(found ? mark : rest.front());
      rest = rest.subspan(found ? sought.size() : 1);
    }
    return result;
  }

  [[nodiscard]] std::int64_t occurrences(Term term, Term phrase) const {
    if (term == phrase || !terms_.may_contain(term, phrase)) {
      return term == phrase ? 1 : 0;
    }
    std::int64_t count = 0;
    for (const Term part : cut(term, phrase, phrase)) {
      count += occurrences(part, phrase);
    }
    return count;
  }

  Term replaced(Term term, Term phrase, Term reference) {
    if (term == phrase || terms_[term].parts.empty() || !terms_.may_contain(term, phrase)) {
      return term == phrase ? reference : term;
    }
    TermList parts = cut(term, phrase, phrase);
    for (Term& part : parts) {
      part = replaced(part, phrase, reference);
    }
    const bool same = parts == terms_[term].parts;
    return same || states_ ? terms_.with_parts(term, parts)
                           : simplify_with_parts(terms_, term, parts);
  }

  Draft& draft_;
  Terms& terms_;
  bool states_;
  std::map<RuleId, std::vector<RuleId>> heirs_;
};

}  // namespace

void share_alternatives(Draft& draft) { PhraseFinder(draft, true).run(); }

void extract_phrases(Draft& draft) { PhraseFinder(draft, false).run(); }

}  // namespace gramlearn::readable
