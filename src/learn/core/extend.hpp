#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Adds to a nonterminal's own automaton the path of a phrase that fits it.
void extend(Study& study, NonterminalId rule, const Sentence& phrase);

}  // namespace gramlearn::learning
