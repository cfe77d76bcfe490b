#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <span>

#include "oracle/process/posix.hpp"

namespace gramlearn {

using Deadline = std::chrono::steady_clock::time_point;

Deadline deadline_after(double seconds);

// Ends a job when another job of its batch has failed.
struct Cancelled {};

// Does all the blocking of one job, so that a batch can end at any moment.
class Waiter {
 public:
  // How often `check` runs during a wait.
  static constexpr std::chrono::milliseconds check_interval{20};

  // `check` may throw, and may be empty.
  Waiter(const PollFlag& cancel, std::function<void()> check)
      : cancel_(cancel), check_(std::move(check)) {}

  // False if nothing is ready at the deadline. Throws Cancelled once `cancel` is set.
  [[nodiscard]] bool wait(std::span<pollfd> watched, Deadline deadline) const;
  [[nodiscard]] bool wait_readable(int fd, Deadline deadline) const;

  void check() const {
    if (check_) {
      check_();
    }
  }

 private:
  const PollFlag& cancel_;
  std::function<void()> check_;
};

}  // namespace gramlearn
