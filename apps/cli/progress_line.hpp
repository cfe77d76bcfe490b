#pragma once

#include <chrono>
#include <string>

#include "gramlearn/learn.hpp"

namespace gramlearn::cli {

// One line on standard error that is redrawn in place. Shows nothing unless that is a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const Progress& progress);
  void clear();
  // A message that stays, above the line.
  void note(const std::string& message);

 private:
  std::chrono::steady_clock::time_point next_draw_;
  bool shown_ = false;
};

// "0.4 s", "12 min 5 s", "3 h 20 min".
std::string duration_words(double seconds);
// "1 query", "12,000 queries".
std::string counted(std::uint64_t count, std::string_view one, std::string_view many);
// Rounded down, so that 100% means all.
std::string percent(double share);

}  // namespace gramlearn::cli
