#pragma once

#include "oracle/process/child.hpp"
#include "oracle/process/runner.hpp"

namespace gramlearn {

// One plain process per input.
class SpawnRunner final : public Runner {
 public:
  explicit SpawnRunner(RunContext& context);

  void run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
           const Waiter& waiter) override;
  Outcome retry(const std::string& input, const Waiter& waiter) override {
    return run_one(input, waiter, true);
  }

  Outcome run_one(const std::string& input, const Waiter& waiter, bool patient = false);

 private:
  Child start(const std::string& input, const Output& output);

  RunContext& context_;
  std::string input_file_;
  Invocation invocation_;
};

// Makes a new file that holds `input`, whatever the oracle did to the last one, and keeps it open.
Descriptor create_input_file(const std::string& path, std::string_view input);

}  // namespace gramlearn
