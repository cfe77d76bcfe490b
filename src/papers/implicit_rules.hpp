#pragma once

#include <compare>
#include <vector>

#include "papers/bits.hpp"
#include "papers/contexts.hpp"

namespace gramlearn::exact {

// Refutes every rule A -> aBC with first in B and second in C, if a + first + second is not in A.
// An absent child means the empty word alone.
struct RuleWitness {
  char32_t letter = 0;
  Word first;
  Word second;

  [[nodiscard]] Word whole() const { return Word{letter}.append(first).append(second); }
};

// How the meaning of a nonterminal relates to each witness.
struct Profile {
  Bits first;   // it holds the first word
  Bits second;  // it holds the second word
  Bits bad;     // it lacks the whole

  auto operator<=>(const Profile&) const = default;
};

// A grammar with the language of all the rules that no witness refutes, and far fewer rules.
std::vector<PlainRule> unrefuted_rules(Session& session, const Contexts& contexts,
                                       const std::vector<RuleWitness>& witnesses,
                                       const std::vector<Profile>& profiles);

}  // namespace gramlearn::exact
