// Names come from a rule's shape, its terminals and its surroundings; no language's keywords are
// known here. Each rule gets a stem, such as "where_clause" or "exprs". One whose shape says
// nothing is named after its place: "for_rest" follows "for". Rules with equal stems are told apart
// by a word from their content, and by a number as the last resort.

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

#include "grammar/unique_names.hpp"
#include "readable/steps.hpp"
#include "readable/words.hpp"

namespace gramlearn::readable {
namespace {

std::string last_word(const std::string& name) { return name.substr(name.rfind('_') + 1); }

std::string first_word(const std::string& name) { return name.substr(0, name.find('_')); }

std::string plural(const std::string& word) {
  if (word == "statement" || word == "block") return "block";
  if (word.ends_with("body")) return "bodies";
  if (word.find("_list") != std::string::npos) return "lists";
  return word + (word.ends_with('s') || word.ends_with('x') ? "_list" : "s");
}

bool is_expr(const std::string& stem) {
  return stem == "expr" || stem == "term" || stem == "operand";
}

class Namer {
 public:
  Namer(const Draft& draft, const Grammar& source)
      : draft_(draft),
        terms_(draft.terms),
        source_(source),
        places_(draft.size()),
        stems_(draft.size()) {}

  std::vector<std::string> names() {
    std::vector<RuleId> rules = draft_.live_rules();
    for (const RuleId rule : rules) {
      stems_[rule] = absl::AsciiStrToLower(draft_[rule].name);
      note_places(draft_[rule].body, Terms::empty);
    }
    // Bottom-up and repeatedly, so that stems can build on those of other rules, even in a cycle.
    for (int round = 0; round < 4; ++round) {
      std::for_each(rules.rbegin(), rules.rend(), [&](RuleId rule) {
        words_.clear();
        if (draft_[rule].name.empty()) stems_[rule] = rule_stem(rule);
      });
    }
    // The most used rules get the plainest names, which also saves the most bytes.
    std::ranges::stable_sort(rules, {}, [&](RuleId rule) {
      const std::int64_t size = terms_[draft_[rule].body].size;
      return std::pair(draft_[rule].name.empty(),
                       stems_[rule] == "statement" ? -size : -draft_.uses(rule));
    });
    const bool capitals = source_.lexis && !draft_.over_tokens;
    std::vector<std::string> names(draft_.size());
    for (const RuleId rule : rules) {
      const std::string& given = draft_[rule].name;
      names[rule] = unique_.take(given.empty() ? free_name(rule) : absl::AsciiStrToLower(given));
      if (capitals) absl::AsciiStrToUpper(&names[rule]);
      if (!given.empty()) names[rule] = given;
    }
    return names;
  }

 private:
  using Kind = Terms::Kind;
  static constexpr std::size_t max_name_size = 16;

  struct Places {
    std::map<Term, int> after;  // the keywords that come before it, and how often
    bool is_operand = false;
    bool is_listed = false;
  };

  // x (separator x)*
  struct List {
    Term item = Terms::nothing;
    Term separator = Terms::nothing;
  };

  [[nodiscard]] bool is_terminal(Term term) const { return terms_[term].kind < Kind::rule; }

  [[nodiscard]] bool is_literal(Term term) const {
    return is_terminal(term) && terms_.leaf(term).kind != Expr::Kind::rule;
  }

  [[nodiscard]] bool is_loop(Term term) const {
    return terms_.is(term, Kind::star) || terms_.is(term, Kind::plus);
  }

  [[nodiscard]] Term looked_up(Term term) const {
    return terms_.is(term, Kind::rule) ? draft_[terms_[term].value].body : term;
  }

  // The first item that is not optional.
  [[nodiscard]] Term lead(Term term) const {
    const TermSpan items = terms_.items(term);
    const auto solid =
        std::ranges::find(items, false, [&](Term it) { return terms_[it].nullable; });
    return solid != items.end() ? *solid : (items.empty() ? term : items.front());
  }

  [[nodiscard]] Term first_leaf(Term term) const {
    while (!terms_[term].parts.empty()) {
      const TermList& parts = terms_[term].parts;
      term = terms_.is(term, Kind::sequence) ? lead(term) : parts[parts[0] == Terms::empty ? 1 : 0];
    }
    return term;
  }

  // A choice of literals, of which some are marks, and not just the commas of a list.
  [[nodiscard]] bool is_operator(Term term) const {
    std::size_t marks = 0;
    std::size_t others = 0;
    for (const Term alternative : terms_.alternatives(looked_up(term))) {
      if (!is_literal(alternative)) {
        ++others;
      } else if (const std::string kind = word(alternative); kind != "comma" && kind != "semi") {
        marks += is_keyword(terms_, alternative) ? 0 : 1;
      }
    }
    return draft_.over_tokens && marks > 1 && marks > others;
  }

  [[nodiscard]] List list_in(Term term) const {
    const Term first = lead(term);
    List found;
    for (const Term item : terms_.items(term)) {
      if (!is_loop(item)) continue;
      for (const Term again : terms_.alternatives(terms_[item].parts[0])) {
        const TermSpan items = terms_.items(again);
        if (items.size() > 1 && (found.item == Terms::nothing || is_operator(items[0])) &&
            (is_operator(items[0]) || std::ranges::count(items.subspan(1), first) > 0)) {
          found = {first, items[0]};
        }
      }
    }
    return found;
  }

  void note_places(Term term, Term before) {
    if (terms_.is(term, Kind::rule)) {
      places_[terms_[term].value].after[before] += before == Terms::empty ? 0 : 1;
    }
    const bool in_a_row = terms_.is(term, Kind::sequence) || terms_.is(term, Kind::group);
    for (const Term part : terms_[term].parts) {
      note_places(part, before);
      if (in_a_row && is_keyword(terms_, part)) before = part;
    }
    if (const List list = list_in(term); terms_.is(list.item, Kind::rule)) {
      Places& places = places_[terms_[list.item].value];
      (is_operator(list.separator) ? places.is_operand : places.is_listed) = true;
    }
  }

  [[nodiscard]] std::string rule_stem(RuleId rule) const {
    const Places& places = places_[rule];
    const Term body = draft_[rule].body;
    std::string stem = shape_stem(body);
    const bool is_start = rule == draft_.roots[0].rule && draft_.roots[0].source == 0;
    if (is_start && (stem.empty() || !draft_.over_tokens || draft_[rule].users.empty()))
      return "start";
    if (places.is_operand) return stem == "expr" ? "term" : "operand";
    const auto usual =
        std::ranges::max_element(places.after, {}, &std::pair<const Term, int>::second);
    if (usual != places.after.end() && usual->second * 2 > draft_.uses(rule) &&
        (stem.empty() ? !places.is_listed
                      : stem == "statement" && draft_[rule].users.size() == 1)) {
      return word(usual->first) + "_rest";
    }
    if (!stem.empty()) return stem;
    if (places.is_listed) return "item";
    return first_word(word(first_leaf(body))) + (terms_[body].nullable ? "_tail" : "_part");
  }

  // One word for a term inside a rule.
  [[nodiscard]] std::string word(Term term) const {
    if (terms_.is(term, Kind::rule)) {
      const std::string& stem = stems_[terms_[term].value];
      return stem.empty() ? "item" : stem;
    }
    if (is_terminal(term)) {
      const Expr& leaf = terms_.leaf(term);
      if (leaf.kind == Expr::Kind::rule)
        return absl::AsciiStrToLower(source_.rules[leaf.rule].name);
      return leaf.kind == Expr::Kind::text ? word_for(leaf.text) : word_for(leaf.chars);
    }
    if (terms_[term].parts.empty()) return "empty";
    if (!words_.contains(term)) {
      const std::string stem = shape_stem(term);
      words_.emplace(term, stem.empty() ? word(first_leaf(term)) : stem);
    }
    return words_.at(term);
  }

  // These three return nothing when the shape is not telling.
  [[nodiscard]] std::string shape_stem(Term term) const {
    const TermList& parts = terms_[term].parts;
    if (parts.empty()) return word(term);
    if (is_loop(term)) return plural(word(parts[0]));
    if (terms_.is(term, Kind::group)) {
      return holds_block(parts[1]) ? "body" : plural(word(parts[0]));
    }
    return terms_.is(term, Kind::choice) ? choice_stem(term) : sequence_stem(term);
  }

  [[nodiscard]] std::string sequence_stem(Term term) const {
    const TermSpan items = terms_.items(term);
    const Term first = lead(term);
    const List list = list_in(term);
    if (is_operator(list.separator) && !is_keyword(terms_, first)) return "expr";
    if (is_keyword(terms_, first) && list.item == Terms::nothing) return word(first) + "_clause";
    const std::string head = word(first);
    if (list.item != Terms::nothing) {
      const std::string mark = word(first_leaf(list.separator));
      return is_expr(head) && mark != "comma" && mark != "semi" ? "expr" : plural(head);
    }
    if (head == "block" || (is_loop(items[0]) && word(items[0]) == "block")) return "block";
    if (ends_statement(items.back())) return "statement";
    const auto next = std::ranges::find(items, first) + 1;
    if (next == items.end()) return is_key(items[0]) ? "field" : head;
    if (std::any_of(next, items.end(), [&](Term item) { return holds_block(item); })) return "body";
    const std::string tail = word(*next);
    if (draft_.over_tokens) {
      if (is_expr(head) && is_operator(terms_.items(terms_.alternatives(*next).back())[0]))
        return "expr";
      if (tail == "colon" || tail == "equal") return "pair";
      if (head == "less" && word(items.back()) == "greater") return "angles";
      const TermSpan endings = terms_.alternatives(items.back());
      if (!is_literal(first) && !terms_[items.back()].nullable &&
          std::ranges::any_of(endings, [&](Term end) { return word(end) == "parens"; })) {
        return "call";
      }
      if (is_loop(*next) && (head == "value" || head == "atom")) return "primary";
    }
    if (tail == head || tail == plural(head)) return head == "digit" ? "number" : plural(head);
    return is_terminal(first) ? first_word(head) + '_' + last_word(tail) : "";
  }

  // As in  (NAME "=")? value.
  [[nodiscard]] bool is_key(Term option) const {
    const TermSpan items = terms_.items(terms_.alternatives(option).back());
    return items.size() > 1 && (word(items.back()) == "equal" || word(items.back()) == "colon");
  }

  [[nodiscard]] bool holds_block(Term term) const {
    if (terms_.is(term, Kind::rule)) return word(term) == "block" || word(term) == "statement";
    return std::ranges::any_of(terms_[term].parts, [&](Term part) { return holds_block(part); });
  }

  [[nodiscard]] bool ends_statement(Term last) const {
    return draft_.over_tokens && is_terminal(last) &&
           (terms_.leaf(last).text == U";" || (source_.lexis->newline && !is_literal(last) &&
                                               terms_.leaf(last).rule == *source_.lexis->newline));
  }

  [[nodiscard]] std::string choice_stem(Term choice) const {
    TermList alternatives = terms_[choice].parts;
    std::erase(alternatives, Terms::empty);
    if (alternatives.size() == 1) return shape_stem(alternatives[0]);
    if (is_operator(choice)) return "operator";
    const std::string common = word(alternatives.back());
    if (std::ranges::all_of(alternatives, [&](Term each) { return word(each) == common; })) {
      return common;
    }
    std::map<std::string, std::size_t> kinds;
    for (const Term alternative : alternatives) ++kinds[kind_of(alternative)];
    if (kinds["keyword"] == alternatives.size()) return "keyword";
    if (!draft_.over_tokens && kinds["number"] == alternatives.size()) return "number";
    const std::size_t values = kinds["value"] + kinds["expr"];
    if (kinds["statement"] > 2 * values && 2 * kinds["statement"] >= kinds["suffix"] &&
        kinds["statement"] > 1) {
      return "statement";
    }
    if (values > 0) return kinds["expr"] > 0 ? "expr" : "value";
    return draft_.over_tokens && 2 * kinds["suffix"] > alternatives.size() ? "suffix" : "";
  }

  // What an alternative says of its choice.
  [[nodiscard]] std::string kind_of(Term alternative) const {
    const TermSpan items = terms_.items(alternative);
    const Term first = first_leaf(alternative);
    const std::string stem = word(first);
    const bool goes_on = items.size() > 1;
    if (ends_statement(items.back()) || stem == "statement" || stem.ends_with("_clause")) {
      return "statement";
    }
    if (is_keyword(terms_, first)) return goes_on ? "statement" : "keyword";
    if (stem == "digit" || (stem == "number" && !draft_.over_tokens)) return "number";
    if (is_literal(first) || stem == "operator" || stem == "parens") return "suffix";
    if (is_expr(stem)) return "expr";
    const bool applied = goes_on && (is_loop(items[1]) || terms_[items[1]].nullable);
    return (is_terminal(first) && (!goes_on || applied)) || stem == "value" || stem == "call" ||
                   stem == "primary"
               ? "value"
               : "";
  }

  // The literals that a rule brings into scope.
  [[nodiscard]] std::vector<std::string> scoped_words(RuleId rule) const {
    std::vector<std::string> words;
    const auto root = std::ranges::find(draft_.roots, rule, &Draft::Root::rule);
    if (!draft_.over_tokens || root == draft_.roots.end()) return words;
    for (const Scope& scope : source_.lexis->scopes) {
      if (!scope.token.text.empty() && std::ranges::count(scope.on, root->source) > 0) {
        words.push_back(first_word(word_for(scope.token.text)));
      }
    }
    return words;
  }

  // The stem if it is free, or else the stem with a word for something in the rule or before it.
  [[nodiscard]] std::string free_name(RuleId rule) const {
    constexpr std::size_t max_details = 24;
    const std::string& stem = stems_[rule];
    if (!unique_.taken(stem)) return stem;
    TermList details;
    for (TermList stack{draft_[rule].body}; !stack.empty() && details.size() < max_details;) {
      const Term term = stack.back();
      stack.pop_back();
      stack.insert(stack.end(), terms_[term].parts.rbegin(), terms_[term].parts.rend());
      if (terms_[term].kind <= Kind::rule) details.push_back(term);
    }
    for (const auto& [terminal, count] : places_[rule].after) {
      if (count > 0) details.push_back(terminal);
    }
    std::ranges::stable_sort(details, {}, [&](Term term) {
      return is_keyword(terms_, term) ? 0 : (is_literal(term) ? 2 : 1);
    });
    std::vector<std::string> words = scoped_words(rule);
    for (const Term term : details) words.push_back(first_word(word(term)));
    for (const std::string& detail : words) {
      std::string name = stem.ends_with("_clause")
                             ? first_word(stem) + '_' + detail
                             : detail + '_' + (stem == "statement" ? "stmt" : last_word(stem));
      if (stem.find(detail) == std::string::npos && name.size() <= max_name_size &&
          !unique_.taken(name)) {
        return name;
      }
    }
    return stem;
  }

  const Draft& draft_;
  const Terms& terms_;
  const Grammar& source_;
  std::vector<Places> places_;
  std::vector<std::string> stems_;
  mutable std::map<Term, std::string> words_;  // for the rule at hand
  UniqueNames unique_;
};

}  // namespace

std::vector<std::string> choose_names(const Draft& draft, const Grammar& source) {
  return Namer(draft, source).names();
}

}  // namespace gramlearn::readable
