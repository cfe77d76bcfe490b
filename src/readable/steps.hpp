#pragma once

#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "readable/draft.hpp"

// The steps of make_readable, one file each. Every step keeps the language of every rule.
namespace gramlearn::readable {

// The syntax rules or the other rules that `roots` need, without operators, with useless rules
// dropped and equal ones merged. Brackets that pair up in one alternative become groups.
Draft load_draft(const Grammar& grammar, bool syntax, const std::vector<RuleId>& roots);

// Gives alternatives that several rules have in common a rule of their own. In an automaton this
// restores the empty moves that options and loops were made of.
void share_alternatives(Draft& draft);

// The body of a rule with its recursion at either end turned into loops. Long parts that would
// appear twice become new rules.
Term with_loops(Draft& draft, RuleId rule);

// Factors every rule, and writes out anonymous rules where that makes the text no longer.
void eliminate_states(Draft& draft);

// Writes x x* as x+, and shows options where they are used.
void polish(Draft& draft);

// Makes rules of repeated phrases, where that makes the text shorter.
void extract_phrases(Draft& draft);

// Writes out the anonymous rules that no longer earn their place.
void inline_leftovers(Draft& draft);

// Undoes the factoring that saves little and tears clauses or words apart.
void restore_endings(Draft& draft);

// Moves groups out of alternatives that are too long or too deep to read.
void split_long_rules(Draft& draft);

// A unique name for each live rule, by rule number. `source` names the other half's rules.
std::vector<std::string> choose_names(const Draft& draft, const Grammar& source);

// The rules of both halves, named, each half in top-down order.
Grammar finish_drafts(const Draft& syntax, const Draft& characters, Grammar source);

}  // namespace gramlearn::readable
