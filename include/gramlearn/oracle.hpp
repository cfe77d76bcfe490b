#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/errors.hpp"

namespace gramlearn {

enum class Verdict : std::uint8_t { accept, reject, timeout, crash };

constexpr std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"accept", "reject", "timeout", "crash"};
  return names.at(static_cast<std::size_t>(verdict));
}

struct Answer {
  // What the oracles of this library cut a message to.
  static constexpr std::size_t max_message_bytes = 1024;

  Verdict verdict{};
  // What the oracle said about an input that it did not accept, as bytes. May be empty.
  std::string message;

  bool operator==(const Answer&) const = default;
};

std::vector<Verdict> verdicts_of(std::span<const Answer> answers);
std::vector<Answer> without_messages(std::span<const Verdict> verdicts);
// The start of a message on one line, in quotes, safe for a terminal.
std::string quote_message(std::string_view message);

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

  // As ask, with the oracle's messages.
  virtual std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) {
    return without_messages(ask(inputs));
  }

  // As ask, but past every cache: this is how a learner notices answers that change.
  virtual std::vector<Verdict> ask_again(std::span<const std::string> inputs) {
    return ask(inputs);
  }

  // Whether the latest answers came by a shortcut that AnswersWithdrawn may yet take back.
  [[nodiscard]] virtual bool provisional() const { return false; }
};

// A spot check found the oracle's shortcut wrong, so whatever was built on its answers is void.
class AnswersWithdrawn : public OracleError {
 public:
  using OracleError::OracleError;
};

// Runs `work`, and once more from the start each time that an oracle withdraws its answers. An
// oracle does so at most once. Caches must live inside `work`.
template <typename Work>
auto restart_if_withdrawn(const Work& work) {
  for (;;) {
    try {
      return work();
    } catch (const AnswersWithdrawn&) {
      continue;
    }
  }
}

}  // namespace gramlearn
