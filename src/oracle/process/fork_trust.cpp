#include "oracle/process/fork_trust.hpp"

#include "gramlearn/text.hpp"

namespace gramlearn {

void ForkTrust::note_mishap(const std::string& reason) {
  constexpr std::uint64_t always_forgiven = 2;
  constexpr std::uint64_t answers_per_mishap = 1000;
  if (++mishaps_ > always_forgiven + answers_ / answers_per_mishap) {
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

std::vector<std::size_t> ForkTrust::checks_ahead(std::size_t batch_size, bool everything) {
  constexpr std::uint64_t period = 100;
  std::vector<std::size_t> checks;
  for (std::size_t i = 0; i < batch_size; ++i) {
    if (++answers_ % period == 0 || everything) {
      checks.push_back(i);
    }
  }
  return checks;
}

// Each verdict has its own count, so that a rare one is checked too. Timeouts are retried anyway.
std::vector<std::size_t> ForkTrust::checks_called_for(std::span<const Verdict> verdicts) {
  constexpr std::uint64_t always_checked = 8;
  std::vector<std::size_t> checks;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const std::uint64_t count = ++answers_by_verdict_.at(static_cast<std::size_t>(verdicts[i]));
    if (verdicts[i] == Verdict::crash ||
        (verdicts[i] != Verdict::timeout && count <= always_checked)) {
      checks.push_back(i);
    }
  }
  return checks;
}

void ForkTrust::compare(const std::string& input, Verdict forked, Verdict plain) {
  constexpr std::size_t max_shown = 60;
  if (forked == plain || plain == Verdict::timeout) {
    return;
  }
  if (forked == Verdict::timeout) {
    note_mishap("forked runs time out where plain runs do not");
  } else {
    lose({"a forked run and a plain run disagree on " + quote(input.substr(0, max_shown)) +
              (input.size() > max_shown ? "..." : ""),
          true});
  }
}

}  // namespace gramlearn
