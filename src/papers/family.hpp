#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "papers/bits.hpp"
#include "papers/learner.hpp"
#include "papers/session.hpp"

namespace gramlearn::exact {

// A span of a word that a nonterminal derives, and so may replace.
struct Hole {
  std::size_t begin = 0;
  std::size_t end = 0;
  RuleId label = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  auto operator<=>(const Hole&) const = default;
};

using Fillers = std::vector<Word>;

// The rule with all its nonterminals made alike.
PlainRule skeleton_of(PlainRule rule);

// What the families of one pool know together.
struct Knowledge {
  Signature signature;
  std::vector<bool> nullable;
  // Per nonterminal: words known to be in its meaning. The empty word, if any, comes first.
  std::vector<std::vector<Word>> probes;
  // By a rule's skeleton: fillers that make it derive a word outside its left side. They ban every
  // rule of that skeleton whose nonterminals hold them.
  absl::flat_hash_map<PlainRule, std::vector<Fillers>> bans;
  // The rules A -> B, A -> AB and A -> BA of the pool, by which other candidates are left unlisted.
  absl::flat_hash_set<PlainRule> basic;
  // Per nonterminal: those that it derives by unit rules, with cycles broken by number.
  std::vector<Bits> below;

  [[nodiscard]] const Word* first_filled_probe(RuleId nonterminal) const;
};

// All candidates for one uncovered pair: its word with up to k holes cut, under its nonterminal.
class Family {
 public:
  Family(Session& session, const Knowledge& knowledge, Question pair, std::vector<Hole> holes);

  [[nodiscard]] RuleId left() const { return pair_.nonterminal; }

  // Tries each hole with the probes that it has not met yet. True if there were any.
  bool probe();
  // The basic rules among the candidates.
  std::vector<PlainRule> basic_rules();
  // Candidates that, with the basic rules, derive whatever the right ones among all derive.
  std::vector<PlainRule> general_rules();

 private:
  using Cut = std::vector<Hole>;  // ordered and disjoint
  // The holes that may stand on one span.
  using Slot = std::vector<Hole>;

  struct ProbedHole {
    Hole hole;
    std::size_t probes = 0;
  };
  struct ProbedPair {
    std::array<std::size_t, 2> probes{};
    bool refuted = false;
  };

  [[nodiscard]] Form fill(std::span<const Hole> holes, std::span<const Form> fillers) const;
  [[nodiscard]] PlainRule rule(std::span<const Hole> cut) const;
  [[nodiscard]] bool usable(const Hole& hole) const;
  [[nodiscard]] bool whole(const Hole& hole) const;
  std::optional<Fillers> find_ban(const Cut& cut);
  [[nodiscard]] bool takes_empty_hole(const Cut& cut) const;
  [[nodiscard]] bool absorbed(const Hole& first, const Hole& second) const;
  bool refuted_together(const Hole& first, const Hole& second);
  std::optional<std::size_t> find_clash(const Cut& cut);
  bool extendable(const Cut& cut);

  std::vector<Hole> highest(const Slot& slot, const Hole* above, const Word* lacking);
  std::vector<Cut> highest_cuts(const std::vector<const Slot*>& shape);
  [[nodiscard]] bool too_many_cuts() const;
  bool list_shape(const std::vector<const Slot*>& shape, std::vector<PlainRule>& listed);
  void list_shapes(std::span<const Slot> slots, std::vector<const Slot*>& shape,
                   std::vector<PlainRule>& listed);

  Session& session_;
  const Knowledge& knowledge_;
  Question pair_;
  std::vector<ProbedHole> holes_;  // ordered; refuted ones are removed
  absl::flat_hash_map<std::array<std::size_t, 5>, ProbedPair> pairs_;
  std::size_t max_empty_holes_;
  std::size_t cuts_visited_ = 0;
};

}  // namespace gramlearn::exact
