#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gramlearn {

enum class Verdict : std::uint8_t { accept, reject, timeout, crash };

// Decides which inputs are valid. Inputs are bytes.
class Oracle {
 public:
  Oracle() = default;
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  Oracle(Oracle&&) = delete;
  Oracle& operator=(Oracle&&) = delete;
  virtual ~Oracle() = default;

  // One verdict per input, in order. May throw Stopped or OracleError.
  virtual std::vector<Verdict> ask(std::span<const std::string> inputs) = 0;

  // As ask, but past every cache: this is how a learner notices answers that change.
  virtual std::vector<Verdict> ask_again(std::span<const std::string> inputs) {
    return ask(inputs);
  }
};

}  // namespace gramlearn
