#include "interruption.hpp"

namespace gramlearn::python {

std::function<bool()> Interruption::poller() {
  return [this] {
    // Taking the GIL can mean waiting 5 ms for another thread, so it is not done on every poll.
    constexpr std::chrono::milliseconds poll_interval{50};
    const auto now = std::chrono::steady_clock::now();
    if (!held_ && now >= next_poll_) {
      next_poll_ = now + poll_interval;
      const py::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) held_.emplace();
    }
    return held_.has_value();
  };
}

void Interruption::notify_python(const std::function<void()>& code) {
  try {
    call_python(code);
  } catch (const Stopped&) {
    // The interrupt is held, so the poller reports it.
  }
}

void Interruption::raise_if_held() const {
  if (held_) throw py::error_already_set(*held_);
}

}  // namespace gramlearn::python
