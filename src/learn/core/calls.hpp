#pragma once

#include "learn/core/study.hpp"

// Keeping each nonterminal's phrases in one place. What is spelled out in two is learned twice.
// Each step returns whether it changed anything, and leaves what that loses as lessons.
namespace gramlearn::learning {

// How many edges of one state read a keyword that the other reads too. Names and signs stand in
// many places by chance, and keywords do not.
std::size_t keywords_in_common(const Network& network, StateId one, StateId other);

// Whether the state is where a list of statements may end or go on.
bool is_between_statements(const Network& network, StateId id);

// Drops a call that has gone wrong, if other ways derive most of what is right in it.
bool drop_if_needless(Study& study, const Move& call);

// Whether a phrase may begin at the state. What is optional after an operand is only the rest of
// one.
bool opens_phrase(const Network& network, StateId id, bool optional);

// Whether a call after the text `before` would be more than a second derivation. Recursion at
// either end is a loop, which edges express without ambiguity.
bool may_call(Study& study, NonterminalId rule, const Sentence& before, NonterminalId callee,
              bool last);

// Adds a call beside the path from one state to another, which spells a phrase of the callee.
void add_call(Study& study, StateId from, const Label& label, StateId to);

// Calls a nonterminal in one more place where it fits and a phrase of it is spelled out.
bool share_calls(Study& study);

// Drops the edges whose plainest phrases a call beside or before them derives too.
bool drop_overlaps(Study& study);

// Ends one loop around the call of a list. It adds only derivations, and lets more follow the items
// that must come last.
bool straighten_list_call(Study& study);

// Takes the calls from one nonterminal that has too few choices to be worth them.
bool dissolve_trivial_rule(Study& study);

}  // namespace gramlearn::learning
