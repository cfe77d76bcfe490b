#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "gramlearn/derivation.hpp"
#include "parse/dotted_rules.hpp"

namespace gramlearn::earley {

// Leftmost derivations, kept as ropes so that joining two takes constant time. A step is either a
// dot, which chooses its production and leaves the symbols before it empty, or `empty`, which
// leaves the next nonterminal empty. Nonterminals that are always empty have no step.
class Traces {
 public:
  using Id = std::uint32_t;

  static constexpr Id step_flag = Id{1} << 31U;
  static constexpr Id empty = ~Id{0};
  static constexpr Id nothing = empty - 1;  // no steps at all
  static constexpr Id step(DotId dot) { return step_flag | dot; }

  // While disabled, traces mean nothing and take no memory.
  void reset(bool enabled) {
    enabled_ = enabled;
    joins_.clear();
  }

  [[nodiscard]] bool enabled() const { return enabled_; }
  [[nodiscard]] std::size_t bytes() const { return joins_.size() * sizeof(joins_[0]); }

  Id join(Id left, Id right) {
    if (!enabled_ || right == nothing) {
      return left;
    }
    joins_.emplace_back(left, right);
    return static_cast<Id>(joins_.size() - 1);
  }

  // Replays a trace from `start`. `after` gives the offset that follows the character at an offset.
  [[nodiscard]] Derivation replay(Id trace, Symbol start, const Bnf& bnf, const DottedRules& rules,
                                  const std::function<std::size_t(std::size_t)>& after) const;

 private:
  Id next_step(std::vector<Id>& unread) const;

  bool enabled_ = false;
  std::vector<std::pair<Id, Id>> joins_;
};

}  // namespace gramlearn::earley
