#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Adds edges until the nonterminal derives the phrase, which must be in its meaning.
void absorb(Study& study, NonterminalId nonterminal, Span phrase);

// Absorbs the phrase, and keeps it for replay.
void add_example(Study& study, Example example);

enum class Replay { all, seeds_only };

// Absorbs again the examples whose derivations have lost an edge, then drops what is unreachable.
// Returns how many there were.
std::size_t replay(Study& study, Replay which = Replay::all);

}  // namespace gramlearn::learning
