#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/budget.hpp"
#include "gramlearn/learn.hpp"
#include "gramlearn/oracle.hpp"

// Where two programs for one language disagree; docs/diff.md gives the method.
namespace gramlearn {

struct DiffOptions {
  std::uint64_t seed = 0;
  // Spent on learning each program's grammar, at most.
  std::uint64_t learn_queries = 5000;
  // Drawn from the two grammars, and as many again by editing their sentences.
  std::size_t samples = 4000;
  Budget budget;  // max_queries holds for each program
  std::function<void(const Progress&)> on_progress;
};

// The smallest input found for one cause. A second run of each oracle has confirmed its verdicts.
struct Difference {
  std::string input;  // bytes
  Verdict left = Verdict::accept;
  Verdict right = Verdict::accept;
  // How many of the disagreements met were put down to this cause.
  std::size_t occurrences = 1;
};

struct Differences {
  std::vector<Difference> found;  // shortest first
  std::size_t compared = 0;       // inputs that both oracles judged in the search
  std::size_t disagreements = 0;  // among those
  // Disagreements not traced to a cause, because new causes had dried up or the budget ended.
  std::size_t unexamined = 0;
  // Disagreements that did not recur when asked again.
  std::size_t unstable = 0;
  std::uint64_t left_queries = 0;
  std::uint64_t right_queries = 0;
  double seconds = 0;
  StopReason stop = StopReason::finished;
};

// Finding nothing proves nothing. At the end of the budget this returns what it has confirmed.
// Throws what learn throws, with the name of the side.
Differences diff(std::span<const std::string> seeds, Oracle& left, Oracle& right,
                 const DiffOptions& options = {});

// Writes each input to a file such as "left-accept-right-reject-1f3a9c02b7d4e865.json", and gives
// the paths. The name depends only on the content, so no other file is ever replaced.
std::vector<std::filesystem::path> save_differences(std::span<const Difference> differences,
                                                    const std::filesystem::path& folder,
                                                    const std::string& suffix);

}  // namespace gramlearn
