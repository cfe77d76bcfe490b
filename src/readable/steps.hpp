#pragma once

#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "readable/draft.hpp"

// The steps of make_readable, one file each. Every step keeps the language of every rule.
namespace gramlearn::readable {

// The grammar without operators, with useless rules dropped and equal ones merged.
Draft load_draft(const Grammar& grammar);

// Gives alternatives that several rules have in common a rule of their own. In an automaton this
// restores the empty moves that options and loops were made of.
void share_alternatives(Draft& draft);

// The body of a rule with its recursion at either end turned into loops, if that is not much
// longer. With `commit`, long parts that would appear twice become new rules.
Term with_loops(Draft& draft, RuleId rule, bool commit);

// Factors every rule, and writes out anonymous rules where that makes the text no longer.
void eliminate_states(Draft& draft);

// Writes x x* as x+, shows options where they are used, and brings closing brackets back to their
// opening ones.
void polish(Draft& draft);

// Makes rules of repeated phrases, where that makes the text shorter.
void extract_phrases(Draft& draft);

// Writes out the anonymous rules that no longer earn their place.
void inline_leftovers(Draft& draft);

// Moves groups out of alternatives that are too long or too deep to read.
void split_long_rules(Draft& draft);

// A unique name for each rule of `rules`, by rule number.
std::vector<std::string> choose_names(const Draft& draft, const std::vector<RuleId>& rules);

// The rules in top-down order, named.
Grammar finish_draft(const Draft& draft);

}  // namespace gramlearn::readable
