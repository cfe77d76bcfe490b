#pragma once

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

}  // namespace gramlearn
