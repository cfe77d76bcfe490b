#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Merges each state made since the last call with a peer, where both pass each other's tests.
void merge_states(Study& study);

// The same for all states, since they may have grown alike.
void merge_all_states(Study& study);

// Where a state repeats some edges of a larger one and accepts all its others, leads the state's
// incoming edges to the larger one as well, and drops the repeats.
void share_included_states(Study& study);

// Redirects calls from one nonterminal to another that has the same meaning. Replay afterwards.
void merge_nonterminals(Study& study);

// Writes out nonterminals that are called once or are next to empty, unless brackets enclose them.
// Merge states afterwards.
void dissolve_needless(Study& study);

// Redefines states that a rare token leads to by another way, so that questions about them are
// valid.
void avoid_rare_access(Study& study);

// Removes edges that other paths make needless. Asks nothing. Replay afterwards.
void prune(Study& study);

}  // namespace gramlearn::learning
