#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// A short valid sentence that the hypothesis does not derive, made from a long one. It shows one
// new thing, with the plainest phrases around it, so that what is learned from it is general.
Sentence shrink(Study& study, Sentence sentence);

}  // namespace gramlearn::learning
