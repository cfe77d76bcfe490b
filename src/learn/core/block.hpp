#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Looks in the seeds for brackets that hold a list of statements. If there are any, makes a
// nonterminal for the list, and calls it there and, if it fits, in the root. Being there first, it
// keeps statements from being learned once for each place. Every input starts with `preamble`.
void find_block(Study& study, std::span<const Sentence> seeds, const Sentence& preamble);

}  // namespace gramlearn::learning
