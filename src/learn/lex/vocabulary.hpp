#pragma once

#include <span>

#include "learn/lex/reader.hpp"
#include "learn/lex/spelling.hpp"

namespace gramlearn::learning {

// A keyword that is not reserved passes for the kind of word that spells it.
void match_keywords_to_kinds(Lexicon& lexicon, const Spellings& spellings);

// Adds the quotes, signs and reserved words that no seed shows, and marks those that are names too.
// `words` are the candidates, likeliest first. Requires free layout.
void widen_alphabet(Questioner& questioner, Reader& reader, Study& study,
                    const Spellings& spellings, std::span<const Text> words);

}  // namespace gramlearn::learning
