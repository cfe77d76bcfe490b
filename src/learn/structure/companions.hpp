#pragma once

#include <absl/container/flat_hash_set.h>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Tokens that share one edge are likely to share others. This tries them there.
class Companions {
 public:
  // Returns the number of classes of tokens added.
  std::size_t run(Study& study);

 private:
  absl::flat_hash_set<std::tuple<StateId, StateId, Token>> tried_;
};

}  // namespace gramlearn::learning
