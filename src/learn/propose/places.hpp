#pragma once

#include <vector>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// A state with one way to reach it. A state that several constructs share has a place for each,
// since one of them may go on in a way that the others do not.
struct Place {
  StateId state;
  Sentence access;
  double weight = 1;  // how likely it is to differ from the state's own access, which has 1

  double value = 1;  // how often real inputs are likely to pass here

  [[nodiscard]] bool own() const { return weight == 1; }
};

std::vector<Place> places_of(const Study& study);

}  // namespace gramlearn::learning
