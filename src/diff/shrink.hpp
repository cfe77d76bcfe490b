#pragma once

#include <string>

#include "diff/judges.hpp"

namespace gramlearn {

// Reduces an input with these verdicts until no single step keeps them. In particular, no one
// character can be deleted. Each try may cost a whole timeout, so those inputs get only a few.
std::string shrink(std::string input, VerdictPair verdicts, Judges& judges);

}  // namespace gramlearn
