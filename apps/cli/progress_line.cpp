#include "progress_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "command.hpp"

namespace gramlearn::cli {
namespace {

void draw_in_place(const std::string& text) {
  static_cast<void>(std::fputs(("\r" + text + "\033[K").c_str(), stderr));
}

}  // namespace

void ProgressLine::show(const Progress& progress) {
  constexpr std::chrono::milliseconds interval{100};
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) {
    return;
  }
  next_draw_ = now + interval;
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) {
    return;
  }
  std::string text =
      fmt::format("{}: {}, {}", progress.phase, counted(progress.queries, "query", "queries"),
                  duration_words(progress.seconds));
  if (progress.alternatives > 0) {
    text += ", " + counted(progress.alternatives, "alternative", "alternatives");
  }
  if (progress.precision) {
    text += ", precision " + percent(*progress.precision);
  }
  // A line that wraps could not be redrawn.
  draw_in_place(terminal.ws_col > 0 ? text.substr(0, terminal.ws_col - 1) : text);
  shown_ = true;
}

void ProgressLine::clear() {
  if (shown_) {
    draw_in_place("");
    shown_ = false;
  }
}

void ProgressLine::note(const std::string& message) {
  clear();
  cli::note(message);
}

std::string duration_words(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 60) {
    return fmt::format("{:.1f} s", seconds);
  }
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  std::string digits = std::to_string(count);
  for (std::size_t at = digits.size(); at > 3;) {
    digits.insert(at -= 3, 1, ',');
  }
  return fmt::format("{} {}", digits, count == 1 ? one : many);
}

std::string percent(double share) {
  constexpr double rounding_slack = 1e-6;
  return fmt::format("{:.1f}%", std::floor(share * 1000 + rounding_slack) / 10);
}

}  // namespace gramlearn::cli
