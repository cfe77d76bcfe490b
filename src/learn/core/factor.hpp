#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// If two places spell out the same phrases, makes a nonterminal of all that fits both, and calls it
// in both. Returns whether it did.
bool factor(Study& study);

}  // namespace gramlearn::learning
