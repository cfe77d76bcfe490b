#include "oracle/process/job_pool.hpp"

#include <utility>

namespace gramlearn {

void JobPool::run(unsigned width, const Work& work) {
  while (threads_.size() + 1 < width) {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
  std::unique_lock lock(mutex_);
  work_ = &work;
  next_job_ = 1;
  width_ = width;
  lock.unlock();
  for (unsigned job = 1; job < width; ++job) {
    offered_.notify_one();
  }
  attempt([&] { work(0, caller_); });

  lock.lock();
  width_ = 0;
  while (!ended_.wait_for(lock, Waiter::check_interval, [&] { return running_ == 0; })) {
    lock.unlock();
    attempt([&] { caller_.check(); });
    lock.lock();
  }
  if (failure_) {
    cancel_.clear();
    cancelled_ = false;
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void JobPool::serve(const std::stop_token& stop) {
  const Waiter waiter(cancel_, {});
  std::unique_lock lock(mutex_);
  while (offered_.wait(lock, stop, [&] { return next_job_ < width_; })) {
    const unsigned job = next_job_++;
    ++running_;
    lock.unlock();
    attempt([&] { (*work_)(job, waiter); });
    lock.lock();
    if (--running_ == 0) {
      ended_.notify_one();
    }
  }
}

void JobPool::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failure_) {
      failure_ = std::current_exception();
      cancelled_ = true;
      cancel_.set();
    }
  }
}

}  // namespace gramlearn
