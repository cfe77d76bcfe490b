#pragma once

#include <string>
#include <string_view>

namespace gramlearn {

inline constexpr char32_t max_code_point = 0x10FFFF;
// A byte that is not valid UTF-8 is the code point raw_byte_base + byte.
inline constexpr char32_t raw_byte_base = 0xDC00;

// encode(decode(bytes)) == bytes for every input.
std::u32string decode(std::string_view bytes);
std::string encode(std::u32string_view text);

// Bytes as a double-quoted, escaped literal that is safe to show on a terminal.
std::string quote(std::string_view bytes);

}  // namespace gramlearn
