#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/oracle.hpp"
#include "oracle/process/embedded.hpp"

namespace gramlearn {

// How far the fork servers of one oracle are trusted, and which answers a plain run must confirm.
class ForkTrust {
 public:
  struct Loss {
    std::string reason;
    bool wrong_answer;  // so earlier answers may be wrong too
  };

  // Any job may use these.
  [[nodiscard]] const std::string& library() const { return library_.path(); }
  [[nodiscard]] bool holds() const { return holds_; }
  // A server failed where a plain run did not. That is forgiven while it is rare.
  void note_mishap(const std::string& reason);
  void lose(Loss loss);
  // For run_to_fork_point: what one job finds out spares the others a start.
  std::atomic<unsigned> stats_to_pass = 16;

  // These are for the time between batches. Routine checks are chosen before the batch, so that
  // they run beside it and hold up no job; the others depend on its verdicts.
  std::vector<std::size_t> checks_ahead(std::size_t batch_size, bool everything);
  std::vector<std::size_t> checks_called_for(std::span<const Verdict> verdicts);
  void compare(const std::string& input, Verdict forked, Verdict plain);
  [[nodiscard]] const std::optional<Loss>& loss() const { return loss_; }

 private:
  EmbeddedFile library_{EmbeddedFile::Which::fork_server};
  std::atomic<bool> holds_ = true;
  std::atomic<std::uint64_t> mishaps_ = 0;
  std::uint64_t answers_ = 0;
  std::array<std::uint64_t, 4> answers_by_verdict_{};
  std::mutex mutex_;
  std::optional<Loss> loss_;
};

}  // namespace gramlearn
