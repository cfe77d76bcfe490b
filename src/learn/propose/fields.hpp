#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Offers each seed with the fields between its separators rotated, since what one field holds is
// often too far from what another has for a guess to reach it. For learning over characters.
void rotate_fields(Study& study);

}  // namespace gramlearn::learning
