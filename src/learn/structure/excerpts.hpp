#pragma once

#include <vector>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Short stretches of the sentences that begin and end as they do, the shortest first. Those that
// are valid on their own teach the simple forms before the deeply nested ones.
std::vector<Sentence> likely_excerpts(const std::vector<Sentence>& sentences,
                                      const TokenClasses& classes);

}  // namespace gramlearn::learning
