#pragma once

#include "algebra/terms.hpp"

// Constructors that simplify by the laws of Kleene algebra. They never look into a rule, so their
// results are right whatever the rules mean. x+ is kept as x x*, whose prefix can be factored.
namespace gramlearn {

Term concatenate(Terms& terms, const TermList& parts);
// Factors common prefixes and suffixes.
Term unite(Terms& terms, const TermList& parts);
// Factors nothing.
Term one_or_other(Terms& terms, const TermList& parts);
Term repeat(Terms& terms, Term part);

// Writes each x x* as x+.
Term with_pluses(Terms& terms, Term term);

// A term of the kind of `like`, made by one of the above.
Term simplify_with_parts(Terms& terms, Term like, const TermList& parts);

}  // namespace gramlearn
