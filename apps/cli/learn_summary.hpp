#pragma once

#include <string>

#include "gramlearn/stats.hpp"

namespace gramlearn::cli {

// What `learn` says at its end. `findings` is the folder of the inputs that timed out or crashed.
std::string summarize_run(const RunStats& stats, const std::string& output,
                          const std::string& findings);

}  // namespace gramlearn::cli
