#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <thread>
#include <utility>

#include "gramlearn/budget.hpp"
#include "module.hpp"

namespace gramlearn::python {

// Carries Ctrl-C through the library. Python's exception is held back while the library stops in
// its own way, which ends child processes and lets a learner return its best grammar.
class Interruption {
 public:
  // For the library's `interrupted` options. Runs Python's signal handlers now and then.
  std::function<bool()> poller();

  // Runs Python code from inside the library. Ctrl-C there becomes Stopped; other exceptions pass.
  template <typename Code>
  auto call_python(const Code& code) {
    const py::gil_scoped_acquire gil;
    try {
      return code();
    } catch (py::error_already_set& error) {
      if (!error.matches(PyExc_KeyboardInterrupt)) throw;
      held_ = std::move(error);
      throw Stopped(StopReason::interrupted);
    }
  }

  // As call_python, for callbacks that only listen, where the library does not expect Stopped.
  // Ctrl-C there takes effect at the next poll.
  void notify_python(const std::function<void()>& code);

  // Runs library code without the GIL. If that ends without a result after an interrupt, the
  // interrupt is raised; else the result comes back, and `held` tells of any interrupt.
  template <typename Work>
  auto run_to_result(const Work& work) {
    try {
      const py::gil_scoped_release no_gil;
      return work();
    } catch (const Stopped&) {
      raise_if_held();
      throw;
    }
  }

  // As run_to_result, for work whose partial result is of no use.
  template <typename Work>
  auto run(const Work& work) {
    auto result = run_to_result(work);
    raise_if_held();
    return result;
  }

  // As run, for work that polls nothing, changes nothing and owns all that it uses. It gets a
  // thread, which is left to finish unheard after an interrupt or `max_seconds`.
  template <typename Work>
  auto run_aside(Work work, std::optional<double> max_seconds = std::nullopt) {
    const auto interrupted = watch_budget({.max_seconds = max_seconds, .interrupted = poller()});
    return run([&] {
      std::packaged_task<decltype(work())()> task(std::move(work));
      auto result = task.get_future();
      std::thread(std::move(task)).detach();
      constexpr std::chrono::milliseconds wait{20};
      while (result.wait_for(wait) != std::future_status::ready) stop_if(interrupted);
      return result.get();
    });
  }

  // The exception, or None.
  [[nodiscard]] py::object held() const { return held_ ? held_->value() : py::none(); }

 private:
  void raise_if_held() const;

  std::optional<py::error_already_set> held_;
  std::chrono::steady_clock::time_point next_poll_;
};

}  // namespace gramlearn::python
