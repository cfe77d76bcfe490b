#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Offers the ways on of each changed state to the states that resemble it, and theirs to it; the
// same for the tokens of labels. Merges two states that take all of each other's. Returns whether
// anything changed.
bool spread(Study& study);

}  // namespace gramlearn::learning
