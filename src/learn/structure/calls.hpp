#pragma once

#include <vector>

#include "learn/structure/sites.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Replaces what is spelled out at the site by a call, if the callee fits there.
bool call_at(Study& study, const Site& site, NonterminalId callee);

// Tries the callee at each of the states where one of its phrases is spelled out and it would add
// something. Returns the number of calls made.
std::size_t spread_calls(Study& study, NonterminalId callee, std::vector<StateId> states);

// The same for every nonterminal, the largest first, at every state.
std::size_t spread_calls(Study& study);

// Moves phrases that stand beside a call into the callee, where they belong to its meaning.
std::size_t lift_into_callees(Study& study);

}  // namespace gramlearn::learning
