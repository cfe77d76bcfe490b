#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "gramlearn/program.hpp"
#include "oracle_arguments.hpp"

namespace gramlearn::cli {

// Reads the seeds, says what it skipped, and declares them as inputs.
Inputs load_seeds(const std::vector<std::string>& paths, FileRoles& files);

// The options of `learn` that every learner takes.
struct LearnArguments {
  std::vector<std::string> seeds;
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

  // Declares the oracle and the outputs. Fails now for a file that could not be written after the
  // run, or that has two roles.
  [[nodiscard]] FileRoles check_outputs() const;
  // Writes the grammar, and says where the file that it replaces has gone.
  void save(const Grammar& grammar) const;
  // A name that extends the output's, or lies in the current folder if the output is a device.
  [[nodiscard]] std::string beside_output(std::string_view ending) const;

  // Both defer interrupts.
  [[nodiscard]] Budget budget() const;
  [[nodiscard]] ProgramOptions program_options(const Inputs& inputs) const;

 private:
  [[nodiscard]] std::optional<std::string> store_file() const;
};

}  // namespace gramlearn::cli
