#pragma once

#include "learn/structure/absorb.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Learns from a negative example: a text that the state derives and the oracle refuses there.
void refute(Study& study, StateId from, Span text);

// Tests each token of each edge, and each edge after each other, that no sample has tested yet.
// Mends what fails. Returns the number of failures.
std::size_t test_new_edges(Study& study);

struct SampleResult {
  std::size_t drawn = 0;
  std::size_t failed = 0;
};

// Tests random walks from random edges, and mends what fails.
SampleResult test_at_random(Study& study, std::size_t count);

// Tests and replays until the hypothesis derives the examples and its new edges have passed.
void settle(Study& study, Replay which = Replay::all);

// Tests at random, in rounds of `count`, until a round passes or rounds stop helping. Returns the
// last round.
SampleResult polish(Study& study, std::size_t count);

}  // namespace gramlearn::learning
