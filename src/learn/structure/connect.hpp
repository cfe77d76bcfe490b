#pragma once

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Whether the tests of `target` pass after `access` in the target's own nonterminal.
bool leads_to(Study& study, Span access, StateId target);

// Adds an edge after which `rest` is accepted, to an existing state if one fits. A token brings
// along the members of its class that fit too. Requires that `from` accepts the label's sample
// followed by `rest`. Returns the target.
StateId connect(Study& study, StateId from, Label label, Span rest);

// As connect, but only to a state that the token already enters and that reads on.
bool connect_to_known(Study& study, StateId from, Token token, Span rest);

// The members of the token's class that `from` accepts before `rest`, after the token itself.
// Tests a few, and takes the others on trust unless those few disagree.
Sentence with_class_members(Study& study, StateId from, Token token, Span rest);

}  // namespace gramlearn::learning
