#pragma once

#include <chrono>
#include <utility>

#include "gramlearn/budget.hpp"

namespace gramlearn {

// The parts of a budget that depend on time.
class BudgetClock {
 public:
  explicit BudgetClock(Budget budget) : budget_(std::move(budget)) {}

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

  void check() const {
    if (budget_.interrupted && budget_.interrupted()) {
      throw Stopped(StopReason::interrupted);
    }
    if (budget_.max_seconds && seconds() >= *budget_.max_seconds) {
      throw Stopped(StopReason::time_budget);
    }
  }

 private:
  Budget budget_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace gramlearn
