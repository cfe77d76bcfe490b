#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Whether no more copies are allowed, so that splitting could only remove the edge.
bool split_to_the_limit(const Network& network, const Edge& edge);

// Replaces an unsound edge by as much of it as is sound. Its label derives `phrase` and its target
// accepts `rest`, yet its source refuses the two together.
void split_edge(Study& study, EdgeId id, Span phrase, Span rest);

}  // namespace gramlearn::learning
