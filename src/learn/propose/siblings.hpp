#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Two edges of a state whose constructs can end alike are offered each other's ways on. The one
// that was found first may have joined a poorer construct, in a corner that guesses seldom reach.
void level_siblings(Study& study, std::uint64_t allowance);

}  // namespace gramlearn::learning
