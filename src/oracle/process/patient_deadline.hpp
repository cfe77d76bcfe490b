#pragma once

#include "oracle/process/child.hpp"
#include "oracle/process/waiter.hpp"

namespace gramlearn {

// A time limit that does not count the time for which a process waits for a core.
class PatientDeadline {
 public:
  PatientDeadline(const Child& child, double seconds)
      : child_(child),
        seconds_(seconds),
        starved_(child.seconds_starved()),
        deadline_(deadline_after(seconds)) {}

  [[nodiscard]] Deadline get() const { return deadline_; }

  // Call when the deadline has passed. False if load is not to blame.
  bool extend() {
    constexpr int max_extensions = 8;
    constexpr double negligible_share = 0.05;
    const double before = std::exchange(starved_, child_.seconds_starved());
    deadline_ = deadline_after(starved_ - before);
    return ++extensions_ <= max_extensions && starved_ - before > negligible_share * seconds_;
  }

 private:
  const Child& child_;
  double seconds_;
  double starved_;
  Deadline deadline_;
  int extensions_ = 0;
};

}  // namespace gramlearn
