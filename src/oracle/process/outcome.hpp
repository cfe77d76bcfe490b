#pragma once

#include <optional>
#include <string>

#include "gramlearn/process_oracle.hpp"

namespace gramlearn {

// What was found anywhere in the output of a run.
struct Marks {
  bool accept_if = false;
  bool reject_if = false;
  bool sanitizer_report = false;
};

// The start of what a run printed, and what the whole of it held.
struct Transcript {
  std::string message;
  Marks marks;
};

// All that is known of one run.
struct Outcome {
  Verdict verdict = Verdict::timeout;
  Transcript printed;
  std::optional<int> wait_status;  // none after a timeout, or from a worker that lives on
};

// How the run ended and what it printed, as a phrase that follows "it".
std::string describe(const Outcome& outcome, const ProcessOptions& options);

}  // namespace gramlearn
