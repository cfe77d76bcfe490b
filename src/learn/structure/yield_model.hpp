#pragma once

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <cstdint>
#include <span>

namespace gramlearn::learning {

// Predicts whether a guess will be confirmed, from how guesses with the same features have fared:
// online logistic regression with AdaGrad steps (Duchi, Hazan and Singer 2011).
class YieldModel {
 public:
  using Feature = std::uint64_t;

  [[nodiscard]] double chance(double prior_log_odds, std::span<const Feature> features) const {
    double log_odds = prior_log_odds;
    for (const Feature feature : features) {
      if (const auto found = weights_.find(feature); found != weights_.end()) {
        log_odds += found->second.value;
      }
    }
    return 1 / (1 + std::exp(-log_odds));
  }

  void observe(double prior_log_odds, std::span<const Feature> features, bool confirmed) {
    const double error = (confirmed ? 1 : 0) - chance(prior_log_odds, features);
    for (const Feature feature : features) {
      Weight& weight = weights_[feature];
      weight.squared_errors += error * error;
      weight.value += step * error / std::sqrt(weight.squared_errors);
    }
  }

 private:
  static constexpr double step = 0.4;
  struct Weight {
    double value = 0;
    double squared_errors = 0.3;
  };
  absl::flat_hash_map<Feature, Weight> weights_;
};

}  // namespace gramlearn::learning
