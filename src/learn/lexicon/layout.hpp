#pragma once

#include <span>

#include "learn/lexicon/lexicon.hpp"

namespace gramlearn::learning {

// Finds out whether blanks may stand between any two tokens, and if so which blanks and comments.
// The seeds are valid, and the shortest come first.
Layout discover_layout(std::span<const Text> seeds, Questioner& questioner);

}  // namespace gramlearn::learning
