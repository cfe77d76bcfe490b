#pragma once

#include <vector>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// A nonterminal with fewer edges fits too many places by accident.
constexpr std::size_t min_callee_edges = 4;

// A few phrases that together pass through most edges of the nonterminal, its tests among them.
// Those that have refuted a call come first.
std::vector<Sentence> probes_of(Study& study, NonterminalId nonterminal);

// Whether every probe of `callee`, put between `before` and `after`, is in the meaning of `host`.
bool probes_fit(Study& study, NonterminalId callee, NonterminalId host, Span before, Span after);

// Whether `callee` may be called at the state when `rest` follows. Refusals are remembered.
bool call_fits(Study& study, StateId from, NonterminalId callee, Span rest);

}  // namespace gramlearn::learning
