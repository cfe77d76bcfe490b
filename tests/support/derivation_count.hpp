#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "gramlearn/bnf.hpp"

namespace gramlearn::small {

// The derivations of `text` by brute force: 0, 1, or 2 for more.
inline std::size_t derivation_count(const Bnf& bnf, std::u32string_view text) {
  const std::size_t ends = text.size() + 1;
  std::vector<std::vector<std::size_t>> counts(ends * ends);
  const auto ways = [&](const auto& self, const Production& production, std::size_t dot,
                        std::size_t begin, std::size_t end) -> std::size_t {
    if (dot == production.body.size()) return begin == end ? 1 : 0;
    const Symbol symbol = production.body[dot];
    if (is_terminal(symbol)) {
      const bool matches =
          begin < end && bnf.terminals[terminal_index(symbol)].contains(text[begin]);
      return matches ? self(self, production, dot + 1, begin + 1, end) : 0;
    }
    std::size_t sum = 0;
    for (std::size_t middle = begin; middle <= end; ++middle) {
      const std::size_t first = counts[begin * ends + middle][symbol];
      sum += first == 0 ? 0 : first * self(self, production, dot + 1, middle, end);
    }
    return std::min<std::size_t>(sum, 2);
  };
  for (std::size_t size = 0; size < ends; ++size) {
    for (std::size_t begin = 0; begin + size < ends; ++begin) {
      std::vector<std::size_t>& known = counts[begin * ends + begin + size];
      for (std::vector<std::size_t> next(bnf.nonterminals.size()); next != known;) {
        known = next;
        std::ranges::fill(next, 0);
        for (const Production& production : bnf.productions) {
          std::size_t& count = next[production.head];
          count = std::min<std::size_t>(count + ways(ways, production, 0, begin, begin + size), 2);
        }
      }
    }
  }
  return counts[text.size()][start_symbol];
}

}  // namespace gramlearn::small
