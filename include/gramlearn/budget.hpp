#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>

namespace gramlearn {

struct Budget {
  std::optional<std::uint64_t> max_queries;
  std::optional<double> max_seconds;
  // Polled on the calling thread; true asks the operation to stop.
  std::function<bool()> interrupted;
};

enum class StopReason { finished, query_budget, time_budget, interrupted };

// Thrown through a learner when its budget ends. Learners catch it and return their best grammar.
class Stopped : public std::exception {
 public:
  explicit Stopped(StopReason reason) : reason_(reason) {}
  [[nodiscard]] StopReason reason() const { return reason_; }
  [[nodiscard]] const char* what() const noexcept override { return "stopped early"; }

 private:
  StopReason reason_;
};

// Polls an `interrupted` option, which may be empty, and may throw Stopped itself.
inline void stop_if(const std::function<bool()>& interrupted) {
  if (interrupted && interrupted()) {
    throw Stopped(StopReason::interrupted);
  }
}

// An `interrupted` option that heeds the time budget too, by throwing. The clock starts here.
inline std::function<bool()> watch_budget(const Budget& budget) {
  return [budget, started = std::chrono::steady_clock::now()] {
    stop_if(budget.interrupted);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started;
    if (budget.max_seconds && spent.count() >= *budget.max_seconds) {
      throw Stopped(StopReason::time_budget);
    }
    return false;
  };
}

}  // namespace gramlearn
