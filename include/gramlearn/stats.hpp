#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/exact.hpp"
#include "gramlearn/learn.hpp"

// The JSON of `learn --stats`; docs/learn-command.md lists its members.
namespace gramlearn {

// What the learner counts, and what only its caller knows.
struct RunStats {
  LearnStats learning;
  std::uint64_t executions = 0;  // actual oracle runs
  std::size_t rules = 0;
  std::string driver;
  std::vector<std::string> rejected_seed_names;     // in the order of learning.rejected_seeds
  std::vector<std::string> rejected_seed_messages;  // likewise; what the oracle said, as bytes
  std::vector<std::string> fingerprints;            // of the grammar; release 0.1.0 wrote none
};

// Digests of the grammar's two native forms. Comments and layout do not matter.
std::vector<std::string> fingerprints_of(const Grammar& grammar);
// Throws InputError, naming `source`, if the statistics are of another grammar. Without
// fingerprints it goes by the number of rules, and returns false as that proves little.
bool check_stats_belong(const RunStats& stats, const Grammar& grammar,
                        std::string_view source = "statistics");

// Inputs beyond what load_stats would take are left out, and counted.
std::string write_stats(const RunStats& stats);
// Adds the counts of equivalence queries and counterexamples to the members that both runs have.
std::string write_stats(const ExactlyLearned& learned, std::uint64_t executions);

// Reads either kind. Only "queries" is required. Throws InputError.
RunStats read_stats(std::string_view text, std::string_view source = "statistics");
RunStats load_stats(const std::filesystem::path& path);

// "finished", "query_budget", "time_budget" or "interrupted".
std::string_view name_of(StopReason reason);

}  // namespace gramlearn
