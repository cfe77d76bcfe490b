#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "learn/structure/study.hpp"
#include "learn/structure/yield_model.hpp"

namespace gramlearn::learning {

// Guesses valid sentences that no seed shows. Two ways out of one state make a rewrite u -> v,
// which is tried wherever u can be read. Guesses are asked in order of their predicted success.
class Analogies {
 public:
  struct Result {
    std::size_t asked = 0;
    std::size_t confirmed = 0;
  };

  // Asks up to `limit` guesses whose chance is at least `min_chance`, and absorbs the valid ones.
  Result run(Study& study, std::size_t limit, double min_chance);

 private:
  class Round;
  using RewriteId = std::uint32_t;
  struct Rewrite {
    Sentence from;
    Sentence to;
  };

  RewriteId intern(Sentence from, Sentence to);

  std::vector<Rewrite> rewrites_;
  absl::flat_hash_map<std::pair<Sentence, Sentence>, RewriteId> ids_;
  // A rewrite at a state, and the token that follows it unless the shortest way out does.
  using Trial = std::tuple<StateId, RewriteId, Token>;
  absl::flat_hash_map<Trial, bool> outcomes_;
  YieldModel model_;
};

}  // namespace gramlearn::learning
