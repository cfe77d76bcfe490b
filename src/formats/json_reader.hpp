#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gramlearn {

// Reads JSON value by value, in the shape that its caller expects. Unlike nlohmann/json it accepts
// the lone surrogates \udc80 to \udcff, which is how Python writes raw bytes, and it knows the
// place of every value for messages. All failures are InputErrors that end with `remedy`.
class JsonReader {
 public:
  JsonReader(std::string_view text, std::string_view source, std::string_view remedy);

  // The first character of what comes next, or NUL at the end; and its place.
  char peek();
  std::size_t offset();

  // Calls read_element(), which must read one value, for each element of an array.
  template <typename Read>
  void array(Read read_element) {
    for (bool more = open('[', ']'); more; more = separator(']')) {
      read_element();
    }
  }

  // Calls read_member(key, offset of the key), which must read one value, for each member.
  template <typename Read>
  void object(Read read_member) {
    for (bool more = open('{', '}'); more; more = separator('}')) {
      const std::size_t key_offset = offset();
      const std::u32string key = string();
      expect(':');
      read_member(key, key_offset);
    }
  }

  bool take(char wanted);
  void expect(char wanted);
  std::u32string string();
  std::uint32_t number();  // a whole number from 0
  void end();

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

 private:
  bool open(char opener, char closer);
  bool separator(char closer);
  char32_t escape();
  char32_t hex_unit();

  std::string_view text_;
  std::string_view source_;
  std::string_view remedy_;
  std::size_t offset_ = 0;
};

}  // namespace gramlearn
