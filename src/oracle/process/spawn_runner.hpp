#pragma once

#include <optional>

#include "oracle/process/child.hpp"
#include "oracle/process/runner.hpp"

namespace gramlearn {

// One plain process per input.
class SpawnRunner final : public Runner {
 public:
  explicit SpawnRunner(RunContext& context);

  void run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
           const Waiter& waiter) override;
  Verdict retry(const std::string& input, const Waiter& waiter) override;
  std::string explain(const std::string& input, const Waiter& waiter) override;

  Verdict run_one(const std::string& input, const Waiter& waiter);

 private:
  Child start(const std::string& input, int output);

  RunContext& context_;
  std::string input_file_;
  Invocation invocation_;
};

// Makes a new file that holds `input`, whatever the oracle did to the last one, and keeps it open.
Descriptor create_input_file(const std::string& path, std::string_view input);

}  // namespace gramlearn
