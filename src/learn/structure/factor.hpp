#pragma once

#include <absl/container/flat_hash_set.h>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Finds phrases that are spelled out in two places, and makes them a nonterminal.
class Factoring {
 public:
  // Returns the number of nonterminals made.
  std::size_t run(Study& study);

 private:
  int runs_ = 0;
  absl::flat_hash_set<std::size_t> tried_;  // hashes of sets of phrases
};

}  // namespace gramlearn::learning
