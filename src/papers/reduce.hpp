#pragma once

#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// The same language without useless symbols, with nonterminals that simulate each other merged, and
// without rules that another rule of their nonterminal simulates. Rules keep their form. Whether
// two nonterminals have the same language is undecidable, so some such pairs may remain.
PlainGrammar reduced(const PlainGrammar& grammar);

}  // namespace gramlearn::exact
