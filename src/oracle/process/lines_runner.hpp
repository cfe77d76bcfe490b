#pragma once

#include <memory>

#include "oracle/process/child.hpp"
#include "oracle/process/runner.hpp"

namespace gramlearn {

// One long-lived worker, which is replaced after a crash or a hang. docs/oracles.md has the
// protocol.
class LinesRunner final : public Runner {
 public:
  LinesRunner(RunContext& context, Invocation invocation);
  ~LinesRunner() override;

  [[nodiscard]] std::size_t appetite() const override { return appetite_; }
  void run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
           const Waiter& waiter) override;
  Verdict retry(const std::string& input, const Waiter& waiter) override;
  std::string explain(const std::string& input, const Waiter& waiter) override;

 private:
  class Worker;

  std::unique_ptr<Worker> start(const Waiter& waiter);
  // Sends one batch, and gives the number of answers. The next verdict says why they ended early.
  std::size_t exchange(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                       const Waiter& waiter, bool patient);

  RunContext& context_;
  Invocation invocation_;
  std::unique_ptr<Worker> worker_;
  std::size_t appetite_ = 1;
};

}  // namespace gramlearn
