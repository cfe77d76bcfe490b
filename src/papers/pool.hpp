#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "generate/random.hpp"
#include "papers/family.hpp"
#include "papers/general_rules.hpp"

namespace gramlearn::exact {

// Every candidate of Angluin's learner that nothing has refuted.
class Pool {
 public:
  // Asks each nonterminal about the empty word.
  Pool(Session& session, Signature signature);

  [[nodiscard]] const std::vector<bool>& nullable() const { return knowledge_.nullable; }

  void add_family(const Question& pair, const std::vector<Hole>& holes);
  // The fillers, one for each nonterminal of the rule, are those that showed it to be wrong.
  void ban(const PlainRule& rule, const Fillers& fillers);

  // Asks about some instances of a rule in which all nonterminals are filled at once, unless it has
  // done so with the present probes.
  void try_instances(const PlainRule& rule);

  // Probes what is new, and returns the most general rules.
  std::vector<PlainRule> most_general();

 private:
  struct Member {
    Family family;
    bool stale = true;
    std::vector<PlainRule> basic;
    std::vector<PlainRule> general;
  };

  void add_probe(RuleId nonterminal, const Word& word);
  bool update_basic_rules();
  void order_labels();

  Session& session_;
  Knowledge knowledge_;
  std::vector<PlainRule> empty_rules_;
  std::deque<Member> members_;
  GeneralRules general_;
  absl::flat_hash_map<PlainRule, double> tried_;  // the number of instances there were then
  Random random_{0};
};

}  // namespace gramlearn::exact
