#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gramlearn {

inline constexpr char32_t max_code_point = 0x10FFFF;
// A byte that is not valid UTF-8 is the code point raw_byte_base + byte.
inline constexpr char32_t raw_byte_base = 0xDC00;

// encode(decode(bytes)) == bytes for every input.
std::u32string decode(std::string_view bytes);
std::string encode(std::u32string_view text);

// Decodes the code point at `offset`, and moves `offset` past it. Requires offset < bytes.size().
char32_t decode_next(std::string_view bytes, std::size_t& offset);
// Throws InputError for a code that is neither a Unicode scalar value nor a raw byte.
void append_encoded(std::string& bytes, char32_t code);

constexpr bool is_raw_byte(char32_t code) {
  return code >= raw_byte_base + 0x80 && code <= raw_byte_base + 0xFF;
}

constexpr std::size_t encoded_size(char32_t code) {
  if (code < 0x80 || is_raw_byte(code)) {
    return 1;
  }
  if (code < 0x800) {
    return 2;
  }
  return code < 0x10000 ? 3 : 4;
}

// Bytes as a double-quoted, escaped literal that is safe to show on a terminal.
std::string quote(std::string_view bytes);

// Bytes as an ASCII JSON string. A byte that is not valid UTF-8 is the escape \udcXX.
std::string quote_json(std::string_view bytes);

// Line and column count from 1; columns count code points.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};
Position position_of(std::string_view bytes, std::size_t offset);

// "SOURCE:LINE:COLUMN: MESSAGE", then the line around byte `offset` with a caret below it.
std::string located(std::string_view source, std::string_view bytes, std::size_t offset,
                    std::string_view message);

}  // namespace gramlearn
