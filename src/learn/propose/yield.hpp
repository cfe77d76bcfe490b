#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <absl/container/node_hash_map.h>

namespace gramlearn::learning {

// Predicts whether a guess will pay, from the fate of guesses that share a feature with it.
//
// The chance is a prior times one factor per feature: the successes that the feature had, over
// those that it was expected to have (a Gamma-Poisson model). A guess counts as a failure from the
// moment that it is chosen, so a batch spreads over features instead of betting on one.
class Yield {
 public:
  struct Factor {
    static constexpr double caution = 0.7;
    double successes = caution;
    double expected = caution;
    [[nodiscard]] double ratio() const { return successes / expected; }
  };
  using Features = std::array<Factor*, 6>;

  using Keys = std::array<std::uint64_t, 6>;

  Features features(const Keys& keys) {
    Features found;
    std::ranges::transform(keys, found.begin(), [&](std::uint64_t key) { return &factors_[key]; });
    return found;
  }

  // Most guesses are never asked, and this leaves no trace of them.
  [[nodiscard]] double chance(double prior, const Keys& keys) const {
    for (const std::uint64_t key : keys) {
      if (const auto known = factors_.find(key); known != factors_.end())
        prior *= known->second.ratio();
    }
    return prior;
  }

  static double chance(double prior, const Features& features) {
    for (const Factor* factor : features) prior *= factor->ratio();
    return prior;
  }
  static void choose(double prior, const Features& features) {
    const double predicted = std::min(1.0, chance(prior, features));
    for (Factor* factor : features) factor->expected += predicted / factor->ratio();
  }
  static void succeed(const Features& features) {
    for (Factor* factor : features) factor->successes += 1;
  }

 private:
  absl::node_hash_map<std::uint64_t, Factor> factors_;  // its nodes never move
};

}  // namespace gramlearn::learning
