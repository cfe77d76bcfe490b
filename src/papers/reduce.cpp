// Y simulates X if each rule of X has a rule of Y of the same length whose symbols simulate its
// own; a letter is simulated only by itself. In the greatest such relation, Y derives every word of
// X by a tree of the same height, so replacing rules and nonterminals by their simulators loses no
// word.

#include "papers/reduce.hpp"

#include <algorithm>

namespace gramlearn::exact {
namespace {

// The relation takes quadratic time. Only runs that stopped at a limit have larger grammars.
constexpr std::size_t max_simulated_rules = 5000;

class Simulation {
 public:
  explicit Simulation(const PlainGrammar& grammar)
      : rights_(grammar.names.size()),
        holds_(rights_.size(), std::vector<bool>(rights_.size(), true)) {
    for (const auto& [left, right] : grammar.rules) {
      rights_[left].push_back(right);
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (std::size_t low = 0; low < rights_.size(); ++low) {
        for (std::size_t high = 0; high < rights_.size(); ++high) {
          if (holds_[low][high] && !matches_every_rule(low, high)) {
            holds_[low][high] = false;
            changed = true;
          }
        }
      }
    }
  }

  // The first nonterminal that simulates this one and is simulated by it.
  [[nodiscard]] RuleId representative(RuleId nonterminal) const {
    RuleId other = 0;
    while (!holds_[nonterminal][other] || !holds_[other][nonterminal]) {
      ++other;
    }
    return other;
  }

  // Whether another rule of the same nonterminal simulates this one, and not the other way round.
  [[nodiscard]] bool outdone(const PlainRule& rule) const {
    return std::ranges::any_of(rights_[rule.left], [&](const Form& other) {
      return below(rule.right, other) && !below(other, rule.right);
    });
  }

 private:
  [[nodiscard]] bool below(const Form& low, const Form& high) const {
    return std::ranges::equal(low, high, [&](char32_t a, char32_t b) -> bool {
      return is_nonterminal(a) && is_nonterminal(b) ? holds_[nonterminal_of(a)][nonterminal_of(b)]
                                                    : a == b;
    });
  }

  [[nodiscard]] bool matches_every_rule(std::size_t low, std::size_t high) const {
    return std::ranges::all_of(rights_[low], [&](const Form& right) {
      return std::ranges::any_of(rights_[high],
                                 [&](const Form& other) { return below(right, other); });
    });
  }

  std::vector<std::vector<Form>> rights_;
  std::vector<std::vector<bool>> holds_;
};

}  // namespace

PlainGrammar reduced(const PlainGrammar& grammar) {
  PlainGrammar result = trimmed(grammar);
  if (result.rules.size() > max_simulated_rules) {
    return result;
  }
  const Simulation simulation(result);
  std::erase_if(result.rules, [&](const PlainRule& rule) { return simulation.outdone(rule); });
  for (PlainRule& rule : result.rules) {
    for (char32_t& symbol : rule.right) {
      if (is_nonterminal(symbol)) {
        symbol = symbol_of(simulation.representative(nonterminal_of(symbol)));
      }
    }
  }
  return trimmed(result);
}

}  // namespace gramlearn::exact
