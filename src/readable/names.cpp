// Names come from the shape and the terminals of a rule; no language's keywords are known here.
// Each rule gets a stem, such as "if" or "value_list", and details that tell it from others with
// the same stem. A number is the last resort.

#include <algorithm>

#include "grammar/unique_names.hpp"
#include "readable/brackets.hpp"
#include "readable/steps.hpp"
#include "readable/words.hpp"

namespace gramlearn::readable {
namespace {

class Namer {
 public:
  explicit Namer(const Draft& draft) : draft_(draft), terms_(draft.terms), stems_(draft.size()) {}

  std::vector<std::string> names(std::vector<RuleId> rules) {
    // Twice and bottom-up, so that stems can build on those of other rules, even in a cycle.
    for (int round = 0; round < 2; ++round) {
      std::for_each(rules.rbegin(), rules.rend(), [&](RuleId rule) {
        stems_[rule] = draft_[rule].name.empty() ? stem_of(draft_[rule].body) : draft_[rule].name;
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
  static constexpr std::size_t max_name_size = 20;

  static std::string last_word(const std::string& name) {
    return name.starts_with("not_") ? name : name.substr(name.rfind('_') + 1);
  }

  static std::string first_word(const std::string& name) {
    return name.starts_with("not_") ? name : name.substr(0, name.find('_'));
  }

  // The items of a term that are not layout, or all if there are no others.
  [[nodiscard]] TermList content(Term term) const {
    TermList items(terms_.items(term).begin(), terms_.items(term).end());
    if (!draft_.is_layout(term)) {
      std::erase_if(items, [&](Term item) { return draft_.is_layout(item); });
    }
    return items;
  }

  [[nodiscard]] Term lead(Term term) const {
    const TermList items = content(term);
    const auto solid =
        std::ranges::find_if(items, [&](Term item) { return !terms_[item].nullable; });
    if (solid != items.end()) {
      return *solid;
    }
    return items.empty() ? Terms::empty : items.front();
  }

  // A text, or a named rule in capitals, which is how a keyword in any case is given.
  [[nodiscard]] bool is_keyword_term(Term term) const {
    if (terms_.is(term, Kind::rule)) {
      const std::string& name = draft_[terms_[term].value].name;
      return !name.empty() &&
             std::ranges::all_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
    }
    return terms_.is(term, Kind::text) && is_keyword(terms_.text_of(term));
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
      return stem.empty() ? "item" : stem.substr(0, max_name_size);
    }
    if (terms_.is(term, Kind::sequence)) {
      return term == Terms::empty ? "empty" : word(lead(term));
    }
    return terms_.is(term, Kind::choice) ? choice_stem(term) : word(terms_[term].parts.front());
  }

  [[nodiscard]] std::string stem_of(Term body) const {
    if (draft_.is_layout(body)) {
      return terms_[body].nullable ? "ws" : "space";
    }
    const TermList items = content(body);
    if (items.size() > 1) {
      return sequence_stem(body, items);
    }
    const Term only = items.front();
    const bool is_loop = terms_.is(only, Kind::star) || terms_.is(only, Kind::plus);
    if (!is_loop) {
      return terms_.is(only, Kind::choice) ? choice_stem(only) : word(only);
    }
    const std::string element = last_word(word(only));
    return element + (element.ends_with('s') || element == "list" ? "_seq" : "s");
  }

  [[nodiscard]] std::string sequence_stem(Term body, const TermList& items) const {
    const Term first = lead(body);
    if (is_keyword_term(first)) {
      return word(first) + "_clause";
    }
    if (bracket_step(terms_, items.front()) > 0 && bracket_step(terms_, items.back()) < 0) {
      return word(items.front()) + 's';
    }
    for (const Term item : items) {
      // x (separator x)*
      const TermList again =
          terms_.is(item, Kind::star) ? content(terms_[item].parts.front()) : TermList();
      if (again.size() > 1 && std::ranges::find(again, first) != again.end()) {
        const std::string separator = word(again.front());
        return separator == "op" ? "expr" : first_word(word(first)) + "_list";
      }
    }
    std::string head = first_word(word(first));
    const auto next = std::ranges::find(items, first) + 1;
    if (head.starts_with("not_") || next == items.end()) {
      return head;
    }
    const std::string tail = last_word(word(*next));
    return head == tail ? head + 's' : head + '_' + tail;
  }

  [[nodiscard]] std::string choice_stem(Term choice) const {
    TermList alternatives = terms_[choice].parts;
    std::erase(alternatives, Terms::empty);
    if (alternatives.size() <= 1) {
      return alternatives.empty() ? "nothing" : stem_of(alternatives.front());
    }
    const Census census = census_of(choice);
    if (census.letters * 2 > census.total) {
      return "letters";
    }
    if (census.operators * 2 >= census.total && census.phrases * 3 < census.total) {
      return "op";
    }
    if (census.keywords == census.total && census.total > 2) {
      return "keyword";
    }
    if (census.keyword_phrases >= 2 && census.keyword_phrases * 3 >= census.total) {
      return "statement";
    }
    if (census.tokens >= 2 || (census.tokens == 1 && census.total > 2)) {
      return "value";
    }
    if (census.operator_phrases * 2 > census.total) {
      return census.bracketed > 0 ? "suffix" : "operation";
    }
    const std::string left = first_word(word(alternatives[0]));
    const std::string right = first_word(word(alternatives[1]));
    if (left == right) {
      return left + "_form";
    }
    return alternatives.size() == 2 && left.size() + right.size() <= 12 ? left + "_or_" + right
                                                                        : "item";
  }

  // What the alternatives of a choice begin with, and whether they go on.
  struct Census {
    int total = 0;
    int phrases = 0;
    int letters = 0;
    int keywords = 0;
    int keyword_phrases = 0;
    int operators = 0;
    int operator_phrases = 0;
    int bracketed = 0;
    int tokens = 0;
  };

  [[nodiscard]] Census census_of(Term choice) const {
    Census census;
    for (const Term alternative : terms_[choice].parts) {
      if (alternative == Terms::empty) {
        continue;
      }
      const bool goes_on = content(alternative).size() > 1;
      Term first = lead(alternative);
      while (terms_.is(first, Kind::choice)) {
        first = lead(terms_[first].parts.back());
      }
      const bool is_chars = terms_.is(first, Kind::chars);
      ++census.total;
      census.phrases += goes_on ? 1 : 0;
      census.bracketed += bracket_step(terms_, first) > 0 ? 1 : 0;
      if (is_keyword_term(first)) {
        ++(goes_on ? census.keyword_phrases : census.keywords);
      } else if (is_chars && !(terms_.chars_of(first) & CharSet('a', 'z')).empty()) {
        ++census.letters;
      } else if (is_chars || terms_.is(first, Kind::text) || word(first) == "op") {
        ++(goes_on ? census.operator_phrases : census.operators);
      } else if (terms_.is(first, Kind::rule) && !goes_on &&
                 (!draft_.is_removable(terms_[first].value) || word(first) == "value")) {
        ++census.tokens;
      }
    }
    return census;
  }

  // The stem if it is free, or else the stem with a word for one of the rule's leaves.
  [[nodiscard]] std::string free_name(RuleId rule) const {
    constexpr int max_tries = 8;
    const std::string& stem = stems_[rule];
    int tries = 0;
    for (TermList stack{draft_[rule].body}; unique_.taken(stem) && !stack.empty();) {
      const Term term = stack.back();
      stack.pop_back();
      stack.insert(stack.end(), terms_[term].parts.rbegin(), terms_[term].parts.rend());
      if (!terms_[term].parts.empty() || draft_.is_layout(term)) {
        continue;
      }
      const std::string detail = first_word(word(term));
      std::string name = stem.ends_with("_clause") ? first_word(stem) + '_' + detail
                                                   : detail + '_' + last_word(stem);
      if (stem.find(detail) == std::string::npos && name.size() <= max_name_size &&
          !unique_.taken(name)) {
        return name;
      }
      if (++tries == max_tries) {
        break;
      }
    }
    return stem;
  }

  const Draft& draft_;
  const Terms& terms_;
  std::vector<std::string> stems_;
  UniqueNames unique_;
};

}  // namespace

std::vector<std::string> choose_names(const Draft& draft, const std::vector<RuleId>& rules) {
  return Namer(draft).names(rules);
}

}  // namespace gramlearn::readable
