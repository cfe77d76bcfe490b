#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace gramlearn {

// XXH3-128 in its canonical byte order. Stores hold these, so the function can never change.
using Digest = std::array<unsigned char, 16>;

Digest digest_of(std::string_view bytes, std::uint64_t seed = 0);

// Sixteen hexadecimal digits, for names.
std::string short_hex(const Digest& digest);

inline std::string_view bytes_of(const Digest& digest) {
  return {reinterpret_cast<const char*>(digest.data()), digest.size()};
}

}  // namespace gramlearn
