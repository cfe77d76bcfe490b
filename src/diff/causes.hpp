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
    // The shape of the piece to blame, with its neighbours unless it is unusual. If no piece is to
    // blame, that of the whole input.
    std::string shape;
    // For an unusual piece: which ordinary characters both programs accept in its place.
    std::string stand_ins;

    bool operator==(const Fault&) const = default;
  };
  struct Cause {
    Fault fault;
    std::optional<std::size_t> culprit;  // among the pieces of the input
    Difference difference;
  };

  Cause locate(const std::string& input, VerdictPair verdicts);
  // Whether the piece `suspect` of `input` does as well as the culprit in the cause's own input.
  bool can_replace_culprit(const Cause& cause, const std::string& input, std::size_t suspect);
  // `input` without the pieces that look and act like the cause's culprit.
  std::string cured_of(const Cause& cause, const std::string& input);
  // Cuts out the known faults. None if the programs then agree to accept.
  std::optional<std::string> beyond_known_causes(std::string input, VerdictPair verdicts);

  Judges& judges_;
  std::vector<Cause> causes_;
};

}  // namespace gramlearn
