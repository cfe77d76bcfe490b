#pragma once

#include <cstddef>

#include "papers/session.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// Drops every rule, the most specific first, without which the grammar still derives the words that
// the teacher has affirmed for its first `nonterminals` nonterminals. The language may shrink, so
// the teacher has to judge the result.
PlainGrammar pruned(const PlainGrammar& grammar, std::size_t nonterminals, Session& session);

}  // namespace gramlearn::exact
