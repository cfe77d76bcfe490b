#pragma once

#include "gramlearn/budget.hpp"
#include "gramlearn/words.hpp"

namespace gramlearn {

// harvest_words as the first step of a run with this budget. It leaves most of the time to the
// queries, and gives the words that it has found by then. An interrupt throws Stopped.
std::vector<std::string> harvest_within(const Budget& run, ProcessOracle& program,
                                        std::span<const std::string> seeds);

}  // namespace gramlearn
