#include "oracle/process/waiter.hpp"

#include <algorithm>
#include <cerrno>
#include <vector>

namespace gramlearn {

Deadline deadline_after(double seconds) {
  constexpr double forever = 1e9;  // and still within the clock's range
  return std::chrono::steady_clock::now() +
         std::chrono::duration_cast<Deadline::duration>(
             std::chrono::duration<double>(std::min(seconds, forever)));
}

bool Waiter::wait(std::span<pollfd> watched, Deadline deadline) const {
  using std::chrono::milliseconds;
  std::vector<pollfd> all(watched.size() + 1, {cancel_.fd(), POLLIN, 0});
  std::ranges::copy(watched, all.begin());
  const milliseconds longest = check_ ? check_interval : std::chrono::hours(1);
  for (;; check()) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    const auto pause = static_cast<int>(std::clamp(left, milliseconds(0), longest).count());
    const int ready = poll(all.data(), all.size(), pause);
    if (ready < 0 && errno != EINTR) {
      fail_system("wait for the oracle");
    }
    if (all.back().revents != 0) {
      throw Cancelled();
    }
    if (ready > 0 || (ready == 0 && pause == 0)) {
      std::copy_n(all.begin(), watched.size(), watched.begin());
      return ready > 0;
    }
  }
}

bool Waiter::wait_readable(int fd, Deadline deadline) const {
  pollfd watched{fd, POLLIN, 0};
  return wait({&watched, 1}, deadline);
}

}  // namespace gramlearn
