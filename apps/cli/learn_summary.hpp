#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/stats.hpp"

namespace gramlearn::cli {

// Names the inputs, of the `kind` "seed" or "test", that the oracle does not accept, if any.
std::string skipped_inputs(const std::vector<std::string>& names, std::string_view kind,
                           std::span<const std::string> messages = {});

// What `learn` says at its end. `findings` is the folder of the inputs that timed out or crashed.
std::string summarize_run(const RunStats& stats, const std::string& output,
                          const std::string& findings);

}  // namespace gramlearn::cli
