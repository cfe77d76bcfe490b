// Names come from a rule's shape, its terminals and its surroundings; no language's keywords are
// known here. Each rule gets a stem, such as "if_clause" or "value_list". One whose shape says
// nothing is named after its place: "for_rest" follows "for". Rules with equal stems are told apart
// by a word from their content, and by a number as the last resort.

#include <algorithm>
#include <map>

#include "grammar/unique_names.hpp"
#include "readable/brackets.hpp"
#include "readable/steps.hpp"
#include "readable/words.hpp"

namespace gramlearn::readable {
namespace {

// "not_e" counts as one word.
std::string last_word(const std::string& name) {
  return name.starts_with("not_") && name.size() <= 7 ? name : name.substr(name.rfind('_') + 1);
}

std::string first_word(const std::string& name) {
  return name.starts_with("not_") && name.size() <= 7 ? name : name.substr(0, name.find('_'));
}

std::string plural(const std::string& word) {
  return word + (word.ends_with('s') || word.ends_with('x') ? "_seq" : "s");
}

// What the alternatives of a choice begin with, and whether they go on.
struct Census {
  int total = 0;
  int letters = 0;
  int keywords = 0;
  int keyword_phrases = 0;
  int operators = 0;
  int operator_phrases = 0;
  int bracketed = 0;
  int values = 0;
  int exprs = 0;
  int statements = 0;
};

class Namer {
 public:
  explicit Namer(const Draft& draft)
      : draft_(draft), terms_(draft.terms), places_(draft.size()), stems_(draft.size()) {}

  std::vector<std::string> names(std::vector<RuleId> rules) {
    for (const RuleId rule : rules) {
      stems_[rule] = draft_[rule].name;
      note_places(draft_[rule].body, Terms::empty, Terms::empty);
    }
    // Bottom-up and repeatedly, so that stems can build on those of other rules, even in a cycle.
    for (int round = 0; round < 3; ++round) {
      std::for_each(rules.rbegin(), rules.rend(), [&](RuleId rule) {
        stems_[rule] = draft_.is_removable(rule) ? rule_stem(rule) : stems_[rule];
      });
    }
    stems_[0] = draft_[0].name.empty() ? "start" : stems_[0];
    // The most used rules get the plainest names, which also saves the most bytes.
    std::ranges::stable_sort(rules, {}, [&](RuleId rule) {
      return std::pair(draft_.is_removable(rule), -draft_.uses(rule));
    });
    std::vector<std::string> names(draft_.size());
    for (const RuleId rule : rules) {
      names[rule] = unique_.take(draft_.is_removable(rule) ? free_name(rule) : stems_[rule]);
    }
    return names;
  }

 private:
  using Kind = Terms::Kind;
  static constexpr std::size_t max_name_size = 16;

  struct Places {
    std::map<Term, int> after;  // the tokens that come before it, and how often
    bool in_parentheses = false;
    bool in_braces = false;
  };

  // The items of a term that are not layout, or all if there are no others.
  [[nodiscard]] TermList content(Term term) const {
    TermList items(terms_.items(term).begin(), terms_.items(term).end());
    if (!draft_.is_layout(term)) {
      std::erase_if(items, [&](Term item) { return draft_.is_layout(item); });
    }
    return items;
  }

  // The first item that is neither layout nor optional.
  [[nodiscard]] Term lead(Term term) const {
    const TermList items = content(term);
    const auto solid =
        std::ranges::find_if(items, [&](Term item) { return !terms_[item].nullable; });
    if (solid != items.end()) {
      return *solid;
    }
    return items.empty() ? Terms::empty : items.front();
  }

  // A terminal or a named rule.
  [[nodiscard]] bool is_token(Term term) const {
    return terms_.is(term, Kind::chars) || terms_.is(term, Kind::text) ||
           (terms_.is(term, Kind::rule) && !draft_.is_removable(terms_[term].value));
  }

  // A word, or a named rule in capitals, which is how a keyword in any case is given.
  [[nodiscard]] bool is_keyword_term(Term term) const {
    if (terms_.is(term, Kind::rule)) {
      const std::string& name = draft_[terms_[term].value].name;
      return !name.empty() &&
             std::ranges::all_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
    }
    return terms_.is(term, Kind::text) && is_keyword(terms_.text_of(term));
  }

  void note_places(Term term, Term before, Term after) {
    if (terms_.is(term, Kind::rule)) {
      Places& places = places_[terms_[term].value];
      places.after[before] += before == Terms::empty ? 0 : 1;
      const std::u32string around{single_character(terms_, before),
                                  single_character(terms_, after)};
      places.in_parentheses |= around == U"()";
      places.in_braces |= around == U"{}";
    } else if (terms_.is(term, Kind::sequence)) {
      const TermList items = content(term);
      for (std::size_t at = 0; at < items.size(); ++at) {
        note_places(items[at], before, at + 1 < items.size() ? items[at + 1] : after);
        before = is_token(items[at]) ? items[at] : Terms::empty;
      }
    } else {
      for (const Term part : terms_[term].parts) {
        note_places(part, before, after);
      }
    }
  }

  [[nodiscard]] std::string rule_stem(RuleId rule) const {
    const Places& places = places_[rule];
    if (std::ranges::all_of(draft_[rule].users,
                            [&](const auto& user) { return draft_[user.first].layout; })) {
      return "space";
    }
    std::string stem = shape_stem(draft_[rule].body);
    if (places.in_parentheses && (stem.empty() || stem == "value")) {
      return "expr";
    }
    if (!stem.empty()) {
      return stem;
    }
    if (places.in_braces) {
      return "body";
    }
    const auto usual =
        std::ranges::max_element(places.after, {}, &std::pair<const Term, int>::second);
    if (usual != places.after.end() && usual->second * 2 > draft_.uses(rule)) {
      return first_word(word(usual->first)) + "_rest";
    }
    const std::string first = first_word(word(first_leaf(draft_[rule].body)));
    return first + (terms_[draft_[rule].body].nullable ? "_tail" : "_part");
  }

  [[nodiscard]] Term first_leaf(Term term) const {
    while (!terms_[term].parts.empty()) {
      const TermList& parts = terms_[term].parts;
      term = terms_.is(term, Kind::sequence) ? lead(term) : parts[parts[0] == Terms::empty ? 1 : 0];
    }
    return term;
  }

  // One word for a term inside a rule.
  [[nodiscard]] std::string word(Term term) const {
    if (terms_.is(term, Kind::chars)) {
      return word_for(terms_.chars_of(term));
    }
    if (terms_.is(term, Kind::text)) {
      return word_for(terms_.text_of(term));
    }
    if (terms_.is(term, Kind::rule)) {
      const std::string& stem = stems_[terms_[term].value];
      if (is_keyword_term(term)) {
        return word_for(std::u32string(stem.begin(), stem.end()));
      }
      return stem.empty() ? "item" : stem;
    }
    if (terms_[term].parts.empty()) {
      return "empty";
    }
    const std::string stem = terms_.is(term, Kind::choice) ? choice_stem(term) : "";
    return stem.empty() ? word(first_leaf(term)) : stem;
  }

  // These three return nothing when the shape is not telling.
  [[nodiscard]] std::string shape_stem(Term body) const {
    if (draft_.is_layout(body)) {
      return terms_[body].nullable ? "ws" : "space";
    }
    const TermList items = content(body);
    if (items.size() > 1) {
      return sequence_stem(body, items);
    }
    const Term only = items.front();
    if (terms_.is(only, Kind::star) || terms_.is(only, Kind::plus)) {
      return word(only) == "statement" ? "block" : plural(first_word(word(only)));
    }
    return terms_.is(only, Kind::choice) ? choice_stem(only) : word(only);
  }

  [[nodiscard]] std::string sequence_stem(Term body, const TermList& items) const {
    const Term first = lead(body);
    if (is_keyword_term(first)) {
      return word(first) + "_clause";
    }
    if (bracket_step(terms_, items.front()) > 0 && bracket_step(terms_, items.back()) < 0) {
      return plural(word(items.front()));
    }
    std::string head = first_word(word(first));
    if (head == "statement") {
      return "block";
    }
    for (const Term item : items) {  // x (separator x)*
      const bool is_loop = terms_.is(item, Kind::star);
      const TermList again = is_loop ? content(terms_[item].parts.front()) : TermList();
      if (again.size() > 1 && std::ranges::find(again, first) != again.end()) {
        return word(again.front()) == "op" ? "expr" : head + "_list";
      }
    }
    const auto next = std::ranges::find(items, first) + 1;
    if (head.starts_with("not_") || next == items.end()) {
      return head.starts_with("not_") ? head : "";
    }
    const std::string tail = first_word(word(*next));
    if (tail == "operation" && (head == "value" || head == "expr")) {
      return "expr";
    }
    if (tail == head || tail == plural(head)) {
      return head + "_run";
    }
    return is_token(first) || is_token(*next) ? head + '_' + tail : "";
  }

  [[nodiscard]] std::string choice_stem(Term choice) const {
    TermList alternatives = terms_[choice].parts;
    std::erase(alternatives, Terms::empty);
    if (alternatives.size() <= 1) {
      return alternatives.empty() ? "" : shape_stem(alternatives.front());
    }
    const Census census = census_of(alternatives);
    if (census.letters * 2 > census.total) {
      return "";
    }
    if (census.operators == census.total) {
      return "op";
    }
    if (census.keywords == census.total) {
      return census.total > 2 || !is_token(alternatives[0]) || !is_token(alternatives[1])
                 ? "keyword"
                 : word(alternatives[0]) + "_or_" + word(alternatives[1]);
    }
    if (const int votes = census.keyword_phrases + 2 * census.statements;
        votes >= 2 && votes > 2 * (census.values + census.exprs) &&
        votes >= census.operator_phrases) {
      return "statement";
    }
    if (census.values + census.exprs > 0 && census.letters == 0) {
      return census.exprs > 0 ? "expr" : "value";
    }
    if (census.operator_phrases * 2 > census.total && census.letters == 0) {
      return census.bracketed > 0 ? "suffix" : "operation";
    }
    return "";
  }

  [[nodiscard]] Census census_of(const TermList& alternatives) const {
    Census census;
    for (const Term alternative : alternatives) {
      const bool goes_on = content(alternative).size() > 1;
      const Term first = first_leaf(alternative);
      const std::string kind = word(first);
      const bool is_chars = terms_.is(first, Kind::chars);
      ++census.total;
      census.bracketed += bracket_step(terms_, first) > 0 || kind == "parens" ? 1 : 0;
      if (single_character(terms_, terms_.items(alternative).back()) == ';' ||
          kind == "statement") {
        ++census.statements;
      } else if (is_keyword_term(first) || kind.ends_with("_clause")) {
        // One of many words, as in a list of types, opens no statement.
        const bool opens = goes_on && terms_.alternatives(lead(alternative)).size() <= 3;
        ++(opens || !is_token(first) ? census.keyword_phrases : census.keywords);
      } else if ((is_chars && !is_punctuation(terms_.chars_of(first))) ||
                 kind.starts_with("not_")) {
        ++census.letters;
      } else if (is_chars || terms_.is(first, Kind::text) || kind == "op" || kind == "operation") {
        ++(goes_on || kind == "operation" ? census.operator_phrases : census.operators);
      } else if (kind == "expr" || kind == "value" ||
                 (is_token(first) && (!goes_on || kind != "name"))) {
        ++(goes_on || kind == "expr" ? census.exprs : census.values);
      }
    }
    return census;
  }

  // The stem if it is free, or else the stem with a word for a token that is in the rule or before
  // it.
  [[nodiscard]] std::string free_name(RuleId rule) const {
    constexpr std::size_t max_details = 24;
    const std::string& stem = stems_[rule];
    if (!unique_.taken(stem)) {
      return stem;
    }
    TermList details;
    for (TermList stack{draft_[rule].body}; !stack.empty() && details.size() < max_details;) {
      const Term term = stack.back();
      stack.pop_back();
      stack.insert(stack.end(), terms_[term].parts.rbegin(), terms_[term].parts.rend());
      if (terms_[term].parts.empty() && !draft_.is_layout(term)) {
        details.push_back(term);
      }
    }
    std::ranges::stable_partition(details, [&](Term term) { return is_token(term); });
    for (const auto& [token, count] : places_[rule].after) {
      if (count > 0) {
        details.push_back(token);
      }
    }
    const std::string noun = stem == "statement" ? "stmt" : (stem == "operation" ? "op" : stem);
    for (const bool second_choice : {false, true}) {
      for (const Term term : details) {
        const std::string detail = first_word(word(term));
        const bool in_front = (noun == last_word(noun)) != second_choice;
        std::string name =
            in_front ? detail + '_' + last_word(noun) : first_word(noun) + '_' + detail;
        if (stem.find(detail) == std::string::npos && name.size() <= max_name_size &&
            !unique_.taken(name)) {
          return name;
        }
      }
    }
    return stem;
  }

  const Draft& draft_;
  const Terms& terms_;
  std::vector<Places> places_;
  std::vector<std::string> stems_;
  UniqueNames unique_;
};

}  // namespace

std::vector<std::string> choose_names(const Draft& draft, const std::vector<RuleId>& rules) {
  return Namer(draft).names(rules);
}

}  // namespace gramlearn::readable
