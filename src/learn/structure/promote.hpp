#pragma once

#include <map>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// An edge is sound as soon as its target is small enough, so it may have settled for a state that
// allows less than really follows. This tries the larger states that the same label, or an
// alternative to it, enters.
class Promotion {
 public:
  // Returns the number of edges added.
  std::size_t run(Study& study);

 private:
  std::map<std::pair<Use, StateId>, int> attempts_;
};

}  // namespace gramlearn::learning
