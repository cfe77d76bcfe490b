#include "oracle/format_1.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

#include "oracle/digest.hpp"

namespace gramlearn {
namespace {

// The bits of an input of `size` bytes that XXH3-128 flips for `seed`, following xxhash.h. Below 4
// bytes no flip undoes a seed, and above 128 it takes flips in 16 places.
std::string flips_for_seed(std::size_t size, std::uint64_t seed) {
  std::string mask(size, '\0');
  const auto secret = [](std::size_t at) { return XXH_readLE64(XXH3_kSecret + at); };
  const auto flip = [&](std::size_t at, std::uint64_t bits) {
    for (; bits != 0; bits >>= 8U, ++at) {
      mask[at] = static_cast<char>(static_cast<unsigned char>(mask[at]) | (bits & 0xffU));
    }
  };
  const auto change = [](std::uint64_t key, std::uint64_t addend) { return key ^ (key + addend); };
  if (size >= 4 && size <= 8) {
    const std::uint64_t spread = std::uint64_t{XXH_swap32(static_cast<std::uint32_t>(seed))} << 32U;
    const std::uint64_t bits = change(secret(16) ^ secret(24), seed ^ spread);
    flip(0, bits & 0xffffffffU);
    flip(size - 4, bits >> 32U);
  } else if (size > 8 && size <= 16) {
    const std::uint64_t high = change(secret(48) ^ secret(56), seed);
    flip(0, change(secret(32) ^ secret(40), -seed) ^ high);
    flip(size - 8, high);
  } else if (size > 16 && size <= 128) {
    for (std::size_t key = 0; key < size; key += 32) {
      flip(key / 2, change(secret(key), seed));
      flip(key / 2 + 8, change(secret(key + 8), -seed));
      flip(size - key / 2 - 16, change(secret(key + 16), seed));
      flip(size - key / 2 - 8, change(secret(key + 24), -seed));
    }
  }
  return mask;
}

}  // namespace

std::vector<std::string> inputs_whose_repeats_alias(std::string_view input) {
  constexpr std::uint64_t max_repeats = 32;
  const Digest digest = digest_of(input);
  std::vector<std::string> others;
  for (std::uint64_t repeat = 1; repeat <= max_repeats && input.size() <= 128; ++repeat) {
    std::string other = flips_for_seed(input.size(), repeat);
    for (std::size_t i = 0; i < other.size(); ++i) {
      other[i] = static_cast<char>(other[i] ^ input[i]);
    }
    if (digest_of(other, repeat) == digest) {
      others.push_back(std::move(other));
    }
  }
  return others;
}

}  // namespace gramlearn
