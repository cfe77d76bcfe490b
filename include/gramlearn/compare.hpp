#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "gramlearn/alphabet.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

struct CompareOptions {
  LetterUnit unit = LetterUnit::characters;
  // The exhaustive search stops at this length, or earlier when it has done `max_work` steps.
  std::size_t max_length = 16;
  std::uint64_t max_work = 20'000'000;
  // Short random strings drawn through each alternative of each grammar.
  std::size_t samples_per_alternative = 30;
  // Further random strings drawn from each grammar, and how much longer than needed they may be.
  std::size_t samples = 1000;
  std::size_t sample_length = 100;
  std::uint64_t seed = 0;
  // Ends the sampling, which takes cubic time on ambiguous grammars. Zero means no limit.
  double max_sample_seconds = 10;
  // Polled on the calling thread; true makes the comparison throw Stopped.
  std::function<bool()> interrupted;
  // Ends the whole comparison, with what it has checked by then.
  std::optional<double> max_seconds;
};

// A string that exactly one of two grammars derives.
struct Witness {
  std::u32string text;     // tokens are separated by one space
  std::size_t length = 0;  // in characters or tokens
  bool in_first = false;
  bool shortest = false;  // every shorter string was checked
};

// Equivalence is undecidable, so a comparison without a witness is only as strong as these numbers.
struct Comparison {
  std::optional<Witness> witness;
  LetterUnit unit = LetterUnit::characters;
  // The grammars agree on every string of fewer letters than this.
  std::size_t agree_below = 0;
  bool out_of_work = false;  // max_work, not max_length, ended the exhaustive search
  // Distinct strings of one grammar, too long for that search, which the other was seen to derive.
  std::size_t alternative_samples = 0;  // shortest strings through each alternative and letter
  std::size_t random_samples = 0;
  std::size_t longest_sample = 0;
  bool out_of_time = false;  // a time limit cut the checks short
};

// Looks for a difference: exhaustively up to a length, then by sampling far beyond it.
// Throws InputError for options out of range.
Comparison compare(const Grammar& first, const Grammar& second, const CompareOptions& options = {});

// What was checked without finding a difference, as a phrase: "every string of up to ...".
std::string describe_checks(const Comparison& comparison);

}  // namespace gramlearn
