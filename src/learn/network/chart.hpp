#pragma once

#include <cstdint>
#include <vector>

#include "learn/network/network.hpp"

namespace gramlearn::learning {

// One edge of a derivation. Its source derives text[begin, end), and its label text[begin, split).
struct Step {
  EdgeId edge = none;
  std::uint32_t begin = 0;
  std::uint32_t split = 0;
  std::uint32_t end = 0;
  std::uint32_t inner = none;  // the first step of the callee
  std::uint32_t next = none;   // the step after this one in the same automaton
};

// Step 0 comes first. The empty sentence has no steps.
using Derivation = std::vector<Step>;

// Earley's algorithm on a network that changes too often to be compiled. Unlike the general parser
// it starts at any state, and tells how far each state and each call got in a sentence that fails.
//
// A hypothesis can be wildly ambiguous for a while. So one state keeps only so many origins at one
// position, which bounds the time and at worst makes the learner add an edge that it did not need.
class Chart {
 public:
  static constexpr std::size_t max_origins = 12;

  struct Stop {
    StateId state;
    std::uint32_t position;
  };

  Chart(const Network& network, StateId from, Span text, EdgeId without = none);

  [[nodiscard]] bool accepted() const { return accepting_ != none; }
  // The length of the longest prefix that some path reads.
  [[nodiscard]] std::uint32_t reach() const { return reach_; }
  // Where paths stand in the automaton of `from` itself, by rising position.
  [[nodiscard]] std::vector<Stop> stops() const;
  // The positions of the stops at final states, rising.
  [[nodiscard]] std::vector<std::uint32_t> ends() const;
  // For each call made from a stop: the stop, the edge, and the furthest position that it read to.
  struct Call {
    Stop stop;
    EdgeId edge;
    std::uint32_t reach;
  };
  [[nodiscard]] std::vector<Call> calls() const;
  // Requires accepted().
  [[nodiscard]] Derivation derivation() const;

 private:
  struct Item {
    StateId state;
    std::uint32_t origin;  // `none` in the outermost automaton
    std::uint32_t position;
    std::uint32_t previous = none;  // the item before `edge`
    EdgeId edge = none;
    std::uint32_t inner = none;  // the callee's final item
    std::uint32_t twin = none;   // an earlier item with the same state
  };
  struct Waiter {
    NonterminalId callee;
    std::uint32_t item;
    EdgeId edge;
  };

  void add(Item item);
  void process(std::uint32_t index, Span text, EdgeId without, std::vector<Item>& scanned);

  const Network& network_;
  std::vector<Item> items_;
  std::vector<Waiter> waiters_;
  std::vector<std::uint32_t> first_waiter_;  // per position
  std::vector<std::uint32_t> latest_;        // per state: its latest item
  std::uint32_t accepting_ = none;
  std::uint32_t reach_ = 0;
};

inline bool derives(const Network& network, StateId from, Span text) {
  return Chart(network, from, text).accepted();
}

}  // namespace gramlearn::learning
