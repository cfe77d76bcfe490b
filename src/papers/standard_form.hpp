#pragma once

#include <cstddef>

#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// The non-empty words of `grammar` in 2-standard form. Throws InputError past `max_rules`.
PlainGrammar two_standard_form(const PlainGrammar& grammar, std::size_t max_rules);

}  // namespace gramlearn::exact
