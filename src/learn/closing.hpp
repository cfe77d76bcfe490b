#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "gramlearn/caching_oracle.hpp"
#include "gramlearn/learn.hpp"

// The judging of a run. It knows nothing of how the grammar was found.
namespace gramlearn::learning {

// Warns if the oracle accepts nearly anything. Call it once the seeds have been asked about, and
// before learning, since such a run seldom has any budget left at its end. May throw Stopped.
void judge_oracle(LearnStats& stats, std::span<const std::string> seeds, CachingOracle& oracle);

// Takes the grammar and `stats.stop` as the learner left them. Measures precision on sentences
// other than the seeds, warns if there are none, and adds the seeds that the grammar misses. Never
// throws Stopped: once the time is over it sets `stats.stop`, and ends within half a second.
void close_run(Learned& learned, std::span<const std::string> seeds, CachingOracle& oracle,
               std::uint64_t random_seed);

}  // namespace gramlearn::learning
