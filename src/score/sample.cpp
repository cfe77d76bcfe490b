// The sample behind precision. Pending nonterminals are expanded in random order, so no end of a
// sentence is favoured: uniformly for a random number of choices, then by smallest derivations.
// The generator is tuned for fuzzing and may change; this method defines a measure, and may not.

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "generate/empty_trees.hpp"
#include "generate/random.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/text.hpp"
#include "parse/derivation_limit.hpp"

namespace gramlearn {
namespace {

class Sampler {
 public:
  Sampler(const Bnf& bnf, const ScoreOptions& options)
      : bnf_(bnf),
        interrupted_(options.interrupted),
        by_head_(productions_by_head(bnf)),
        empty_trees_(empty_trees(bnf)),
        random_(options.seed) {
    find_smallest();
    find_uses();
  }

  std::vector<std::string> at_random(std::size_t count) {
    constexpr std::size_t attempts_each = 20;
    std::vector<std::string> found;
    absl::flat_hash_set<std::string> seen;
    for (std::size_t attempt = 0; attempt / attempts_each < count && found.size() < count;
         ++attempt) {
      if (std::string text = finish({start_symbol}, free_choices(3, 8)); seen.insert(text).second) {
        found.push_back(std::move(text));
      }
    }
    return found;
  }

  std::vector<std::string> steered(std::size_t count) {
    std::vector<Production> targets = bnf_.productions;
    random_.shuffle(targets);
    std::vector<std::string> found;
    while (found.size() < count) {
      const std::vector<Symbol> form = in_context(targets[found.size() % targets.size()]);
      found.push_back(finish(form, free_choices(1, 6)));
    }
    return found;
  }

 private:
  struct Use {
    ProductionId production;
    std::size_t index;
  };

  // A symbol of a sentential form. Once expanded, its children are the slots [first, last).
  struct Slot {
    Symbol symbol;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  void find_smallest() {
    const Cheapest cheapest = cheapest_derivations(bnf_, 1, [](const CharSet&) { return 1; });
    check_derivation_size(std::ranges::max(shortest_derivations(bnf_).cost));
    smallest_ = by_head_;
    for (std::vector<ProductionId>& productions : smallest_) {
      std::erase_if(productions, [&](ProductionId production) {
        std::uint64_t cost = 1;
        for (const Symbol symbol : bnf_.productions[production].body) {
          cost = std::min(cost + (is_terminal(symbol) ? 1 : cheapest.cost[symbol]), Cheapest::huge);
        }
        return cost != cheapest.cost[bnf_.productions[production].head];
      });
    }
  }

  // Only uses in rules that a breadth-first search meets earlier, so that going up ends.
  void find_uses() {
    uses_.resize(by_head_.size());
    std::vector<bool> left(by_head_.size());
    std::vector<Symbol> order{start_symbol};
    for (std::size_t next = 0; next < order.size(); ++next) {
      left[order[next]] = true;
      for (const ProductionId production : by_head_[order[next]]) {
        const std::vector<Symbol>& body = bnf_.productions[production].body;
        for (std::size_t index = 0; index < body.size(); ++index) {
          if (is_terminal(body[index]) || left[body[index]]) {
            continue;
          }
          if (uses_[body[index]].empty()) {
            order.push_back(body[index]);
          }
          uses_[body[index]].push_back({production, index});
        }
      }
    }
  }

  std::vector<Symbol> in_context(const Production& target) {
    std::vector<Symbol> reversed_left;
    std::vector<Symbol> form = target.body;
    for (Symbol head = target.head; head != start_symbol;) {
      const Use use = random_.pick(uses_[head]);
      const std::vector<Symbol>& body = bnf_.productions[use.production].body;
      const auto place = body.begin() + static_cast<std::ptrdiff_t>(use.index);
      reversed_left.insert(reversed_left.end(), std::reverse_iterator(place), body.rend());
      form.insert(form.end(), place + 1, body.end());
      head = bnf_.productions[use.production].head;
    }
    form.insert(form.begin(), reversed_left.rbegin(), reversed_left.rend());
    return form;
  }

  long free_choices(double low_exponent, double high_exponent) {
    return std::lround(std::exp2(random_.between(low_exponent, high_exponent)));
  }

  [[nodiscard]] bool is_left_out(Symbol symbol, bool growing) const {
    return empty_trees_[symbol] == EmptyTree::pointless ||
           (empty_trees_[symbol] == EmptyTree::vast && !growing);
  }

  void spend(std::size_t steps) {
    constexpr std::size_t steps_per_poll = 1U << 12U;
    unpolled_steps_ += steps;
    if (unpolled_steps_ >= steps_per_poll) {
      unpolled_steps_ = 0;
      stop_if(interrupted_);
    }
  }

  std::string finish(const std::vector<Symbol>& form, long free_choices) {
    constexpr std::size_t max_free_slots = 1U << 14U;  // a vast empty tree may hold no choice
    std::vector<Slot> slots{{start_symbol}};           // the first stands for the whole form
    std::vector<std::uint32_t> open;
    const auto fill = [&](std::uint32_t slot, const std::vector<Symbol>& symbols) {
      check_derivation_size(slots.size());
      spend(1 + symbols.size());
      slots[slot].first = static_cast<std::uint32_t>(slots.size());
      for (const Symbol symbol : symbols) {
        if (!is_terminal(symbol)) {
          open.push_back(static_cast<std::uint32_t>(slots.size()));
        }
        slots.push_back({symbol});
      }
      slots[slot].last = static_cast<std::uint32_t>(slots.size());
    };
    for (fill(0, form); !open.empty();) {
      std::swap(open[random_.below(open.size())], open.back());
      const std::uint32_t slot = open.back();
      open.pop_back();
      if (is_left_out(slots[slot].symbol, free_choices > 0 && slots.size() < max_free_slots)) {
        continue;
      }
      const auto& productions = (free_choices > 0 ? by_head_ : smallest_)[slots[slot].symbol];
      free_choices -= productions.size() > 1 ? 1 : 0;
      fill(slot, bnf_.productions[random_.pick(productions)].body);
    }
    return spell(slots);
  }

  std::string spell(const std::vector<Slot>& slots) {
    std::string text;
    for (std::vector<std::uint32_t> stack{0}; !stack.empty();) {
      const Slot& slot = slots[stack.back()];
      stack.pop_back();
      if (is_terminal(slot.symbol)) {
        const auto [low, high] = random_.pick(bnf_.terminals[terminal_index(slot.symbol)].ranges());
        append_encoded(text, low + static_cast<char32_t>(random_.below(high - low + 1)));
      }
      for (std::uint32_t child = slot.last; child > slot.first; --child) {
        stack.push_back(child - 1);
      }
    }
    return text;
  }

  const Bnf& bnf_;
  const std::function<bool()>& interrupted_;
  std::size_t unpolled_steps_ = 0;
  std::vector<std::vector<ProductionId>> by_head_;
  std::vector<EmptyTree> empty_trees_;
  std::vector<std::vector<ProductionId>> smallest_;
  std::vector<std::vector<Use>> uses_;
  Random random_;
};

}  // namespace

Sample draw_sample(const Grammar& grammar, const ScoreOptions& options) {
  const Bnf bnf = trim(to_bnf(grammar, Recursion::left, options.interrupted));
  if (bnf.productions.empty()) {
    return {};
  }
  Sampler sampler(bnf, options);
  const std::size_t half = options.samples / 2 + options.samples % 2;
  return {sampler.at_random(half), sampler.steered(half)};
}

}  // namespace gramlearn
