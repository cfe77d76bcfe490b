#pragma once

#include <string_view>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// {"A": ["'text' B", "B"], "Start": ["A"]}, with or without "Start". Names are left as they are.
Grammar read_gramatron(std::string_view text, std::string_view source, std::string_view remedy);

}  // namespace gramlearn
