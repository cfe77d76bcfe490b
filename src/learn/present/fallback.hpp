#pragma once

#include <optional>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// The most precise hypothesis of the rounds of pruning. A repair is judged by the faults that it
// was made for, and may bring commoner ones.
class Fallback {
 public:
  explicit Fallback(Study& study) : study_(study) {}

  // Takes the precision of the present hypothesis. If that is far below the best, goes back to the
  // best and returns false.
  bool admits(double precision) {
    if (network_ && 1 - precision > 2 * (1 - best_) + 0.03) {
      study_.go_back(*network_);
      study_.evidence.scoped = scoped_;
      return false;
    }
    if (precision >= best_) {
      best_ = precision;
      network_ = study_.network;
      scoped_ = study_.evidence.scoped;
    }
    return true;
  }

  [[nodiscard]] double best() const { return best_; }

 private:
  Study& study_;
  double best_ = 0;
  std::optional<Network> network_;
  std::map<Token, ScopedToken> scoped_;
};

}  // namespace gramlearn::learning
