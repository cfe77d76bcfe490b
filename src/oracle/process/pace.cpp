#include "oracle/process/pace.hpp"

#include <fmt/core.h>

#include <utility>

namespace gramlearn {
namespace {

std::string rough_duration(double seconds) {
  constexpr double minute = 60;
  constexpr double hour = 60 * minute;
  if (seconds < 2 * minute) {
    return fmt::format("{:.0f} seconds", seconds);
  }
  return seconds < 2 * hour ? fmt::format("{:.0f} minutes", seconds / minute)
                            : fmt::format("{:.0f} hours", seconds / hour);
}

}  // namespace

std::optional<std::string> slow_oracle_note(std::uint64_t runs, double seconds,
                                            std::optional<std::uint64_t> max_queries,
                                            Driver driver) {
  constexpr double slow_rate = 100;
  constexpr std::uint64_t small_language = 10'000;
  constexpr std::uint64_t large_language = 100'000;
  const double rate = static_cast<double>(runs) / seconds;
  if (rate >= slow_rate) {
    return std::nullopt;
  }
  const auto time_for = [&](std::uint64_t queries) {
    return rough_duration(static_cast<double>(queries) / rate);
  };
  std::string note = fmt::format("The oracle is slow: {:.2g} runs a second. At this pace ", rate);
  note += max_queries && *max_queries < large_language
              ? fmt::format("the budget of {} queries takes about {}.", *max_queries,
                            time_for(*max_queries))
              : fmt::format(
                    "a data format (some 10,000 queries) takes about {}, and a programming "
                    "language (100,000) about {}.",
                    time_for(small_language), time_for(large_language));
  if (driver != Driver::lines && driver != Driver::harness) {
    note +=
        " If it is slow to start, keep it running with --driver lines: examples/workers has "
        "ready workers for Python, Node and the JVM.";
  }
  return note;
}

void PaceWatch::update(std::uint64_t runs) {
  constexpr double enough_seconds = 3;
  const auto now = std::chrono::steady_clock::now();
  seconds_ += std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  // A worker's start-up is paid once, and the first runs may not have ended.
  const bool workers = options_.driver == Driver::lines || options_.driver == Driver::harness;
  if (judged_ || seconds_ < enough_seconds * (workers ? 10 : 1) || runs <= options_.jobs) {
    return;
  }
  judged_ = true;
  if (const auto note = slow_oracle_note(runs, seconds_, max_queries_, options_.driver)) {
    options_.on_notice(*note);
  }
}

}  // namespace gramlearn
