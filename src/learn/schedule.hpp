#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/learn.hpp"
#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// The latest hypothesis that has passed its tests.
struct Findings {
  std::optional<Grammar> grammar;  // for make_readable
  std::vector<Constraint> constraints;
  std::vector<bool> foreseen;  // for each seed learned so far: whether it was parsed beforehand
  std::string cue;             // how the oracle's messages tell where it stopped
  StopReason guessing = StopReason::finished;  // why the guesses ended
};

// Runs every phase. The seeds are valid, and shortest first. `findings` stays usable if the budget
// throws Stopped.
void run_schedule(std::span<const Text> seeds, const LearnOptions& options, Questioner& questioner,
                  Findings& findings);

}  // namespace gramlearn::learning
