#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gramlearn/generate.hpp"

namespace gramlearn::report {

inline constexpr std::size_t longest_example = 2000;

// Up to three distinct strings of `rule` that are easy to read, shortest first. None if the rule
// has no string within longest_example bytes.
std::vector<std::string> rule_examples(Generator& generator, RuleId rule);

}  // namespace gramlearn::report
