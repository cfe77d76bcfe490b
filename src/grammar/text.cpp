#include "gramlearn/text.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>

#include "gramlearn/char_set.hpp"
#include "gramlearn/errors.hpp"
#include "grammar/spelling.hpp"

namespace gramlearn {
namespace {

// Blocks without controls, spaces, combining marks, right-to-left scripts or unassigned gaps of
// any size. Whatever is outside could hide or reorder the text around it.
constexpr std::array<CharSet::Range, 15> visible_blocks{{
    {0x20, 0x7E},
    {0xA1, 0xAC},
    {0xAE, 0x2FF},
    {0x391, 0x3A1},
    {0x3A3, 0x482},
    {0x48A, 0x52F},
    {0x1E00, 0x1EFF},
    {0x2010, 0x2027},
    {0x20A0, 0x20BF},
    {0x2190, 0x23FF},
    {0x3041, 0x3096},
    {0x30A1, 0x30FF},
    {0x4E00, 0x9FA5},
    {0xAC00, 0xD7A3},
    {0x1F600, 0x1F64F},
}};

bool is_visible(char32_t code) {
  return std::ranges::any_of(visible_blocks, [code](const CharSet::Range& block) {
    return block.low <= code && code <= block.high;
  });
}

std::string_view short_escape(char32_t code) {
  switch (code) {
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\t':
      return "\\t";
    case '\f':
      return "\\f";
    case '\\':
      return "\\\\";
    default:
      return {};
  }
}

std::size_t line_start(std::string_view bytes, std::size_t offset) {
  const std::size_t newline = bytes.substr(0, offset).rfind('\n');
  return newline == std::string_view::npos ? 0 : newline + 1;
}

// Part of a line, with one column for each code point and nothing that a terminal would act on.
std::string shown_in_excerpt(std::u32string_view text) {
  std::string shown;
  for (const char32_t code : text) {
    const char32_t stand_in = code == '\t' ? U' ' : U'\uFFFD';
    append_encoded(shown, is_visible(code) ? code : stand_in);
  }
  return shown;
}

}  // namespace

char32_t decode_next(std::string_view bytes, std::size_t& offset) {
  const auto first = static_cast<unsigned char>(bytes[offset]);
  if (first < 0x80) {
    ++offset;
    return first;
  }
  const std::string_view window = bytes.substr(offset, 4);
  if (utf8::find_invalid(window.begin(), window.end()) == window.begin()) {
    ++offset;
    return raw_byte_base + first;
  }
  const char32_t code = utf8::unchecked::peek_next(window.begin());
  offset += encoded_size(code);
  return code;
}

void append_encoded(std::string& bytes, char32_t code) {
  if (code < 0x80 || is_raw_byte(code)) {
    bytes.push_back(static_cast<char>(code & 0xFFU));
  } else if (code > max_code_point || (code >= 0xD800 && code <= 0xDFFF)) {
    throw InputError(fmt::format(
        "U+{:04X} is not a character; use Unicode scalar values, or U+DC80 to U+DCFF for raw bytes",
        static_cast<std::uint32_t>(code)));
  } else {
    utf8::unchecked::append(code, std::back_inserter(bytes));
  }
}

std::u32string decode(std::string_view bytes) {
  std::u32string text;
  text.reserve(bytes.size());
  for (std::size_t offset = 0; offset < bytes.size();) {
    text.push_back(decode_next(bytes, offset));
  }
  return text;
}

std::string encode(std::u32string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char32_t code : text) {
    append_encoded(bytes, code);
  }
  return bytes;
}

void append_spelled(std::string& out, char32_t code, std::u32string_view special) {
  const auto number = static_cast<std::uint32_t>(code);
  if (const std::string_view escape = short_escape(code); !escape.empty()) {
    out += escape;
  } else if (is_visible(code)) {
    if (special.find(code) != std::u32string_view::npos) {
      out += '\\';
    }
    append_encoded(out, code);
  } else if (code < 0x80 || is_raw_byte(code)) {
    out += fmt::format("\\x{:02X}", number & 0xFFU);
  } else {
    out += fmt::format("\\u{{{:X}}}", number);
  }
}

std::string quote(std::string_view bytes) {
  std::string quoted = "\"";
  for (std::size_t offset = 0; offset < bytes.size();) {
    append_spelled(quoted, decode_next(bytes, offset), U"\"");
  }
  return quoted + '"';
}

std::string quote_json(std::string_view bytes) {
  std::string quoted = "\"";
  for (std::size_t offset = 0; offset < bytes.size();) {
    const std::uint32_t code = decode_next(bytes, offset);
    if ((code >= 0x20 && code < 0x7F) || !short_escape(code).empty()) {
      append_spelled(quoted, code, U"\"");
    } else if (code < 0x10000) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      const std::uint32_t above = code - 0x10000;
      quoted +=
          fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + (above >> 10U), 0xDC00 + (above & 0x3FFU));
    }
  }
  return quoted + '"';
}

Position position_of(std::string_view bytes, std::size_t offset) {
  const std::string_view before = bytes.substr(0, offset);
  Position position;
  position.line += static_cast<std::size_t>(std::ranges::count(before, '\n'));
  for (std::size_t at = line_start(bytes, offset); at < before.size(); ++position.column) {
    decode_next(before, at);
  }
  return position;
}

std::string located(std::string_view source, std::string_view bytes, std::size_t offset,
                    std::string_view message) {
  constexpr std::size_t reach = 50;  // bytes shown on each side
  offset = std::min(offset, bytes.size());
  const std::size_t begin = std::max(line_start(bytes, offset), offset - std::min(offset, reach));
  const std::u32string before = decode(bytes.substr(begin, offset - begin));
  const std::string_view rest = bytes.substr(offset, reach);
  const std::u32string after = decode(rest.substr(0, rest.find_first_of("\r\n")));
  const Position position = position_of(bytes, offset);
  return fmt::format("{}:{}:{}: {}\n  {}{}\n  {}^", source, position.line, position.column, message,
                     shown_in_excerpt(before), shown_in_excerpt(after),
                     std::string(before.size(), ' '));
}

}  // namespace gramlearn
