#include "gramlearn/compare.hpp"

#include <fmt/core.h>

#include <array>

#include "compare/difference.hpp"

namespace gramlearn {

Comparison compare(const Grammar& first, const Grammar& second, const CompareOptions& options) {
  check_compare_options(options);
  const Alphabet alphabet = Alphabet::of_grammars(std::array{&first, &second}, options.unit);
  Comparison result = find_difference(alphabet.to_letters(first), alphabet.to_letters(second), 0,
                                      alphabet, options, WitnessWanted::shortest);
  if (result.witness) {
    result.witness->text = alphabet.spell(result.witness->text);
  }
  return result;
}

std::string describe_checks(const Comparison& comparison) {
  const char* unit = comparison.unit == LetterUnit::tokens ? "tokens" : "characters";
  std::string text = comparison.agree_below == 0 ? "no length exhaustively"
                                                 : fmt::format("every string of up to {} {}",
                                                               comparison.agree_below - 1, unit);
  if (comparison.out_of_work) {
    text += " (then the work limit was reached)";
  }
  if (comparison.alternative_samples + comparison.random_samples == 0) {
    text += ", and no longer string";
  } else {
    text += fmt::format(
        ", and {} longer ones of up to {} {}: {} drawn at random, {} chosen to use the "
        "alternatives",
        comparison.alternative_samples + comparison.random_samples, comparison.longest_sample, unit,
        comparison.random_samples, comparison.alternative_samples);
  }
  if (comparison.out_of_time) {
    text += " (the time limit cut the checks short)";
  }
  return text;
}

}  // namespace gramlearn
