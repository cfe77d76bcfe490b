#pragma once

#include <optional>

#include "learn/lex/lexicon.hpp"

namespace gramlearn::learning {

// Learns the quote whose opener is input[begin, body), in a valid input where `filler` may stand at
// `body`. Returns nothing if the free text has no closer that leads back to the syntax. Only one
// that ends with its line is marked as a comment.
std::optional<Quote> learn_quote(Questioner& questioner, TextView input, std::size_t begin,
                                 std::size_t body, TextView filler);

// Finds the characters and escapes of a quote that has its delimiters, filler and home.
Quote with_body(Questioner& questioner, Quote quote);

// Adds the escapes that no general form foresaw, such as &lt; and \N{DASH}, from the inside of any
// quote. Returns them.
std::vector<Text> learn_escapes_from(Questioner& questioner, Quote& quote, TextView text);

// Where the quote that opens at `begin` ends, or npos.
std::size_t quote_end(const Quote& quote, TextView input, std::size_t begin);

}  // namespace gramlearn::learning
