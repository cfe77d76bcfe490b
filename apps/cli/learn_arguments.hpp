#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "gramlearn/program.hpp"
#include "oracle_arguments.hpp"

namespace gramlearn::cli {

// The options of `learn` that every learner takes.
struct LearnArguments {
  std::optional<std::string> seeds;
  std::string output;
  std::vector<std::string> command;
  std::uint64_t seed = 0;
  OracleArguments oracle;
  std::optional<std::uint64_t> max_queries;
  std::optional<double> max_seconds;
  std::optional<std::string> store;
  bool resume = false;
  std::optional<std::string> stats;

  void declare(std::vector<Option>& options);

  // Fails now for a file that could not be written after the run.
  void check_outputs() const;
  // A name that extends the output's, or lies in the current folder if the output is a device.
  [[nodiscard]] std::string beside_output(std::string_view ending) const;

  // Both defer interrupts.
  [[nodiscard]] Budget budget() const;
  [[nodiscard]] ProgramOptions program_options(const Inputs& inputs) const;
};

}  // namespace gramlearn::cli
