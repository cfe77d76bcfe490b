#pragma once

#include <optional>

#include "learn/core/study.hpp"

// Telling nonterminals apart. A call that takes less or more than its callee's contexts gets
// another callee, or a copy. Copies are one family, and what one learns is offered to the others.
namespace gramlearn::learning {

// One call for each target, since those with one target tend to share their fate.
std::vector<Move> distinct_callers(const Network& network, NonterminalId rule);

// How a place takes the probes of a nonterminal.
struct Poll {
  std::vector<Sentence> taken;
  std::vector<Sentence> refused;

  [[nodiscard]] bool is_mostly_taken() const { return 2 * taken.size() >= 3 * refused.size(); }
  [[nodiscard]] bool is_well_taken() const {
    return taken.size() >= 3 * refused.size() && taken.size() >= 6;
  }
};
// Stops as soon as most are refused.
Poll poll(Study& study, NonterminalId rule, const Context& place, NonterminalId callee);

// Whether the place takes the callee's phrases cut short, and so whole ones only as it takes any
// text.
bool takes_fragments(Study& study, NonterminalId rule, const Context& place, NonterminalId callee);

// A call for the place, if `count` probes fit there, or if most do and copies are deferred.
std::optional<Label> fitting_call(Study& study, NonterminalId rule, const Context& place,
                                  NonterminalId callee, std::size_t count);

// A nonterminal, old or new, with those phrases of `callee` that fit the place in `rule`; or
// `none`.
NonterminalId narrower(Study& study, NonterminalId rule, const Context& place, NonterminalId callee,
                       const Poll& votes);

// Gives a call of brackets a callee that also has the phrase. Returns false if the place refuses
// the phrase, or if a known nonterminal has it.
bool widen_group(Study& study, const Move& call, const Sentence& phrase);

// Lets the move call another nonterminal.
void change_callee(Study& study, const Move& call, NonterminalId callee);

// Joins two nonterminals that fit each other's contexts. Returns whether it did.
bool join_equal_rules(Study& study);

}  // namespace gramlearn::learning
