#pragma once

#include "learn/core/study.hpp"

// Learning from positive examples.
namespace gramlearn::learning {

// Learns the pending lessons, and then restructures and generalises until the hypothesis holds
// still. Every change ends with this.
void consolidate(Study& study);

// Extends the hypothesis until it derives the sentence, which is valid and short, and keeps it for
// replay.
void learn_example(Study& study, const Sentence& sentence);

// Learns from a valid sentence of any length, one shrunk example at a time. Returns whether the
// hypothesis lacked it.
bool learn_sentence(Study& study, const Sentence& sentence);

// Absorbs again the examples that a repair has lost. Returns how many there were.
std::size_t replay(Study& study);

}  // namespace gramlearn::learning
