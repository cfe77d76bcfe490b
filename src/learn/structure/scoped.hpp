#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Some words are valid only somewhere inside a certain construct, however deep: "break" in a loop.
// Expressing that would double the grammar for each such word, so the syntax stays general, the
// word is left out of samples, and the constraint is reported.
//
// Looks for such a word in a phrase that the call derives and its site refuses before `tail`.
bool find_scoped_word(Study& study, const Edge& call, Span phrase, Span tail);

}  // namespace gramlearn::learning
