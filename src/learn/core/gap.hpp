#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Extends the hypothesis until the nonterminal derives the phrase, which fits it. Each gap is
// closed inside the innermost nonterminal whose meaning holds it, so that every caller gains it.
void close_gaps(Study& study, NonterminalId rule, const Sentence& phrase);

}  // namespace gramlearn::learning
