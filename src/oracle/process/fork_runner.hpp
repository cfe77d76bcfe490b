#pragma once

#include <memory>
#include <optional>

#include "oracle/process/fork_server.hpp"
#include "oracle/process/fork_trust.hpp"
#include "oracle/process/spawn_runner.hpp"

namespace gramlearn {

// A fork server while it is trusted, and plain runs for everything else.
class ForkRunner final : public Runner {
 public:
  ForkRunner(RunContext& context, ForkTrust& trust)
      : context_(context), trust_(trust), plain_(context) {}

  void run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
           const Waiter& waiter) override;
  Outcome retry(const std::string& input, const Waiter& waiter) override {
    return plain_.retry(input, waiter);
  }

 private:
  std::unique_ptr<ForkServer> start_server(const Waiter& waiter);
  // None if there is no server, or it failed.
  std::optional<Outcome> ask_server(const std::string& input, const Waiter& waiter);

  RunContext& context_;
  ForkTrust& trust_;
  SpawnRunner plain_;
  std::unique_ptr<ForkServer> server_;
};

}  // namespace gramlearn
