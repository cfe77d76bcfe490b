#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/caching_oracle.hpp"
#include "gramlearn/learn.hpp"
#include "learn/asking/fibers.hpp"

namespace gramlearn::learning {

using Text = std::u32string;
using TextView = std::u32string_view;

// The learner's only way to the oracle. It books each query to a phase, reports progress, and joins
// the questions of concurrent inquiries into one batch. A timeout or a crash is "not accepted"; the
// inputs are kept for the statistics.
class Questioner {
 public:
  Questioner(Oracle& oracle, const LearnOptions& options);

  std::vector<bool> accepts(std::span<const Text> texts);
  bool accepts(const Text& text) { return accepts(std::span(&text, 1)).front(); }

  // Runs inquiry(0) to inquiry(count - 1) so that their questions are asked together. They take
  // turns in a fixed order and switch only inside accepts(), so the result is deterministic.
  void concurrently(std::size_t count, const std::function<void(std::size_t)>& inquiry,
                    std::size_t width = 64);

  // Each inquiry holds copies of a seed, so with large seeds fewer run at once.
  void expect_inputs_of(std::size_t characters);

  void enter_phase(std::string name);
  // Records a point of the learning curve.
  void note_progress(std::size_t alternatives, std::optional<double> precision);
  // Asks again about some earlier inputs. Throws OracleError if an answer has changed.
  void check_consistency();

  CachingOracle& oracle() { return oracle_; }
  [[nodiscard]] std::uint64_t queries() const { return oracle_.queries(); }
  void fill(LearnStats& stats);

 private:
  void ask(std::span<const std::string> inputs);
  void book_queries();

  CachingOracle oracle_;
  std::function<void(const Progress&)> on_progress_;
  Fibers fibers_;
  std::vector<std::string> waiting_;
  std::vector<std::string> spot_checks_;
  std::size_t max_width_ = std::numeric_limits<std::size_t>::max();
  std::uint64_t asked_ = 0;
  std::uint64_t booked_ = 0;
  Progress progress_;
  std::vector<PhaseCost> phases_;
  std::vector<Progress> curve_;
};

}  // namespace gramlearn::learning
