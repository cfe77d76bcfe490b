#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gramlearn::learning {

// Lets plain sequential code wait for answers side by side, on one thread. A task that calls wait()
// is set aside; when every task waits, `serve` runs once and all go on. Tasks may start tasks.
class Fibers {
 public:
  explicit Fibers(std::function<void()> serve);
  Fibers(const Fibers&) = delete;
  Fibers& operator=(const Fibers&) = delete;
  ~Fibers();

  // Returns after `serve` has run. Rethrows what it throws.
  void wait();

  // Runs task(0) to task(count - 1), at most `width` at a time. After an exception no further task
  // starts, and it is rethrown once the running ones have ended.
  void run(std::size_t count, std::size_t width, const std::function<void(std::size_t)>& task);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gramlearn::learning
