#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Learns from a negative example: a phrase that the nonterminal derives, and that does not fit it.
// What the repair loses is left as lessons. Returns false if the fault is left in, as one that is
// rare and beyond what copies can mend.
bool refute(Study& study, NonterminalId rule, const Sentence& phrase);

}  // namespace gramlearn::learning
