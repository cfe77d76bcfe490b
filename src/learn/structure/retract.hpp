#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Guesses are expendable and seeds are not. Removes from the derivation of a refused text one step
// that the failure needs and no seed does, and forgets the guesses behind it. False if there is
// none; the text is then as short as it could be made.
bool retract_guess(Study& study, StateId from, Sentence& text);

// Removes the token at `position` of the sentence from the edge that reads it, unless a seed needs
// it.
bool retract_token(Study& study, Span sentence, std::size_t position);

}  // namespace gramlearn::learning
