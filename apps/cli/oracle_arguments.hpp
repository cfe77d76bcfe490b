#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "command.hpp"
#include "gramlearn/process_oracle.hpp"

namespace gramlearn::cli {

// The options of every command that runs an oracle.
struct OracleArguments {
  std::string driver = "auto";
  std::optional<std::uint64_t> jobs;
  double timeout = ProcessOptions().timeout_seconds;
  std::optional<std::string> input_name;
  std::optional<std::string> accept_if;
  std::optional<std::string> reject_if;

  // Adds the options, which point into this object.
  void declare(std::vector<Option>& options);
  // From here on, interrupts are deferred so that the oracle can clean up.
  [[nodiscard]] ProcessOptions process_options() const;
};

}  // namespace gramlearn::cli
