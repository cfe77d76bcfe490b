#pragma once

#include <span>

#include "gramlearn/learn.hpp"
#include "learn/asking/questioner.hpp"

namespace gramlearn::learning {

// Extends `grammar` until it parses the seeds, which are valid, and asks only about what it adds.
// It is updated after each tested step, so it is the best so far when the budget throws Stopped.
void graft_seeds(Grammar& grammar, std::span<const Text> seeds, std::uint64_t random_seed,
                 Questioner& questioner);

}  // namespace gramlearn::learning
