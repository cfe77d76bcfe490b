#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramlearn {

// Format 1 stored the n-th repeat of an input under its digest with the seed n. On short inputs
// XXH3's seed only flips bits, so that digest can be the plain digest of another input. These are
// the inputs whose repeats a store of that format would mistake for `input`.
std::vector<std::string> inputs_whose_repeats_alias(std::string_view input);

}  // namespace gramlearn
