#include "parse/dotted_rules.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

namespace gramlearn::earley {
namespace {

Lookahead lookahead_of(const CharSet& chars) {
  Lookahead bits;
  for (const auto [low, high] : chars.ranges()) {
    for (char32_t code = std::min<char32_t>(low, 128); code <= std::min<char32_t>(high, 128);
         ++code) {
      bits.set(lookahead_bit(code));
    }
  }
  return bits;
}

// Makes each set include those that flow into it.
void propagate(std::vector<Lookahead>& sets, const std::vector<std::vector<Symbol>>& flows_to) {
  std::deque<Symbol> changed(sets.size());
  std::iota(changed.rbegin(), changed.rend(), 0);
  std::vector<bool> queued(sets.size(), true);
  for (; !changed.empty(); changed.pop_front()) {
    const Symbol source = changed.front();
    queued[source] = false;
    for (const Symbol target : flows_to[source]) {
      if ((sets[source] & ~sets[target]).any()) {
        sets[target] |= sets[source];
        if (!queued[target]) {
          queued[target] = true;
          changed.push_back(target);
        }
      }
    }
  }
}

class DotBuilder {
 public:
  DotBuilder(const Bnf& bnf, DottedRules& rules) : bnf_(bnf), rules_(rules) {
    for (const CharSet& chars : bnf.terminals) {
      terminal_bits_.push_back(lookahead_of(chars));
    }
    const auto productive = [&](Symbol symbol) {
      return is_terminal(symbol) ? first(symbol).any()
                                 : rules.shortest.cost[symbol] != Cheapest::none;
    };
    for (ProductionId production = 0; production < bnf.productions.size(); ++production) {
      if (std::ranges::all_of(bnf.productions[production].body, productive)) {
        usable_.push_back(production);
      }
    }
  }

  void build() {
    find_first();
    const std::vector<Lookahead> follow = find_follow();
    for (Symbol head = 0; head < static_cast<Symbol>(follow.size()); ++head) {
      rules_.dots.push_back({.viable = follow[head], .symbol = head, .kind = Dot::Kind::complete});
    }
    rules_.accept = static_cast<DotId>(rules_.dots.size());
    rules_.dots.push_back({.viable = ~Lookahead(), .kind = Dot::Kind::accept});
    for (const ProductionId production : usable_) {
      add_dots(production);
    }
  }

 private:
  [[nodiscard]] const Lookahead& first(Symbol symbol) const {
    return is_terminal(symbol) ? terminal_bits_[terminal_index(symbol)] : rules_.first[symbol];
  }

  [[nodiscard]] bool skippable(Symbol symbol) const {
    return !is_terminal(symbol) && rules_.nullable(symbol);
  }

  void find_first() {
    std::vector<std::vector<Symbol>> flows_to(rules_.first.size());
    for (const ProductionId production : usable_) {
      const auto& [head, body] = bnf_.productions[production];
      for (const Symbol symbol : body) {
        if (is_terminal(symbol)) {
          rules_.first[head] |= first(symbol);
        } else {
          flows_to[symbol].push_back(head);
        }
        if (!skippable(symbol)) {
          break;
        }
      }
    }
    propagate(rules_.first, flows_to);
  }

  [[nodiscard]] std::vector<Lookahead> find_follow() const {
    std::vector<Lookahead> follow(rules_.first.size());
    std::vector<std::vector<Symbol>> flows_to(follow.size());
    for (const ProductionId production : usable_) {
      const auto& [head, body] = bnf_.productions[production];
      Lookahead after;
      bool at_end = true;
      for (auto symbol = body.rbegin(); symbol != body.rend(); ++symbol) {
        if (!is_terminal(*symbol)) {
          follow[*symbol] |= after;
          if (at_end) {
            flows_to[head].push_back(*symbol);
          }
        }
        after = skippable(*symbol) ? after | first(*symbol) : first(*symbol);
        at_end = at_end && skippable(*symbol);
      }
    }
    propagate(follow, flows_to);
    return follow;
  }

  void add_dots(ProductionId production) {
    const auto& [head, body] = bnf_.productions[production];
    DotId next = DottedRules::completion(head);
    for (auto index = static_cast<std::uint32_t>(body.size()); index-- > 0;) {
      const Symbol symbol = body[index];
      if (first(symbol).none()) {
        continue;
      }
      const Lookahead beyond = skippable(symbol) ? rules_.dots[next].viable : Lookahead();
      rules_.dots.push_back({first(symbol) | beyond, symbol, next, production, index,
                             is_terminal(symbol) ? Dot::Kind::scan : Dot::Kind::call});
      next = static_cast<DotId>(rules_.dots.size() - 1);
    }
    if (next != DottedRules::completion(head)) {
      rules_.beginnings[head].push_back(next);
    }
  }

  const Bnf& bnf_;
  DottedRules& rules_;
  std::vector<Lookahead> terminal_bits_;
  std::vector<ProductionId> usable_;
};

}  // namespace

DottedRules::DottedRules(const Bnf& bnf)
    : shortest(shortest_derivations(bnf)),
      first(bnf.nonterminals.size()),
      beginnings(bnf.nonterminals.size()) {
  DotBuilder(bnf, *this).build();
}

}  // namespace gramlearn::earley
