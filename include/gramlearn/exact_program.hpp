#pragma once

#include <span>
#include <string>
#include <vector>

#include "gramlearn/exact.hpp"
#include "gramlearn/oracle.hpp"
#include "gramlearn/teacher.hpp"

namespace gramlearn {

struct ExactProgramRun {
  // Its queries are the distinct inputs of all the oracles, those that test equivalence included.
  ExactlyLearned learned;
  // Inputs that count as rejected although the oracle gave no verdict.
  std::vector<std::string> timeouts;
  std::vector<std::string> crashes;
};

// learn_exactly with a program_teacher. The query budget covers all the oracles together, and the
// run starts over if one of them withdraws its answers.
ExactProgramRun learn_program_exactly(std::span<const std::string> seeds, Oracle& oracle,
                                      const ProgramTeacherOptions& teaching,
                                      const ExactOptions& options);

}  // namespace gramlearn
