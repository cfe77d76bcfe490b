#include "gramlearn/caching_oracle.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <utility>

#include "oracle/budget_clock.hpp"
#include "oracle/digest.hpp"

namespace gramlearn {
namespace {

// The distinct inputs of a batch that have no known answer, as far as the budget reaches.
struct Novelties {
  std::vector<Digest> digests;       // of the whole batch, up to the end of the budget
  std::vector<std::size_t> indices;  // into the batch
  bool over_budget = false;
};

}  // namespace

struct CachingOracle::State {
  Oracle& inner;
  std::optional<std::uint64_t> max_queries;
  BudgetClock clock;
  absl::flat_hash_map<Digest, Verdict> answers;
  std::vector<std::string> timeouts;
  std::vector<std::string> crashes;

  [[nodiscard]] Novelties novelties(std::span<const std::string> inputs) const {
    Novelties found;
    found.digests.reserve(inputs.size());
    absl::flat_hash_set<Digest> seen;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Digest& digest = found.digests.emplace_back(digest_of(inputs[i]));
      if (answers.contains(digest) || !seen.insert(digest).second) {
        continue;
      }
      if (max_queries && answers.size() + found.indices.size() >= *max_queries) {
        found.over_budget = true;
        break;
      }
      found.indices.push_back(i);
    }
    return found;
  }

  void remember(const Digest& digest, const std::string& input, Verdict verdict) {
    answers.emplace(digest, verdict);
    if (verdict == Verdict::timeout) {
      timeouts.push_back(input);
    } else if (verdict == Verdict::crash) {
      crashes.push_back(input);
    }
  }

  std::vector<Answer> ask_inner(std::span<const std::string> inputs,
                                const std::vector<std::size_t>& indices, bool with_messages) {
    if (indices.empty()) {
      return {};
    }
    std::vector<std::string> chosen;
    if (indices.size() < inputs.size()) {
      chosen.reserve(indices.size());
      for (const std::size_t i : indices) {
        chosen.push_back(inputs[i]);
      }
      inputs = chosen;
    }
    return with_messages ? inner.ask_with_messages(inputs) : without_messages(inner.ask(inputs));
  }

  std::vector<Answer> ask(std::span<const std::string> inputs, bool with_messages) {
    clock.check();
    const Novelties novel = novelties(inputs);
    std::vector<Answer> fresh = ask_inner(inputs, novel.indices, with_messages);
    std::vector<Answer> all(inputs.size());
    for (std::size_t n = 0; n < novel.indices.size(); ++n) {
      const std::size_t i = novel.indices[n];
      remember(novel.digests[i], inputs[i], fresh.at(n).verdict);
      all[i].message = std::move(fresh[n].message);
    }
    if (novel.over_budget) {
      throw Stopped(StopReason::query_budget);
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].verdict = answers.at(novel.digests[i]);
    }
    return all;
  }
};

CachingOracle::CachingOracle(Oracle& inner, Budget budget)
    : state_(new State{inner, budget.max_queries, BudgetClock(std::move(budget))}) {}

CachingOracle::~CachingOracle() = default;

std::vector<Verdict> CachingOracle::ask(std::span<const std::string> inputs) {
  return verdicts_of(state_->ask(inputs, false));
}

std::vector<Answer> CachingOracle::ask_with_messages(std::span<const std::string> inputs) {
  return state_->ask(inputs, true);
}

std::vector<Verdict> CachingOracle::ask_again(std::span<const std::string> inputs) {
  check_budget();
  const Novelties novel = state_->novelties(inputs);
  if (novel.over_budget) {
    throw Stopped(StopReason::query_budget);
  }
  std::vector<Verdict> verdicts = state_->inner.ask_again(inputs);
  for (const std::size_t i : novel.indices) {
    state_->remember(novel.digests[i], inputs[i], verdicts.at(i));
  }
  return verdicts;
}

bool CachingOracle::accepts(const std::string& input) {
  return ask({&input, 1}).front() == Verdict::accept;
}

bool CachingOracle::provisional() const { return state_->inner.provisional(); }

std::optional<Verdict> CachingOracle::known(std::string_view input) const {
  const auto found = state_->answers.find(digest_of(input));
  return found == state_->answers.end() ? std::nullopt : std::optional(found->second);
}

void CachingOracle::check_budget() const { state_->clock.check(); }

std::uint64_t CachingOracle::queries() const { return state_->answers.size(); }

std::optional<std::uint64_t> CachingOracle::queries_left() const {
  return state_->max_queries ? std::optional(*state_->max_queries - queries()) : std::nullopt;
}

double CachingOracle::seconds() const { return state_->clock.seconds(); }

const std::vector<std::string>& CachingOracle::timeouts() const { return state_->timeouts; }

const std::vector<std::string>& CachingOracle::crashes() const { return state_->crashes; }

}  // namespace gramlearn
