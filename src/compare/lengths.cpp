#include "compare/lengths.hpp"

#include <algorithm>
#include <queue>

#include "gramlearn/passes.hpp"

namespace gramlearn {

Lengths::Lengths(const Bnf& bnf)
    : inside_(shortest_derivations(bnf).cost), outside_(inside_.size(), Cheapest::huge) {
  const auto by_head = productions_by_head(bnf);
  using Entry = std::pair<std::uint64_t, Symbol>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  outside_[start_symbol] = 0;
  for (queue.emplace(0, start_symbol); !queue.empty();) {
    const auto [around, head] = queue.top();
    queue.pop();
    if (around > outside_[head]) {
      continue;
    }
    for (const ProductionId id : by_head[head]) {
      const std::uint64_t whole = through(bnf.productions[id]);
      for (const Symbol symbol : bnf.productions[id].body) {
        if (!is_terminal(symbol) && whole < Cheapest::huge &&
            whole - inside_[symbol] < outside_[symbol]) {
          outside_[symbol] = whole - inside_[symbol];
          queue.emplace(outside_[symbol], symbol);
        }
      }
    }
  }
}

std::uint64_t Lengths::through(const Production& production) const {
  std::uint64_t length = outside_[production.head];
  for (const Symbol symbol : production.body) {
    length = std::min(length + inside(symbol), Cheapest::huge);
  }
  return length;
}

}  // namespace gramlearn
