#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/caching_oracle.hpp"
#include "gramlearn/learn.hpp"

namespace gramlearn::learning {

using Text = std::u32string;
using TextView = std::u32string_view;

// The learner's only way to the oracle. It books each query to a phase, and reports progress.
// A timeout or a crash is "not accepted"; the
// inputs are kept for the statistics.
class Questioner {
 public:
  Questioner(Oracle& oracle, const LearnOptions& options);

  std::vector<bool> accepts(std::span<const Text> texts);
  bool accepts(const Text& text) { return accepts(std::span(&text, 1)).front(); }

  // With what the oracle printed, unless it is a black box or the text has been asked about before.
  std::vector<Answer> answers(std::span<const Text> texts);

  void enter_phase(std::string name);
  // Records a point of the learning curve.
  void note_progress(std::size_t alternatives, std::optional<double> precision);
  // Asks again about some earlier inputs. Throws OracleError if an answer has changed.
  void check_consistency();

  CachingOracle& oracle() { return oracle_; }
  [[nodiscard]] std::uint64_t queries() const { return oracle_.queries(); }
  void fill(LearnStats& stats);

 private:
  std::vector<std::string> prepare(std::span<const Text> texts);
  void report();
  void book_queries();

  CachingOracle oracle_;
  bool black_box_;
  std::function<void(const Progress&)> on_progress_;
  std::vector<std::string> spot_checks_;
  std::size_t rechecked_ = 0;
  std::uint64_t asked_ = 0;
  std::uint64_t booked_ = 0;
  Progress progress_;
  std::vector<PhaseCost> phases_;
  std::vector<Progress> curve_;
};

}  // namespace gramlearn::learning
