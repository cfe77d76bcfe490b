#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "gramlearn/process_oracle.hpp"

namespace gramlearn {

// What to tell the user of an oracle that took `seconds` for `runs`. None if it is fast enough.
std::optional<std::string> slow_oracle_note(std::uint64_t runs, double seconds,
                                            std::optional<std::uint64_t> max_queries,
                                            Driver driver);

// Times the first batches of an oracle, and gives that note at most once.
class PaceWatch {
 public:
  PaceWatch(const ProcessOptions& options, std::optional<std::uint64_t> max_queries)
      : options_(options), max_queries_(max_queries) {}

  void start_batch() { last_ = std::chrono::steady_clock::now(); }
  // Call during a batch and at its end.
  void update(std::uint64_t runs);

 private:
  const ProcessOptions& options_;
  std::optional<std::uint64_t> max_queries_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  double seconds_ = 0;
  bool judged_ = false;
};

}  // namespace gramlearn
