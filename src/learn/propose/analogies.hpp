#pragma once

#include <absl/container/flat_hash_map.h>

#include "learn/propose/places.hpp"

namespace gramlearn::learning {

// Which tokens the seeds and the rest of the hypothesis suggest for a place. States are alike if
// they are entered alike, or if they read one keyword or sign.
class Analogies {
 public:
  explicit Analogies(const Study& study);

  // By token: the share of the like states that read it, by the likeness that speaks most for it.
  [[nodiscard]] std::vector<double> at(const Place& place) const;

 private:
  struct Tally {
    double states = 0;
    absl::flat_hash_map<Token, double> readers;
  };

  [[nodiscard]] std::vector<std::uint64_t> likenesses(StateId id, Span before) const;

  const Network& network_;
  absl::flat_hash_map<std::uint64_t, Tally> tallies_;
  absl::flat_hash_map<std::uint64_t, Sentence> sequels_;  // in the seeds, by the two tokens before
};

}  // namespace gramlearn::learning
