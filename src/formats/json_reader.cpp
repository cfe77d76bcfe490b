#include "formats/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "formats/byte_order_mark.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

JsonReader::JsonReader(std::string_view text, std::string_view source, std::string_view remedy)
    : text_(without_byte_order_mark(text, source)), source_(source), remedy_(remedy) {}

std::size_t JsonReader::offset() {
  offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
  return offset_;
}

char JsonReader::peek() { return offset() < text_.size() ? text_[offset_] : '\0'; }

void JsonReader::fail(std::size_t offset, std::string_view cause) const {
  throw InputError(located(source_, text_, offset, fmt::format("{}; {}", cause, remedy_)));
}

bool JsonReader::take(char wanted) {
  if (peek() != wanted) {
    return false;
  }
  ++offset_;
  return true;
}

void JsonReader::expect(char wanted) {
  if (!take(wanted)) {
    fail(offset_, fmt::format("expected '{}'", wanted));
  }
}

bool JsonReader::open(char opener, char closer) {
  expect(opener);
  return !take(closer);
}

bool JsonReader::separator(char closer) {
  if (take(',')) {
    return true;
  }
  if (!take(closer)) {
    fail(offset_, fmt::format("expected ',' or '{}'", closer));
  }
  return false;
}

void JsonReader::end() {
  if (offset() < text_.size()) {
    fail(offset_, "expected the end of the file");
  }
}

std::uint32_t JsonReader::number() {
  const std::string_view rest = text_.substr(offset());
  std::uint32_t value = 0;
  const auto [stop, error] = std::from_chars(rest.begin(), rest.end(), value);
  if (error != std::errc{}) {
    fail(offset_, "expected a whole number from 0 to 4294967295");
  }
  offset_ += static_cast<std::size_t>(stop - rest.begin());
  return value;
}

std::u32string JsonReader::string() {
  const std::size_t begin = offset();
  if (!take('"')) {
    fail(begin, "expected a string");
  }
  std::u32string value;
  while (offset_ < text_.size() && text_[offset_] != '\n') {
    const std::size_t at = offset_;
    const char32_t code = decode_next(text_, offset_);
    if (code == '"') {
      return value;
    }
    if (is_raw_byte(code)) {
      fail(at, "this byte is not valid UTF-8");
    }
    value += code == '\\' ? escape() : code;
  }
  fail(begin, "this string is not closed");
}

char32_t JsonReader::escape() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::u32string_view meanings = U"\"\\/\b\f\n\r\t";
  const std::size_t begin = offset_ - 1;
  const char letter = offset_ < text_.size() ? text_[offset_++] : '\0';
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    return meanings[index];
  }
  if (letter != 'u') {
    fail(begin, "JSON has no such escape");
  }
  const char32_t unit = hex_unit();
  if (unit < 0xD800 || unit > 0xDFFF || is_raw_byte(unit)) {
    return unit;
  }
  if (unit < 0xDC00 && text_.substr(offset_).starts_with("\\u")) {
    offset_ += 2;
    if (const char32_t low = hex_unit(); low >= 0xDC00 && low <= 0xDFFF) {
      return 0x10000 + ((unit - 0xD800) << 10U) + (low - 0xDC00);
    }
  }
  fail(begin, "half a surrogate pair is not a character");
}

char32_t JsonReader::hex_unit() {
  const std::string_view digits = text_.substr(offset_, 4);
  std::uint32_t unit = 0;
  if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr - digits.begin() != 4) {
    fail(offset_, "expected four hexadecimal digits");
  }
  offset_ += 4;
  return unit;
}

}  // namespace gramlearn
