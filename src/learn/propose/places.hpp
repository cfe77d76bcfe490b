#pragma once

#include <cmath>

#include <vector>

#include "learn/core/traffic.hpp"

namespace gramlearn::learning {

// A state with one way to reach it. A state that several constructs share has a place for each,
// since one of them may go on in a way that the others do not.
struct Place {
  StateId state;
  Sentence access;
  double weight = 1;  // how likely it is to differ from the state's own access, which has 1

  double flow = 1;  // how often a real input is likely to pass here

  Context context;      // around the state's nonterminal
  bool away = false;    // that is not its home
  bool remote = false;  // it is worth only the keywords that have found no nearer place
  // What a gain here is worth. Where the seeds often pass, they have shown most of what is common.
  [[nodiscard]] double value() const { return 3 / (1 + std::pow(0.04 / flow, 0.7)); }
  [[nodiscard]] bool own() const { return weight == 1; }
  [[nodiscard]] bool is_basic() const { return weight >= distinct; }

  static constexpr double distinct = 0.9;  // the weight of the first place after another keyword
};

// What a list might repeat after the place: the last step that led there, then the last two, and so
// on. Each holds a call, a choice of tokens or a name.
std::vector<Sentence> items_before(const Network& network, const Place& place, std::size_t steps);

std::vector<Place> places_in_seeds(const Study& study);
std::vector<Place> places_of(const Study& study, const Traffic& traffic);

}  // namespace gramlearn::learning
