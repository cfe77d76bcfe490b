#include "learn/ask/questioner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::learning {

Questioner::Questioner(Oracle& oracle, const LearnOptions& options)
    : oracle_(oracle, options.budget),
      black_box_(options.black_box),
      on_progress_(options.on_progress) {}

std::vector<std::string> Questioner::prepare(std::span<const Text> texts) {
  oracle_.check_budget();
  // Learning from chance answers would never end.
  if (spot_checks_.size() >= rechecked_ + 8) check_consistency();
  std::vector<std::string> inputs;
  for (const Text& text : texts) {
    inputs.push_back(encode(text));
    // Ever sparser, so that the check costs a logarithm of the run.
    if (!oracle_.known(inputs.back()) &&
        (std::popcount(++asked_) == 1 || (asked_ % 3 == 0 && std::popcount(asked_ / 3) == 1))) {
      spot_checks_.push_back(inputs.back());
    }
  }
  return inputs;
}

void Questioner::report() {
  if (progress_.queries == oracle_.queries()) return;
  progress_.queries = oracle_.queries();
  progress_.seconds = oracle_.seconds();
  if (on_progress_) on_progress_(progress_);
}

std::vector<bool> Questioner::accepts(std::span<const Text> texts) {
  std::vector<bool> accepted;
  for (const Verdict verdict : oracle_.ask(prepare(texts))) {
    accepted.push_back(verdict == Verdict::accept);
  }
  report();
  return accepted;
}

std::vector<Answer> Questioner::answers(std::span<const Text> texts) {
  std::vector<Answer> found = black_box_ ? without_messages(oracle_.ask(prepare(texts)))
                                         : oracle_.ask_with_messages(prepare(texts));
  report();
  return found;
}

void Questioner::check_consistency() {
  rechecked_ = spot_checks_.size();
  std::vector<std::string> inputs = spot_checks_;
  const auto decided = [](std::optional<Verdict> verdict) {
    return verdict == Verdict::accept || verdict == Verdict::reject;
  };
  std::erase_if(inputs, [&](const std::string& input) { return !decided(oracle_.known(input)); });
  const std::vector<Verdict> again = oracle_.ask_again(inputs);
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (!decided(again[at]) || again[at] == oracle_.known(inputs[at])) continue;
    constexpr std::size_t shown = 200;
    throw OracleError(fmt::format(
        "the oracle changes its answers: it both accepted and rejected {}. Its verdict must depend "
        "on the input alone, not on chance, the time or earlier runs",
        quote(inputs[at].substr(0, shown))));
  }
}

void Questioner::book_queries() {
  const std::uint64_t spent = oracle_.queries() - std::exchange(booked_, oracle_.queries());
  if (spent == 0) return;
  auto phase = std::ranges::find(phases_, progress_.phase, &PhaseCost::phase);
  if (phase == phases_.end()) phase = phases_.insert(phase, {progress_.phase, 0});
  phase->queries += spent;
}

void Questioner::enter_phase(std::string name) {
  oracle_.check_budget();
  book_queries();
  progress_.phase = std::move(name);
}

void Questioner::note_progress(std::size_t alternatives, std::optional<double> precision) {
  progress_.queries = oracle_.queries();
  progress_.seconds = oracle_.seconds();
  progress_.alternatives = alternatives;
  progress_.precision = precision;
  curve_.push_back(progress_);
}

void Questioner::fill(LearnStats& stats) {
  book_queries();
  stats.queries = oracle_.queries();
  stats.seconds = oracle_.seconds();
  stats.timeouts = oracle_.timeouts();
  stats.crashes = oracle_.crashes();
  stats.phases = phases_;
  stats.curve = curve_;
}

}  // namespace gramlearn::learning
