#include "oracle/process/fork_runner.hpp"

#include "gramlearn/text.hpp"

namespace gramlearn {

// Each verdict has its own count, so that a rare one is checked too.
bool ForkTrust::due_for_check(Verdict verdict) {
  constexpr std::uint64_t always_checked = 8;
  constexpr std::uint64_t check_period = 100;
  if (check_everything_ || verdict == Verdict::crash) {
    return true;
  }
  const std::uint64_t count = ++(verdict == Verdict::accept ? accepts_ : rejects_);
  return count <= always_checked || count % check_period == 0;
}

void ForkTrust::note_mishap(const std::string& reason) {
  constexpr std::uint64_t always_forgiven = 2;
  constexpr std::uint64_t answers_per_mishap = 1000;
  if (++mishaps_ > always_forgiven + (accepts_ + rejects_) / answers_per_mishap) {
    lose({reason, false});
  }
}

void ForkTrust::lose(Loss loss) {
  const std::lock_guard lock(mutex_);
  if (!loss_ || (loss.wrong_answer && !loss_->wrong_answer)) {
    loss_ = std::move(loss);
  }
  holds_ = false;
}

std::unique_ptr<ForkServer> ForkRunner::start_server(const Waiter& waiter) {
  for (;;) {
    try {
      return std::make_unique<ForkServer>(context_, trust_.library(), trust_.stats_to_pass, waiter);
    } catch (const ForkPointPassed& passed) {
      trust_.stats_to_pass = passed.stats_to_pass;
    }
  }
}

std::optional<Verdict> ForkRunner::ask_server(const std::string& input, const Waiter& waiter) {
  // The server is put back only if it answers.
  std::unique_ptr<ForkServer> server = std::move(server_);
  if (!trust_.holds()) {
    return std::nullopt;
  }
  try {
    if (!server) {
      server = start_server(waiter);
    }
    const Verdict verdict = server->run(input, waiter);
    if (verdict != Verdict::timeout) {
      server_ = std::move(server);
    }
    return verdict;
  } catch (const ForkServerFault& fault) {
    if (server) {
      trust_.note_mishap(fault.reason);
    } else {
      trust_.lose({fault.reason, false});
    }
    return std::nullopt;
  }
}

Verdict ForkRunner::run_one(const std::string& input, const Waiter& waiter) {
  const std::optional<Verdict> forked = ask_server(input, waiter);
  if (forked && (*forked == Verdict::timeout || !trust_.due_for_check(*forked))) {
    return *forked;
  }
  const Verdict plain = plain_.run_one(input, waiter);
  if (forked && plain != *forked && plain != Verdict::timeout) {
    constexpr std::size_t max_shown = 60;
    trust_.lose({"a forked run and a plain run disagree on " + quote(input.substr(0, max_shown)) +
                     (input.size() > max_shown ? "..." : ""),
                 true});
  }
  return plain;
}

void ForkRunner::run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                     const Waiter& waiter) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    verdicts[i] = run_one(inputs[i], waiter);
  }
}

Verdict ForkRunner::retry(const std::string& input, const Waiter& waiter) {
  const Verdict verdict = plain_.retry(input, waiter);
  if (verdict != Verdict::timeout) {
    trust_.note_mishap("forked runs time out where plain runs do not");
  }
  return verdict;
}

}  // namespace gramlearn
