#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generate/random.hpp"

namespace gramlearn {

// Runs of word characters, runs of white space, and single other characters.
std::vector<std::string_view> rough_tokens(std::string_view bytes);

// The text of `tokens`, which is not empty, with one token deleted, doubled, swapped with the next
// or replaced by `stranger`.
std::string with_one_edit(const std::vector<std::string_view>& tokens, std::string_view stranger,
                          Random& random);

}  // namespace gramlearn
