#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gramlearn::report {

std::string escape_html(const std::string& text);

// Any bytes as valid, visible text: what would not show becomes an escape such as \n or \xFF.
std::string visible(std::string_view bytes);

// An input as HTML. Escapes are set in italics, which tells them from the input's own backslashes.
// Spaces at either end become dots. A long input is cut, and says so.
std::string input_html(std::string_view bytes);

// 12,345
std::string with_commas(std::uint64_t number);

// "1 rule", "1,200 rules"
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace gramlearn::report
