#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/caching_oracle.hpp"

namespace gramlearn {

struct VerdictPair {
  Verdict left;
  Verdict right;

  [[nodiscard]] bool differ() const { return left != right; }
  [[nodiscard]] bool has(Verdict verdict) const { return left == verdict || right == verdict; }
  auto operator<=>(const VerdictPair&) const = default;
};

// The two oracles, each behind its cache and budget.
class Judges {
 public:
  Judges(Oracle& left_oracle, Oracle& right_oracle, const Budget& budget)
      : left(left_oracle, budget), right(right_oracle, budget) {}

  std::vector<VerdictPair> ask(std::span<const std::string> inputs);
  VerdictPair ask_one(const std::string& input) { return ask({&input, 1})[0]; }
  VerdictPair ask_again(const std::string& input);

  // The first input with the `wanted` verdicts. It asks in small batches of a fixed size, so that
  // the queries do not depend on the jobs, and spares the second oracle what the first rules out.
  std::optional<std::size_t> first_with(VerdictPair wanted, std::span<const std::string> inputs);

  CachingOracle left;
  CachingOracle right;
};

}  // namespace gramlearn
