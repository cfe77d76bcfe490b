#pragma once

#include <span>

#include "learn/core/study.hpp"
#include "learn/lex/reader.hpp"

// Tokens that no seed shows. The larger the language, the more candidates are worth a query.
namespace gramlearn::learning {

// Adds a seed for each new kind of string or comment.
void find_unseen_quotes(Questioner& questioner, Reader& reader, Study& study);

// Adds each lone sign to the alphabet, and a seed for each new operator of several signs.
// `vocabulary` may hold some.
void find_unseen_signs(Questioner& questioner, Reader& reader, Study& study,
                       std::span<const Text> vocabulary);

}  // namespace gramlearn::learning
