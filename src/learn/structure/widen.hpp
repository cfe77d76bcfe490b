#pragma once

#include <absl/container/flat_hash_set.h>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// Tries characters that the seeds never show on edges that already take several.
class Widening {
 public:
  // `candidates` are the characters; an edge with one of `wide_tokens` counts as taking several.
  Widening(Sentence candidates, Sentence wide_tokens)
      : candidates_(std::move(candidates)), wide_tokens_(std::move(wide_tokens)) {}

  // Returns the number of classes of characters added. They are untested beyond one sentence.
  std::size_t run(Study& study);

 private:
  std::size_t complete_classes(Study& study, const Edge& edge);

  Sentence candidates_;
  Sentence wide_tokens_;
  absl::flat_hash_set<std::pair<StateId, Token>> completed_;
  absl::flat_hash_set<std::tuple<StateId, StateId, bool>> done_;
};

}  // namespace gramlearn::learning
