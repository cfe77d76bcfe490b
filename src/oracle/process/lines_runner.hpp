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

  [[nodiscard]] std::size_t appetite() const override { return one_by_one_ ? 1 : appetite_; }
  void run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
           const Waiter& waiter) override;
  Outcome retry(const std::string& input, const Waiter& waiter) override;

 private:
  class Worker;

  std::unique_ptr<Worker> start(const Waiter& waiter);
  // Sends one batch, and gives the number of outcomes that stand. A lone input always gets one.
  std::size_t exchange(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                       const Waiter& waiter, bool patient);
  [[nodiscard]] Outcome read_answer(std::string_view line) const;
  [[nodiscard]] bool hosts_harness() const { return context_.options.driver == Driver::harness; }

  RunContext& context_;
  Invocation invocation_;
  std::unique_ptr<Worker> worker_;
  std::size_t appetite_ = 1;
  // A harness has printed something, and only a batch of one shows for which input.
  bool one_by_one_ = false;
};

}  // namespace gramlearn
