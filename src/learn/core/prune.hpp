#pragma once

#include "learn/core/traffic.hpp"

namespace gramlearn::learning {

// Makes a hypothesis precise that has done growing. Faults are mended as samples show them, so the
// commonest come first, and what real inputs are likely to need is guarded.
class Pruner {
 public:
  // From here on the study generalises no more, and defers no copies.
  explicit Pruner(Study& study);

  // Mends the faults in sentences that are derived and refused, out of a sample of this size. A
  // fault that is beyond mending counts against the rare moves that it needs.
  void repair(std::vector<Sentence> refused, std::size_t sample_size);
  // Learns again the likely valid sentences that the repairs have lost. Returns how many.
  std::size_t restore();

 private:
  Study& study_;
  const Network grown_;
  const Traffic traffic_;
  std::vector<Move> dropped_;
};

}  // namespace gramlearn::learning
