#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/budget.hpp"
#include "gramlearn/grammar.hpp"
#include "gramlearn/oracle.hpp"

namespace gramlearn {

// One point of a run.
struct Progress {
  std::string phase;
  std::uint64_t queries = 0;
  double seconds = 0;
  std::size_t alternatives = 0;  // the size of the hypothesis
  // Share of the latest samples of the hypothesis that the oracle accepted.
  std::optional<double> precision;
};

// A demand of the oracle that no context-free grammar expresses, such as matching names.
struct Constraint {
  std::string description;
  std::string accepted;  // bytes
  std::string rejected;  // bytes; the same syntax with other names
};

struct PhaseCost {
  std::string phase;
  std::uint64_t queries = 0;
};

struct LearnStats {
  std::uint64_t queries = 0;  // distinct inputs whose verdict the run needed
  double seconds = 0;
  StopReason stop = StopReason::finished;
  // Share of a sample of the final grammar, seeds aside, that the oracle accepts; none if it was
  // not drawn, or if the grammar has no other sentences.
  std::optional<double> precision;
  std::size_t precision_samples = 0;
  std::vector<std::size_t> rejected_seeds;  // indices into the seeds
  std::vector<std::string> timeouts;        // inputs, as bytes
  std::vector<std::string> crashes;         // inputs, as bytes
  std::vector<PhaseCost> phases;
  std::vector<Progress> curve;
  std::vector<Constraint> constraints;
  // An estimate: the share of the last `recall_seeds` seeds that the grammar parsed before they
  // were learned.
  std::optional<double> recall;
  std::size_t recall_seeds = 0;
  // What in the oracle's messages told where it stopped, such as "a line number"; else empty.
  std::string position_cue;
  // Reasons to distrust the result, each with its likely cause and a remedy.
  std::vector<std::string> warnings;
};

struct LearnOptions {
  std::uint64_t seed = 0;
  Budget budget;
  // An earlier or edited grammar to continue from.
  std::optional<Grammar> from;
  // Keywords that the seeds may lack, as bytes.
  std::vector<std::string> words;
  // Mere candidates for keywords and operators, likeliest first. learn_program adds those of the
  // program itself.
  std::vector<std::string> vocabulary;
  // Use the verdicts alone: no messages, and no words from the program.
  bool black_box = false;
  std::function<void(const Progress&)> on_progress;
};

struct Learned {
  Grammar grammar;
  LearnStats stats;
};

// Learns a grammar of the inputs that `oracle` accepts. The grammar parses every accepted seed,
// also when the budget ends the run, as far as limits::grammar_bytes allows. Throws InputError for
// unusable seeds, and OracleError for an oracle that rejects every seed, accepts every probe or
// changes its answers.
Learned learn(std::span<const std::string> seeds, Oracle& oracle, const LearnOptions& options = {});

}  // namespace gramlearn
