#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "parse/dotted_rules.hpp"

namespace gramlearn::earley {

// The items that an Earley set predicts depend only on the nonterminals that it calls and on the
// next character. They are computed once for each such case, and a set keeps just a number.
class Predictions {
 public:
  using Id = std::uint32_t;

  struct Item {
    Symbol symbol;
    DotId dot;
  };

  explicit Predictions(const DottedRules& rules);

  // The case of no calls before a character with this lookahead bit, or before any character.
  static constexpr Id none(std::size_t bit) { return static_cast<Id>(bit); }
  static constexpr std::size_t any_bit = 128;

  // The case with one more call.
  Id with(Id id, Symbol callee) {
    const Case& known = cases_[id];
    return known.last_callee == callee ? known.last_child : look_up(id, callee);
  }

  // Must come before scans and calls.
  void prepare(Id id) {
    if (!cases_[id].prepared) {
      compute(id);
    }
  }

  [[nodiscard]] std::span<const Item> scans(Id id) const {
    return {items_.data() + cases_[id].scans, items_.data() + cases_[id].calls};
  }

  // Sorted by symbol.
  [[nodiscard]] std::span<const Item> calls(Id id) const {
    return {items_.data() + cases_[id].calls, items_.data() + cases_[id].end};
  }

  [[nodiscard]] std::size_t bytes() const {
    return 2 * cases_.size() * sizeof(Case) + items_.size() * sizeof(Item);
  }

  void clear();

 private:
  // The cases form a trie, with a root for each lookahead bit and an edge for each call.
  struct Case {
    Id parent = 0;
    Symbol callee = 0;
    Symbol last_callee = -1;  // with last_child, the edge taken last
    Id last_child = 0;
    std::uint32_t scans = 0;
    std::uint32_t calls = 0;
    std::uint32_t end = 0;
    bool prepared = false;
  };

  Id look_up(Id id, Symbol callee);
  void compute(Id id);

  const DottedRules& rules_;
  std::vector<Case> cases_;
  absl::flat_hash_map<std::uint64_t, Id> edges_;
  std::vector<Item> items_;
  std::vector<Id> predicted_in_;  // by nonterminal
};

}  // namespace gramlearn::earley
