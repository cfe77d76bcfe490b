#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/process/runner.hpp"

namespace gramlearn {

// Runs the oracle on `input` under ptrace, and gives the regular files that it and its descendants
// execute or open for reading, in path order. Files of the workspace and files that the run writes
// are left out. Empty where tracing is refused.
std::vector<std::filesystem::path> watch_files(RunContext& context, const std::string& input,
                                               const Waiter& waiter);

}  // namespace gramlearn
