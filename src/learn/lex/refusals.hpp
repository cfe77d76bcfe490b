#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// Tells errors of syntax from the others, without knowing what any message means.
//
// Many programs parse all of an input before they check it. Their checks give way to an error of
// syntax, even to a later one. So does a complaint about an early end, but that also changes when
// a valid input follows. Each wording is tested like that on the first inputs that get it.
class Refusals {
 public:
  // `spoiler` is made of the language's tokens, and breaks its syntax.
  Refusals(Questioner& questioner, Text spoiler)
      : questioner_(questioner), spoiler_(std::move(spoiler)) {}

  // Offers a valid input, of which the shortest few are put after others.
  void add_sequel(const Text& input);
  // Takes the first answer about a refused input, which has the message.
  void note(const Text& input, const std::string& message);
  // Whether the input was parsed to its end, and refused by a check.
  [[nodiscard]] bool is_checked(const Text& input) const;
  [[nodiscard]] bool has_checks() const { return !checked_.empty(); }

 private:
  int weigh(const Text& input, const std::string& message);

  Questioner& questioner_;
  Text spoiler_;
  std::vector<Text> sequels_;
  absl::flat_hash_map<std::uint64_t, int> leads_;  // by wording: the evidence that it is a check's
  absl::flat_hash_set<std::uint64_t> checked_;     // inputs
};

}  // namespace gramlearn::learning
