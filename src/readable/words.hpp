#pragma once

#include <string>
#include <string_view>

#include "gramlearn/char_set.hpp"

// Words for terminals, from which the names of rules are made.
namespace gramlearn::readable {

// Whether the text is letters and digits after any leading mark, as in "while" or "#if".
bool is_keyword(std::u32string_view text);

// "while" for a keyword, "plus_equal" for an operator.
std::string word_for(std::u32string_view text);

// "digit", "hex", "letter", "operator", or "not_e" for a class that lacks just one letter.
std::string word_for(const CharSet& chars);

}  // namespace gramlearn::readable
