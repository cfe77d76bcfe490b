#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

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

  Factor* feature(std::uint64_t key) { return &factors_[key]; }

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
  std::unordered_map<std::uint64_t, Factor> factors_;  // its nodes never move
};

}  // namespace gramlearn::learning
