#pragma once

#include <string>
#include <string_view>

#include "algebra/terms.hpp"

// Words for terminals, from which the names of rules are made.
namespace gramlearn::readable {

// Whether it is a literal with two letters or more, like "while" or "#if".
bool is_keyword(const Terms& terms, Term term);

// "while" for a keyword, "plus_equal" for an operator.
std::string word_for(std::u32string_view text);

// "digit", "hex", "letter" and the like.
std::string word_for(const CharSet& chars);

}  // namespace gramlearn::readable
