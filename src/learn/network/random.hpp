#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>

namespace gramlearn::learning {

// The standard distributions differ between libraries; one seed must give one grammar.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }
  std::size_t below(std::size_t bound) { return engine_() % bound; }

  template <class Range>
  auto pick(const Range& range) {
    return range[below(range.size())];
  }

  template <class Range>
  void shuffle(Range& range) {
    for (std::size_t left = range.size(); left > 1; --left) {
      std::swap(range[left - 1], range[below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace gramlearn::learning
