#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace gramlearn::learning {

// Which of `count` changes to a valid input can be made together. Tries them all at once and halves
// a group that fails, so k harmful changes cost O(k log count) questions. `valid` is given a flag
// for each change.
inline std::vector<bool> harmless_changes(
    std::size_t count, const std::function<bool(const std::vector<bool>&)>& valid) {
  std::vector<bool> made(count);
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> groups;
  if (count > 0) groups.emplace_back(0, count);
  while (!groups.empty()) {
    const auto [begin, end] = groups.back();
    groups.pop_back();
    std::fill(made.begin() + begin, made.begin() + end, true);
    if (valid(made)) continue;
    std::fill(made.begin() + begin, made.begin() + end, false);
    if (end - begin == 1) continue;
    const std::ptrdiff_t middle = (begin + end) / 2;
    groups.emplace_back(middle, end);
    groups.emplace_back(begin, middle);
  }
  return made;
}

}  // namespace gramlearn::learning
