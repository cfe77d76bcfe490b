#pragma once

#include <span>

#include "learn/lexicon/lexicon.hpp"

namespace gramlearn::learning {

// Groups tokens that can replace each other in the sentences, and marks the brackets that nest
// there. The sentences are valid, and the shortest come first.
TokenClasses classify_tokens(std::span<const Sentence> sentences, const Lexicon& lexicon,
                             Questioner& questioner);

}  // namespace gramlearn::learning
