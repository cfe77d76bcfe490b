#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "oracle/process/embedded.hpp"
#include "oracle/process/fork_server.hpp"
#include "oracle/process/spawn_runner.hpp"

namespace gramlearn {

// How far the fork servers of one oracle are trusted. Shared by its jobs.
class ForkTrust {
 public:
  struct Loss {
    std::string reason;
    bool wrong_answer;  // so earlier answers may be wrong too
  };

  [[nodiscard]] const std::string& library() const { return library_.path(); }
  [[nodiscard]] bool holds() const { return holds_; }
  // These two only between batches.
  void check_everything(bool on) { check_everything_ = on; }
  [[nodiscard]] const std::optional<Loss>& loss() const { return loss_; }

  // Counts an answer of a server, and says whether a plain run must confirm it.
  bool due_for_check(Verdict verdict);
  // A server failed where a plain run did not. That is forgiven while it is rare.
  void note_mishap(const std::string& reason);
  void lose(Loss loss);

  // For run_to_fork_point: what one job finds out spares the others a start.
  std::atomic<unsigned> stats_to_pass = 16;

 private:
  EmbeddedFile library_{EmbeddedFile::Which::fork_server};
  std::atomic<bool> holds_ = true;
  std::atomic<std::uint64_t> accepts_ = 0;
  std::atomic<std::uint64_t> rejects_ = 0;
  std::atomic<std::uint64_t> mishaps_ = 0;
  bool check_everything_ = false;
  std::mutex mutex_;
  std::optional<Loss> loss_;
};

// A fork server while it is trusted, and plain runs for everything else.
class ForkRunner final : public Runner {
 public:
  ForkRunner(RunContext& context, ForkTrust& trust)
      : context_(context), trust_(trust), plain_(context) {}

  void run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
           const Waiter& waiter) override;
  Verdict retry(const std::string& input, const Waiter& waiter) override;
  std::string explain(const std::string& input, const Waiter& waiter) override {
    return plain_.explain(input, waiter);
  }

 private:
  std::unique_ptr<ForkServer> start_server(const Waiter& waiter);
  // None if there is no server, or it failed.
  std::optional<Verdict> ask_server(const std::string& input, const Waiter& waiter);
  Verdict run_one(const std::string& input, const Waiter& waiter);

  RunContext& context_;
  ForkTrust& trust_;
  SpawnRunner plain_;
  std::unique_ptr<ForkServer> server_;
};

}  // namespace gramlearn
