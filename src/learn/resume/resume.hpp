#pragma once

#include <span>

#include "gramlearn/learn.hpp"
#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// Adds to the grammar what the seeds that it cannot parse need, and keeps its other rules as they
// are. The seeds are valid, and shortest first. `grammar` stays usable if the budget throws
// Stopped.
void resume(Grammar& grammar, std::span<const Text> seeds, const LearnOptions& options,
            Questioner& questioner);

}  // namespace gramlearn::learning
