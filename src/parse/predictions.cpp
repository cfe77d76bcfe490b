#include "parse/predictions.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::earley {

Predictions::Predictions(const DottedRules& rules) : rules_(rules) { clear(); }

void Predictions::clear() {
  cases_.assign(any_bit + 1, {.prepared = true});
  edges_.clear();
  items_.clear();
  predicted_in_.assign(rules_.first.size(), 0);
}

Predictions::Id Predictions::look_up(Id id, Symbol callee) {
  const std::uint64_t key = std::uint64_t{id} << 32U | static_cast<std::uint32_t>(callee);
  const auto [edge, is_new] = edges_.try_emplace(key, static_cast<Id>(cases_.size()));
  if (is_new) {
    cases_.push_back({.parent = id, .callee = callee});
  }
  cases_[id].last_callee = callee;
  return cases_[id].last_child = edge->second;
}

void Predictions::compute(Id id) {
  std::vector<Symbol> pending;
  const auto predict = [&](Symbol callee) {
    if (std::exchange(predicted_in_[callee], id) != id) {
      pending.push_back(callee);
    }
  };
  Id root = id;
  for (; root > any_bit; root = cases_[root].parent) {
    predict(cases_[root].callee);
  }
  const Lookahead next = root == any_bit ? ~Lookahead() : Lookahead().set(root);

  std::vector<Item> calls;
  cases_[id].scans = static_cast<std::uint32_t>(items_.size());
  for (std::size_t done = 0; done < pending.size(); ++done) {
    for (DotId at : rules_.beginnings[pending[done]]) {
      for (; (rules_.dots[at].viable & next).any(); at = rules_.dots[at].next) {
        const Dot& dot = rules_.dots[at];
        if (dot.kind == Dot::Kind::scan) {
          items_.push_back({dot.symbol, at});
        } else if (dot.kind == Dot::Kind::call && (rules_.first[dot.symbol] & next).any()) {
          calls.push_back({dot.symbol, at});
          predict(dot.symbol);
        }
        if (dot.kind != Dot::Kind::call || !rules_.nullable(dot.symbol)) {
          break;
        }
      }
    }
  }
  std::ranges::stable_sort(calls, {}, &Item::symbol);
  cases_[id].calls = static_cast<std::uint32_t>(items_.size());
  items_.insert(items_.end(), calls.begin(), calls.end());
  cases_[id].end = static_cast<std::uint32_t>(items_.size());
  cases_[id].prepared = true;
}

}  // namespace gramlearn::earley
