#include "diff/pieces.hpp"

#include <cctype>

#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

char kind_of_code(char32_t code) {
  if (code >= 0x80) {
    return is_raw_byte(code) ? invalid_byte_kind : non_ascii_kind;
  }
  const auto ascii = static_cast<char>(code);
  if (std::isalnum(ascii) != 0) {
    return std::isdigit(ascii) != 0 ? '0' : 'a';
  }
  if (ascii == '\t') {
    return ' ';
  }
  return std::iscntrl(ascii) != 0 && ascii != '\n' && ascii != '\r' ? control_kind : ascii;
}

bool forms_runs(char kind) { return is_word_kind(kind) || kind == ' ' || is_unusual_kind(kind); }

}  // namespace

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const char kind = kind_of_code(decode_next(text, offset));
    if (!pieces.empty() && pieces.back().kind == kind && forms_runs(kind)) {
      pieces.back().end = offset;
    } else {
      pieces.push_back({begin, offset, kind});
    }
  }
  return pieces;
}

std::string shape_of(std::string_view text) {
  std::string shape;
  for (const Piece& piece : pieces_of(text)) {
    shape += piece.kind;
  }
  return shape;
}

bool is_balanced(std::span<const Piece> pieces) {
  constexpr std::string_view openers = "([{\"'";
  constexpr std::string_view closers = ")]}\"'";
  std::string open;
  for (const Piece& piece : pieces) {
    if (open.ends_with(piece.kind)) {
      open.pop_back();
    } else if (open.ends_with('"') || open.ends_with('\'')) {
      continue;
    } else if (const std::size_t which = openers.find(piece.kind); which != std::string::npos) {
      open += closers[which];
    } else if (closers.find(piece.kind) != std::string::npos) {
      return false;
    }
  }
  return open.empty();
}

}  // namespace gramlearn
