#pragma once

#include <string>
#include <string_view>

#include "gramlearn/char_set.hpp"

// Words for terminals, from which the names of rules are made.
namespace gramlearn::readable {

// Whether the text has two letters or more, like "while" or "#if".
bool is_keyword(std::u32string_view text);

bool is_punctuation(const CharSet& chars);

// "while" for a keyword, "plus_equal" for an operator.
std::string word_for(std::u32string_view text);

// "digit", "hex", "letter", "op", or "not_e" for a class that lacks just one letter.
std::string word_for(const CharSet& chars);

}  // namespace gramlearn::readable
