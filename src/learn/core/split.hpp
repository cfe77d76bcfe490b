#pragma once

#include <functional>

#include "learn/core/study.hpp"

// Telling states apart.
namespace gramlearn::learning {

// Whether the state may follow the text `before`: its exit, its marks and its rarest ways on fit.
bool may_enter(Study& study, const Sentence& before, StateId state);

// Whether the state's marks fit after the text just as they do after its own access.
bool agrees_on_marks(Study& study, const Sentence& before, StateId state);

// The tokens of a label that pass the test. A large group whose two ends and `suspect` pass is
// taken to pass, and likewise a uniform one to fail.
Sentence tokens_that(const Alphabet& alphabet, const Label& label, Token suspect,
                     const std::function<bool(Token)>& test);

// The suffix fits after the step and not after the access of the step's target, or the reverse.
// Leads the step, and the other moves that side with it, to another state or to a copy. Returns
// false if it leaves a fault in, as one that more copies would not mend.
bool split(Study& study, const Step& step, const Sentence& suffix);

}  // namespace gramlearn::learning
