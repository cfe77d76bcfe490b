#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace gramlearn::learning {

// Group testing. Of `count` changes to a valid input, keeps as many as the oracle allows, trying
// many at once. `accepts` judges the input with the marked changes made. Costs one query if all are
// allowed, and about log(count) for each that is not.
template <class Accepts>
std::vector<bool> sift(std::size_t count, const Accepts& accepts) {
  std::vector<bool> made(count);
  struct Group {
    std::size_t begin;
    std::size_t end;
    bool second_half;
  };
  std::vector<Group> groups;
  if (count > 0) groups.push_back({0, count, false});
  std::size_t latest_kept = 0;  // the size of the latest group, if it was kept whole
  while (!groups.empty()) {
    const auto [begin, end, second_half] = groups.back();
    groups.pop_back();
    // If the first half was kept whole, the culprit is in this one.
    const bool doomed = second_half && latest_kept > 0 && latest_kept + 1 >= end - begin;
    for (std::size_t at = begin; at < end; ++at) made[at] = true;
    if (!doomed && accepts(std::as_const(made))) {
      latest_kept = second_half ? 0 : end - begin;
      continue;
    }
    latest_kept = 0;
    for (std::size_t at = begin; at < end; ++at) made[at] = false;
    if (end - begin == 1) continue;
    const std::size_t middle = begin + (end - begin) / 2;
    groups.push_back({middle, end, true});
    groups.push_back({begin, middle, false});
  }
  return made;
}

}  // namespace gramlearn::learning
