#include "oracle/process/fork_runner.hpp"

namespace gramlearn {

std::unique_ptr<ForkServer> ForkRunner::start_server(const Waiter& waiter) {
  for (;;) {
    try {
      return std::make_unique<ForkServer>(context_, trust_.library(), trust_.stats_to_pass, waiter);
    } catch (const ForkPointPassed& passed) {
      trust_.stats_to_pass = passed.stats_to_pass;
    }
  }
}

std::optional<Outcome> ForkRunner::ask_server(const std::string& input, const Waiter& waiter) {
  // The server is put back only if it answers.
  std::unique_ptr<ForkServer> server = std::move(server_);
  if (!trust_.holds()) {
    return std::nullopt;
  }
  try {
    if (!server) {
      server = start_server(waiter);
    }
    Outcome outcome = server->run(input, waiter);
    if (outcome.verdict != Verdict::timeout) {
      server_ = std::move(server);
    }
    return outcome;
  } catch (const ForkServerFault& fault) {
    if (server) {
      trust_.note_mishap(fault.reason);
    } else {
      trust_.lose({fault.reason, false});
    }
    return std::nullopt;
  }
}

void ForkRunner::run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                     const Waiter& waiter) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::optional<Outcome> forked = ask_server(inputs[i], waiter);
    outcomes[i] = forked ? std::move(*forked) : plain_.run_one(inputs[i], waiter);
  }
}

}  // namespace gramlearn
