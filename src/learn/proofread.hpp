#pragma once

#include "learn/course.hpp"

namespace gramlearn::learning {

// Tests sentences as the grammar will write them, with varied spellings and as little layout as it
// allows. Traces each failure to the syntax, a spelling, a missing space or a clash of names.
void proofread(Course& course);

// The same with a few sentences, for the grammar of a run that may yet be stopped.
void proofread_briefly(Course& course);

}  // namespace gramlearn::learning
