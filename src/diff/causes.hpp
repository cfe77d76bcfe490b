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
  enum class Outcome { known_cause, new_cause, unstable };

  explicit Causes(Judges& judges) : judges_(judges) {}

  Outcome examine(const std::string& input, VerdictPair verdicts);
  // Shortest first.
  [[nodiscard]] std::vector<Difference> differences() const;

 private:
  // What is wrong with a minimal input, in the eyes of the stricter program.
  struct Fault {
    VerdictPair verdicts;
    // The shape of the part to blame; if there is none, of the whole input.
    std::string shape;
    // Whether the shape includes a neighbour on either side.
    bool anchored = false;
    // Otherwise: which ordinary characters both programs accept in place of the part.
    std::string stand_ins;

    [[nodiscard]] std::size_t pieces() const { return anchored ? 1 : shape.size(); }
    bool operator==(const Fault&) const = default;
  };
  struct Cause {
    Fault fault;
    std::optional<std::size_t> culprit;  // the first piece of the part to blame
    Difference difference;
  };

  Cause locate(const std::string& input, VerdictPair verdicts);
  // The fault, if both programs accept `input` once this part is deleted or made ordinary.
  std::optional<Fault> blame(const std::string& input, VerdictPair verdicts, std::size_t first,
                             std::size_t count);
  // Whether the part of `input` from piece `suspect` on does as well as the cause's own culprit.
  bool can_replace_culprit(const Cause& cause, const std::string& input, std::size_t suspect);
  // `input` without the parts that look and act like the cause's culprit.
  std::string cured_of(const Cause& cause, const std::string& input);
  // Cuts out the known faults. None if the programs then agree to accept.
  std::optional<std::string> beyond_known_causes(std::string input, VerdictPair verdicts);

  Judges& judges_;
  std::vector<Cause> causes_;
};

}  // namespace gramlearn
