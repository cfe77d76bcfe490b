#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "oracle/process/waiter.hpp"

namespace gramlearn {

// Job 0 is the calling thread, so a batch of one input wakes nobody. The other jobs are threads
// that start when first needed and sleep between batches.
class JobPool {
 public:
  using Work = std::function<void(unsigned job, const Waiter& waiter)>;

  // `check` runs on the calling thread only, and stops the batch by throwing.
  explicit JobPool(std::function<void()> check) : caller_(cancel_, std::move(check)) {}

  // Runs work(0) and offers work(1) to work(width - 1) to the threads until that returns, so the
  // jobs must share out the work among themselves. Returns when every job that began has ended.
  // The first exception cancels the other jobs and is rethrown.
  void run(unsigned width, const Work& work);

  [[nodiscard]] bool cancelled() const { return cancelled_; }

 private:
  void serve(const std::stop_token& stop);
  void attempt(const std::function<void()>& action);

  PollFlag cancel_;
  Waiter caller_;
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;
  std::condition_variable_any offered_;
  std::condition_variable ended_;
  const Work* work_ = nullptr;
  unsigned next_job_ = 0;
  unsigned width_ = 0;
  unsigned running_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace gramlearn
