#pragma once

#include <cstdint>
#include <vector>

#include "gramlearn/bnf.hpp"

namespace gramlearn {

// Shortest lengths in a trimmed grammar, in letters. They saturate instead of overflowing.
class Lengths {
 public:
  explicit Lengths(const Bnf& bnf);

  [[nodiscard]] std::uint64_t inside(Symbol symbol) const {
    return is_terminal(symbol) ? 1 : inside_[symbol];
  }
  // The fewest letters that a sentence has around a nonterminal.
  [[nodiscard]] std::uint64_t outside(Symbol nonterminal) const { return outside_[nonterminal]; }
  // A shortest sentence that uses a production.
  [[nodiscard]] std::uint64_t through(const Production& production) const;

 private:
  std::vector<std::uint64_t> inside_;
  std::vector<std::uint64_t> outside_;
};

}  // namespace gramlearn
