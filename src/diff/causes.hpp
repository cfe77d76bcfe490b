#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diff/judges.hpp"
#include "gramlearn/diff.hpp"

namespace gramlearn {

// Sorts disagreements by cause, and keeps the smallest confirmed input of each.
class Causes {
 public:
  enum class Outcome { explained, known_after_shrinking, new_cause, unstable };

  explicit Causes(Judges& judges) : judges_(judges) {}

  Outcome examine(const std::string& input, VerdictPair verdicts);
  // Shortest first.
  [[nodiscard]] std::vector<Difference> differences() const;

 private:
  // What is wrong with a minimal input, in the eyes of the stricter program.
  struct Fault {
    VerdictPair verdicts;
    // The shape of the part to blame, with its neighbours; or of the whole input.
    std::string shape;
    // For an unusual character: which ordinary ones both programs accept in its place.
    std::string stand_ins;
    // Which piece of `shape` is to blame, if one is.
    std::optional<std::size_t> culprit;

    bool operator==(const Fault&) const = default;
  };
  struct Cause {
    Fault fault;
    Difference difference;
  };

  Fault locate(const std::string& input, VerdictPair verdicts);
  // Cuts out the known faults. None if the programs then agree to accept.
  std::optional<std::string> beyond_known_causes(std::string input, VerdictPair verdicts);

  Judges& judges_;
  std::vector<Cause> causes_;
};

}  // namespace gramlearn
