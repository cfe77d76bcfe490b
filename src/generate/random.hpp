#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gramlearn {

// SplitMix64. Unlike <random>'s distributions, it gives the same values with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

  // Scales 32 random bits to [0, count), for count <= 2^32.
  static std::size_t scale(std::uint32_t bits, std::size_t count) { return bits * count >> 32U; }

  std::size_t below(std::size_t count) { return scale(static_cast<std::uint32_t>(next()), count); }

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53;
  }

  template <typename List>
  const auto& pick(const List& list) {
    return list[below(list.size())];
  }

  template <typename List>
  void shuffle(List& list) {
    for (std::size_t left = list.size(); left > 1; --left) {
      std::swap(list[left - 1], list[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace gramlearn
