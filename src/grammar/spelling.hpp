#pragma once

#include <string>
#include <string_view>

namespace gramlearn {

// Appends `code` as the native format and messages spell it: itself if it is plainly visible,
// otherwise an escape. The backslash and the characters of `special` get a backslash.
void append_spelled(std::string& out, char32_t code, std::u32string_view special);

}  // namespace gramlearn
