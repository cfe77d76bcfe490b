// Rosenkrantz's left-corner construction, from a grammar whose rules are A -> a and A -> BC. The
// new nonterminal A/B derives what is left of an A after a B at its left edge, if that is not
// empty:
//
//   A   -> a A/B        for B -> a        (and A -> a if B is A)
//   A/B -> C A/D        for D -> B C      (and A/B -> C if D is A)
//
// Writing out the rules of C in the second line gives a letter and at most two nonterminals.

#include "papers/standard_form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "gramlearn/errors.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/standard_form.hpp"
#include "grammar/unique_names.hpp"
#include "papers/reduce.hpp"

namespace gramlearn {
namespace exact {
namespace {

// A grammar under construction, with unique names and a limit on its size.
class GrammarBuilder {
 public:
  GrammarBuilder(const std::vector<std::string>& names, std::size_t max_rules)
      : max_rules_(max_rules) {
    for (const std::string& name : names) {
      nonterminal(name);
    }
  }

  char32_t nonterminal(const std::string& name) {
    grammar_.names.push_back(taken_.take(name));
    return symbol_of(grammar_.names.size() - 1);
  }

  void add(char32_t left, Form right) {
    if (grammar_.rules.size() >= max_rules_) {
      throw InputError(fmt::format(
          "the 2-standard form needs more than {} alternatives; use a smaller grammar, or tokens "
          "instead of characters",
          max_rules_));
    }
    grammar_.rules.push_back({nonterminal_of(left), std::move(right)});
  }

  // A nonterminal for a letter; any other symbol stays.
  char32_t lifted(char32_t symbol) {
    if (is_nonterminal(symbol)) {
      return symbol;
    }
    const auto [known, added] = letters_.try_emplace(symbol);
    if (added) {
      known->second = nonterminal("letter");
      add(known->second, {symbol});
    }
    return known->second;
  }

  [[nodiscard]] const PlainGrammar& grammar() const { return grammar_; }

 private:
  std::size_t max_rules_;
  PlainGrammar grammar_;
  UniqueNames taken_;
  std::map<char32_t, char32_t> letters_;
};

// Right sides of at most two nonterminals, or of one letter.
PlainGrammar binarised(const PlainGrammar& grammar, std::size_t max_rules) {
  GrammarBuilder builder(grammar.names, max_rules);
  for (const auto& [left, right] : grammar.rules) {
    char32_t head = symbol_of(left);
    std::u32string_view rest = right;
    for (; rest.size() > 2; rest.remove_prefix(1)) {
      const char32_t tail = builder.nonterminal(grammar.names[left] + "_tail");
      builder.add(std::exchange(head, tail), {builder.lifted(rest[0]), tail});
    }
    builder.add(head, rest.size() == 2 ? Form{builder.lifted(rest[0]), builder.lifted(rest[1])}
                                       : Form(rest));
  }
  return builder.grammar();
}

// The nonterminals that `edges` leads to from `start`, in any number of steps.
std::set<RuleId> closure(const std::vector<std::vector<RuleId>>& edges, RuleId start) {
  std::set<RuleId> reached{start};
  for (std::vector<RuleId> open{start}; !open.empty();) {
    const RuleId from = open.back();
    open.pop_back();
    for (const RuleId to : edges[from]) {
      if (reached.insert(to).second) {
        open.push_back(to);
      }
    }
  }
  return reached;
}

// Chomsky normal form, from a binarised grammar.
PlainGrammar without_empty_and_unit_rules(const PlainGrammar& grammar, std::size_t max_rules) {
  const std::vector<bool> is_nullable = nullable(to_bnf(grammar));
  std::vector<std::vector<RuleId>> units(grammar.names.size());
  std::vector<std::vector<Form>> proper(grammar.names.size());
  for (const auto& [left, right] : grammar.rules) {
    if (right.size() == 1 && is_nonterminal(right[0])) {
      units[left].push_back(nonterminal_of(right[0]));
    } else if (!right.empty()) {
      proper[left].push_back(right);
    }
    for (std::size_t i = 0; right.size() == 2 && i < 2; ++i) {
      if (is_nullable[nonterminal_of(right[i])]) {
        units[left].push_back(nonterminal_of(right[1 - i]));
      }
    }
  }
  GrammarBuilder builder(grammar.names, max_rules);
  for (RuleId left = 0; left < units.size(); ++left) {
    for (const RuleId included : closure(units, left)) {
      for (const Form& right : proper[included]) {
        builder.add(symbol_of(left), right);
      }
    }
  }
  return trimmed(builder.grammar());
}

class LeftCorners {
 public:
  LeftCorners(const PlainGrammar& normal, std::size_t max_rules)
      : normal_(normal),
        builder_(normal.names, max_rules),
        letters_(normal.names.size()),
        corners_(normal.names.size()),
        parents_(normal.names.size()) {
    for (const auto& [left, right] : normal.rules) {
      if (right.size() == 1) {
        letters_[left] += right[0];
      } else {
        corners_[left].push_back(nonterminal_of(right[0]));
        parents_[nonterminal_of(right[0])].emplace_back(left, nonterminal_of(right[1]));
      }
    }
  }

  PlainGrammar run() {
    for (const Form& right : beginnings(0)) {
      builder_.add(symbol_of(0), right);
    }
    while (!open_.empty()) {
      const auto [goal, corner] = open_.back();
      open_.pop_back();
      define_rest(goal, corner);
    }
    return builder_.grammar();
  }

 private:
  char32_t rest(RuleId goal, RuleId corner) {
    const auto [known, added] = rests_.try_emplace({goal, corner});
    if (added) {
      known->second = builder_.nonterminal(normal_.names[goal] + "_after_" + normal_.names[corner]);
      open_.emplace_back(goal, corner);
    }
    return known->second;
  }

  const std::set<RuleId>& left_edge(RuleId goal) {
    const auto [known, added] = left_edges_.try_emplace(goal);
    if (added) {
      known->second = closure(corners_, goal);
    }
    return known->second;
  }

  // The right sides of a nonterminal of the normal form.
  std::vector<Form> beginnings(RuleId goal) {
    std::vector<Form> rights;
    for (const RuleId corner : left_edge(goal)) {
      for (const char32_t letter : letters_[corner]) {
        if (corner == goal) {
          rights.push_back({letter});
        }
        rights.push_back({letter, rest(goal, corner)});
      }
    }
    return rights;
  }

  void define_rest(RuleId goal, RuleId corner) {
    const char32_t left = rest(goal, corner);
    for (const auto& [parent, sibling] : parents_[corner]) {
      if (!left_edge(goal).contains(parent)) {
        continue;
      }
      for (const Form& right : beginnings(sibling)) {
        if (parent == goal) {
          builder_.add(left, right);
        }
        builder_.add(left, right + rest(goal, parent));
      }
    }
  }

  const PlainGrammar& normal_;
  GrammarBuilder builder_;
  std::vector<std::u32string> letters_;                          // A -> a, by A
  std::vector<std::vector<RuleId>> corners_;                     // B of A -> BC, by A
  std::vector<std::vector<std::pair<RuleId, RuleId>>> parents_;  // A and C of A -> BC, by B
  std::map<RuleId, std::set<RuleId>> left_edges_;
  std::map<std::pair<RuleId, RuleId>, char32_t> rests_;
  std::vector<std::pair<RuleId, RuleId>> open_;
};

bool nearly_standard(const PlainRule& rule) {
  return !rule.right.empty() && rule.right.size() <= 3 && !is_nonterminal(rule.right[0]);
}

}  // namespace

PlainGrammar two_standard_form(const PlainGrammar& grammar, std::size_t max_rules) {
  const PlainGrammar useful = trimmed(grammar);
  if (!std::ranges::all_of(useful.rules, nearly_standard)) {
    const PlainGrammar normal =
        without_empty_and_unit_rules(binarised(useful, max_rules), max_rules);
    return reduced(LeftCorners(reduced(normal), max_rules).run());
  }
  // Such a grammar keeps its nonterminals.
  GrammarBuilder builder(useful.names, max_rules);
  for (auto [left, right] : useful.rules) {
    std::transform(right.begin() + 1, right.end(), right.begin() + 1,
                   [&](char32_t symbol) { return builder.lifted(symbol); });
    builder.add(symbol_of(left), right);
  }
  return builder.grammar();
}

}  // namespace exact

Grammar to_two_standard_form(const Grammar& grammar, LetterUnit unit, std::size_t max_rules) {
  const Alphabet alphabet = Alphabet::of_grammars(std::array{&grammar}, unit);
  exact::PlainGrammar standard =
      exact::two_standard_form(exact::to_plain(alphabet.to_letters(grammar)), max_rules);
  if (nullable(to_bnf(grammar))[start_symbol]) {
    standard = exact::trimmed(exact::with_empty_word(standard));
  }
  return alphabet.from_letters(exact::to_grammar(standard));
}

}  // namespace gramlearn
