#pragma once

#include <cstddef>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Tests the combinations that no test has passed through yet, mends what fails and replays the
// examples, until the hypothesis holds still.
void check_new_parts(Study& study);

// Stops generalising, and deferring copies.
void start_pruning(Study& study);

// Notes all those combinations as tested, without asking.
void pass_tests(Study& study);

// Tests random sentences, and mends what fails. Returns the share that passed.
double check_at_random(Study& study, std::size_t count);

}  // namespace gramlearn::learning
