#pragma once

#include <fcntl.h>

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "gramlearn/process_oracle.hpp"
#include "oracle/process/command.hpp"
#include "oracle/process/waiter.hpp"
#include "oracle/process/workspace.hpp"

namespace gramlearn {

// What the jobs of one oracle share.
struct RunContext {
  RunContext(const Command& command, const ProcessOptions& options)
      : command(command), options(options) {}

  // A new name for an input's file.
  std::string input_file() {
    return workspace.folder() / ("input-" + std::to_string(++files) + options.suffix);
  }

  const Command& command;
  const ProcessOptions& options;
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
  virtual void run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                   const Waiter& waiter) = 0;
  // A second opinion, from a new process. Time spent waiting for a core does not count.
  virtual Verdict retry(const std::string& input, const Waiter& waiter) = 0;
  // How one run ends and what it prints, as a phrase that follows "it".
  virtual std::string explain(const std::string& input, const Waiter& waiter) = 0;
};

}  // namespace gramlearn
