#pragma once

#include <optional>
#include <span>

#include "gramlearn/learn.hpp"
#include "learn/asking/questioner.hpp"
#include "learn/output/model.hpp"

namespace gramlearn::learning {

// What a run has to show so far. It is replaced only by a model that has been tested.
struct Findings {
  std::optional<Model> model;
  std::vector<Constraint> constraints;
};

// Runs the phases of learning in order. The seeds are valid, and the shortest come first. When the
// budget throws Stopped, `findings` holds the best so far.
void run_schedule(std::span<const Text> seeds, const LearnOptions& options, Questioner& questioner,
                  Findings& findings);

}  // namespace gramlearn::learning
