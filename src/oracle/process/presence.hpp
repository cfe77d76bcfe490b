#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "oracle/process/command.hpp"
#include "oracle/process/outcome.hpp"

namespace gramlearn {

// Status 126 or 127, with which a shell, env or the dynamic linker says that it ran nothing.
bool may_be_missing(const Outcome& outcome);

// Keeps a wrapper's failure to start its program from passing for a rejection. Some parsers do
// reject with those statuses (bash -n, or any that exits with its count of errors), so one stands
// if it recurs between two runs that show the program at work.
class PresenceCheck {
 public:
  using Run = std::function<Outcome(const std::string&)>;

  PresenceCheck(const Command& command, const ProcessOptions& options)
      : command_(command), options_(options) {}

  void expect_valid(std::span<const std::string> inputs);
  // Throws OracleError unless every outcome is the program's own.
  void check(std::span<const std::string> inputs, std::span<const Outcome> outcomes,
             const Run& run);

 private:
  [[noreturn]] void fail(const Outcome& outcome) const;

  const Command& command_;
  const ProcessOptions& options_;
  // Inputs on which a program that is there gives another status.
  std::vector<std::string> controls_{""};
  bool control_was_accepted_ = false;
};

}  // namespace gramlearn
