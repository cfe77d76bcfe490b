#pragma once

#include <span>
#include <string>
#include <vector>

#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// Asks about every seed. Throws InputError if there are none or one is past a limit, and
// OracleError if the oracle refuses them all or accepts everything.
void check_seeds(std::span<const std::string> seeds, Questioner& questioner);

// The seeds that the oracle is known not to accept, by index.
std::vector<std::size_t> refused_seeds(std::span<const std::string> seeds, Questioner& questioner);

// The others, without repeats, the shortest first.
std::vector<Text> usable_seeds(std::span<const std::string> seeds, Questioner& questioner);

}  // namespace gramlearn::learning
