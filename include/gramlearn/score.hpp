#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"
#include "gramlearn/oracle.hpp"

// How well a grammar describes the inputs that an oracle accepts; docs/commands.md gives the
// method. A timeout or a crash counts as "not accepted" and is reported. Failures are listed
// shortest first.
namespace gramlearn {

struct ScoreOptions {
  // Sentences to draw. Half as many near misses are sought.
  std::size_t samples = 1000;
  std::uint64_t seed = 0;
  // Polled while sampling and parsing; true ends the work with Stopped.
  std::function<bool()> interrupted;
};

// Sentences of a grammar, as bytes. Both lists are empty if the language is.
struct Sample {
  std::vector<std::string> random;   // distinct
  std::vector<std::string> steered;  // through each alternative in turn; may repeat
};
Sample draw_sample(const Grammar& grammar, const ScoreOptions& options = {});

// Inputs on which the oracle gave no verdict.
struct Unanswered {
  std::vector<std::string> timeouts;
  std::vector<std::string> crashes;
};

struct Precision {
  double value = 0;  // the mean of the two shares below, unless one half is empty
  double random = 0;
  double steered = 0;
  std::size_t samples = 0;  // distinct sentences, which is also the number of queries
  std::vector<std::string> invalid;
  Unanswered unanswered;
};
// Asks the oracle about the sample, in one batch.
Precision measure_precision(const Sample& sample, Oracle& oracle);

// A warning for the user if the oracle accepts most wrecks of the `valid` inputs, for then no
// precision means anything. Asks 8 questions of an ordinary parser, and at most 24.
std::optional<std::string> warn_if_permissive(std::span<const std::string> valid, Oracle& oracle);

struct Score {
  Precision precision;
  double recall = 0;  // share of the tests that the grammar parses
  double f1 = 0;
  // Share of the near misses that the grammar refuses; none if the oracle refused no edit.
  std::optional<double> rejection;
  std::size_t tests = 0;  // those that the oracle accepts
  std::size_t near_misses = 0;
  std::vector<std::string> unparsed_tests;
  std::vector<std::string> parsed_near_misses;
  Unanswered unanswered;                    // among the sample and the near misses
  std::vector<std::size_t> rejected_tests;  // indices; they count nowhere else
  std::vector<std::string> warnings;
};

class NoValidTest : public OracleError {
 public:
  using OracleError::OracleError;
};

// `tests` are inputs that the learner has not seen. Throws InputError if there are none, and
// NoValidTest if the oracle accepts none.
Score score(const Grammar& grammar, std::span<const std::string> tests, Oracle& oracle,
            const ScoreOptions& options = {});

}  // namespace gramlearn
