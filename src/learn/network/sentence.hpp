#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace gramlearn::learning {

// Tokens are dense integers, so that the standard strings can hold, join and hash sentences.
using Token = char16_t;
using Sentence = std::u16string;
using Span = std::u16string_view;

inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

template <class... Parts>
Sentence join(const Parts&... parts) {
  Sentence joined;
  ((joined += parts), ...);
  return joined;
}

inline bool has(Span tokens, Token token) { return tokens.find(token) != Span::npos; }

}  // namespace gramlearn::learning
