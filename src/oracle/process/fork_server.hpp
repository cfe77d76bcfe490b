#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>

#include "oracle/process/fork_point.hpp"
#include "oracle/process/fork_protocol.hpp"
#include "oracle/process/runner.hpp"

namespace gramlearn {

// The oracle, stopped at its fork point with `library` preloaded. After an exception or a timeout
// the server is of no further use.
class ForkServer {
 public:
  // Throws what run_to_fork_point throws.
  ForkServer(RunContext& context, const std::string& library, unsigned stats_to_pass,
             const Waiter& waiter);
  // Throws ForkServerFault.
  Outcome run(const std::string& input, const Waiter& waiter);

  ForkServer(const ForkServer&) = delete;
  ForkServer& operator=(const ForkServer&) = delete;
  ~ForkServer();

 private:
  void start(const Invocation& invocation, int standard_input, unsigned stats_to_pass,
             const Waiter& waiter);
  std::optional<fork_protocol::Message> receive(const Waiter& waiter);

  RunContext& context_;
  std::string input_path_;
  // The program may already hold the file open, so every input goes into this same file.
  Descriptor input_file_;
  struct stat input_status_{};
  Output output_;
  Channel channel_;
  std::optional<Child> server_;
};

}  // namespace gramlearn
