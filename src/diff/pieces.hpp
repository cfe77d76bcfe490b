#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A view of text that needs no grammar, for inputs that lie outside both grammars.
namespace gramlearn {

// A run of letters, digits, blanks, control characters, invalid bytes or non-ASCII text; or any
// other single character.
struct Piece {
  std::size_t begin;
  std::size_t end;
  // 'a', '0' or ' ' for those runs, one of the kinds below, or else the ASCII character itself.
  char kind;
};

inline constexpr char control_kind = 'C';
inline constexpr char invalid_byte_kind = 'B';
inline constexpr char non_ascii_kind = 'U';

constexpr bool is_word_kind(char kind) { return kind == 'a' || kind == '0'; }

constexpr bool is_unusual_kind(char kind) {
  return kind == control_kind || kind == invalid_byte_kind || kind == non_ascii_kind;
}

std::vector<Piece> pieces_of(std::string_view text);

// The kinds of the pieces: texts that differ only in their names and numbers have one shape.
std::string shape_of(std::string_view text);

// Whether brackets nest and quotes pair up.
bool is_balanced(std::span<const Piece> pieces);

inline std::string replaced(std::string_view text, std::size_t begin, std::size_t end,
                            std::string_view with) {
  return std::string(text).replace(begin, end - begin, with);
}

// By length, then by bytes.
inline bool is_shorter(std::string_view left, std::string_view right) {
  return left.size() != right.size() ? left.size() < right.size() : left < right;
}

}  // namespace gramlearn
