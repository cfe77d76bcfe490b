#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Whether a guess need not be asked. That its contexts' callers make up for the phrase is not
// enough for a shared nonterminal, whose other callers may not.
bool is_known(const Study& study, const Question& guess);

// Whether a confirmed guess should be absorbed. A phrase that the callers explain may be a leak of
// theirs; it belongs to the callee only if other callers need it and take it.
bool is_news(Study& study, const Question& guess);

}  // namespace gramlearn::learning
