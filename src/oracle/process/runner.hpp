#pragma once

#include <fcntl.h>
#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "gramlearn/process_oracle.hpp"
#include "oracle/process/command.hpp"
#include "oracle/process/output.hpp"
#include "oracle/process/waiter.hpp"
#include "oracle/process/workspace.hpp"

namespace gramlearn {

// What the jobs of one oracle share.
struct RunContext {
  RunContext(const Command& command, const ProcessOptions& options)
      : command(command), options(options), rules(options) {}

  // A new path for an input's file. All have one name and one length, as messages may show either.
  std::string input_file() {
    return workspace.folder() / fmt::format("{:06}", ++files) /
           options.input_name.value_or("input" + options.suffix);
  }

  const Command& command;
  const ProcessOptions& options;
  OutputRules rules;
  Workspace workspace;
  Descriptor null{open("/dev/null", O_RDWR | O_CLOEXEC), "open /dev/null"};
  std::atomic<std::uint64_t> executions = 0;
  std::atomic<unsigned> files = 0;
};

// One job's way to run the oracle. Only one thread uses it at a time.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  // How many inputs `run` would like at once.
  [[nodiscard]] virtual std::size_t appetite() const { return 1; }
  virtual void run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                   const Waiter& waiter) = 0;
  // A second opinion, from a new process. Time spent waiting for a core does not count.
  virtual Outcome retry(const std::string& input, const Waiter& waiter) = 0;
};

}  // namespace gramlearn
