#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Looks in the seeds for brackets that hold what could be a whole input. If there are any, makes a
// nonterminal for what they hold, and calls it there and in the root. Being there first, it keeps
// statements from being learned once for each. Every input starts with `preamble`.
void find_block(Study& study, std::span<const Sentence> seeds, const Sentence& preamble);

}  // namespace gramlearn::learning
