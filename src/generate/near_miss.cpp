#include "generate/near_miss.hpp"

#include <cstdint>

#include "formats/native_names.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

enum class TokenKind : std::uint8_t { word, space, other };

TokenKind token_kind(char32_t code) {
  if (code == ' ' || (code >= '\t' && code <= '\r')) {
    return TokenKind::space;
  }
  return is_name_character(code) && code != '-' ? TokenKind::word : TokenKind::other;
}

}  // namespace

std::vector<std::string_view> rough_tokens(std::string_view bytes) {
  std::vector<std::string_view> tokens;
  TokenKind previous = TokenKind::other;
  for (std::size_t end = 0; end < bytes.size();) {
    const std::size_t begin = end;
    const TokenKind kind = token_kind(decode_next(bytes, end));
    if (kind == previous && kind != TokenKind::other) {
      tokens.back() = {tokens.back().data(), tokens.back().size() + end - begin};
    } else {
      tokens.push_back(bytes.substr(begin, end - begin));
    }
    previous = kind;
  }
  return tokens;
}

std::string with_one_edit(const std::vector<std::string_view>& tokens, std::string_view stranger,
                          Random& random) {
  std::vector<std::string_view> edited = tokens;
  const auto token = edited.begin() + static_cast<std::ptrdiff_t>(random.below(edited.size()));
  switch (random.below(4)) {
    case 0:
      edited.erase(token);
      break;
    case 1:
      edited.insert(token, std::string_view(*token));
      break;
    case 2:
      std::iter_swap(token, token + 1 == edited.end() ? token : token + 1);
      break;
    default:
      *token = stranger;
  }
  std::string text;
  for (const std::string_view piece : edited) {
    text += piece;
  }
  return text;
}

}  // namespace gramlearn
