#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

namespace gramlearn {

// Hands out each name once.
class UniqueNames {
 public:
  [[nodiscard]] bool taken(const std::string& name) const { return last_suffix_.contains(name); }

  // `wanted` if it is free, otherwise the first free one of wanted_2, wanted_3, ...
  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!last_suffix_.emplace(name, 1).second) {
      name = wanted + '_' + std::to_string(++last_suffix_[wanted]);
    }
    return name;
  }

 private:
  std::unordered_map<std::string, std::size_t> last_suffix_;
};

}  // namespace gramlearn
