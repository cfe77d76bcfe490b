#pragma once

#include <functional>
#include <span>

#include "learn/core/study.hpp"
#include "learn/lex/interpreter.hpp"
#include "learn/lex/reader.hpp"

// What the syntax, once learned, shows about words.
namespace gramlearn::learning {

// Marks the keywords that may also be names. Needs no syntax yet.
void find_soft_keywords(Questioner& questioner, Reader& reader);

// Makes keywords of the candidates that cannot be names, likeliest first, by group testing in a
// list of names. It stops where a long run of them has held none.
void find_reserved_words(Questioner& questioner, Reader& reader, Study& study,
                         std::span<const Text> candidates);

// Gives a kind of their own to the spellings that some place of their present kind refuses.
void split_kinds(Questioner& questioner, Reader& reader, Study& study);

// Where keywords are not reserved, no list of names finds them. So this offers the words that are
// no tokens yet where constructs begin, and makes keywords of those that the parser reads there.
void find_leading_words(Interpreter& interpreter, Lexicon& lexicon, const Study& study,
                        std::span<const Text> candidates);

std::size_t count_keywords(const Lexicon& lexicon);

// Makes keywords of words that the parser may know only in certain places.
void add_candidate_keywords(Lexicon& lexicon, std::span<const Text> candidates, double prior);

}  // namespace gramlearn::learning
