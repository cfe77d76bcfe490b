#pragma once

#include <span>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Looks in the seeds for places where a name or number may stand in brackets, to any depth. Such
// places take the language's expressions. If there are any, makes a nonterminal for what most of
// them take, and teaches it the operators that the seeds hold. Being there first, and with enough
// phrases to tell its places from others, it keeps expressions from being learned once for each
// place. `openers` has the likeliest first. Returns the keywords that pass for names in those
// places.
Sentence find_operand(Study& study, std::span<const Sentence> seeds, Span openers);

// Whether the phrase belongs to that nonterminal, by the vote of those places. Its contexts are
// brought in line with the vote.
bool is_operand(Study& study, NonterminalId rule, const Sentence& phrase);

// Where all voters stand in lists, their separator passes for an operator. If several of the calls
// that refuse the phrase refuse only that, takes it from the nonterminal and leaves it to the calls
// that take it. Returns whether it did.
bool demote_separator(Study& study, NonterminalId rule, const Sentence& phrase,
                      std::span<const Move> refusing, std::span<const Move> taking);

}  // namespace gramlearn::learning
