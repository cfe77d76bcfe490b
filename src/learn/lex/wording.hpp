#pragma once

#include <vector>

#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// What a message says, apart from the input that it is about.
struct Wording {
  Wording(TextView message, TextView input);

  // Equal for messages of one kind, and 0 for one without words.
  [[nodiscard]] std::uint64_t key() const;

  std::vector<std::uint64_t> words;  // the first few that are neither quoted nor an echo
  std::vector<Text> quoted;          // among those
};

}  // namespace gramlearn::learning
