#pragma once

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// The moves that the seeds take. Counting them parses every seed, so it is done only now and then.
class SeedCounts {
 public:
  explicit SeedCounts(const Study& study);

  // A token stands for its own label, `none` for a call, and both for the end.
  [[nodiscard]] double at(StateId id, NonterminalId callee, Token token) const;
  [[nodiscard]] double in(NonterminalId family, NonterminalId callee, Token token) const;
  [[nodiscard]] double inputs() const { return inputs_; }

 private:
  [[nodiscard]] double lookup(std::uint64_t key) const;
  void count(const Network& network, NonterminalId rule, Span phrase, int depth);

  absl::flat_hash_map<std::uint64_t, double> counts_;
  double inputs_ = 0;
};

// How often a real input is likely to take each move, judging by the seeds. It says where a gain is
// worth looking for, and what a repair may not cost.
//
// A state gives its unseen choices a share that grows with the variety of its seen ones (Witten and
// Bell). They divide it by how common their labels are elsewhere, and how well they suit the seeds.
class Traffic {
 public:
  // Describes the network as it is now, which must outlast it.
  Traffic(const Study& study, const Network& network, const SeedCounts& counts);

  // For each input.
  [[nodiscard]] double visits(StateId id) const;
  [[nodiscard]] double chance(StateId from, const Label& label) const;
  // Also of a later copy of the state. A move that is not known counts as a common one.
  [[nodiscard]] double flow(StateId family, const Label& label) const;

  // A short sentence through a move, drawn as real inputs would draw them.
  [[nodiscard]] Sentence draw(Random& random) const;

 private:
  struct Choice {
    StateId from;
    const Edge* edge;  // nothing: the phrase ends
    Token token;
    double chance;
  };

  void weigh(const Study& study, const SeedCounts& counts, StateId id);
  void discount_unseen_tokens(const Study& study);
  void credit_keywords();
  void spread_visits();
  [[nodiscard]] Sentence draw_text(const Choice& choice, Random& random, int depth) const;
  [[nodiscard]] Sentence draw_rest(StateId id, Random& random, int steps, int depth) const;

  const Network& network_;
  std::vector<std::vector<Choice>> choices_;  // by state
  std::vector<double> visits_;
  absl::flat_hash_map<std::uint64_t, double> flows_;
  std::vector<std::pair<double, const Choice*>> starts_;  // with the sum of the weights so far
};

}  // namespace gramlearn::learning
