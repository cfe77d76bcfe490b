#pragma once

#include <span>
#include <string>

#include "learn/lexicon/lexicon.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Tries operators that no seed shows in the places of those that the seeds do show.
void try_unseen_operators(Study& study, Lexicon& lexicon, Questioner& questioner);

// Tries other kinds of quotes where a string stands, and other brackets where a pair stands.
void try_unseen_quotes(Study& study, Lexicon& lexicon, Questioner& questioner);
void try_unseen_brackets(Study& study, Lexicon& lexicon, Questioner& questioner);

// Tries words that the seeds use only as names where a set of keywords stands.
void try_names_as_keywords(Study& study, Lexicon& lexicon, Questioner& questioner);

// The lower-case words of the seeds' comments and strings, as bytes: some may be keywords.
std::vector<std::string> words_in_prose(std::span<const Text> seeds, const Lexicon& lexicon);

// Tries words from the user in the places of known keywords. Words that are just names are skipped.
void try_words(std::span<const std::string> words, Study& study, Lexicon& lexicon,
               Questioner& questioner);

}  // namespace gramlearn::learning
