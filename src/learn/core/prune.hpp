#pragma once

#include "learn/core/traffic.hpp"

namespace gramlearn::learning {

// The tokens that no seed has and that most of their samples are refused with.
Sentence spoilers(const Study& study, std::span<const Sentence> valid,
                  std::span<const Sentence> refused);

// Makes a hypothesis precise that has done growing. Faults are mended as samples show them, so the
// commonest come first, and what real inputs are likely to need is guarded.
class Pruner {
 public:
  // From here on the study generalises no more, and defers no copies.
  explicit Pruner(Study& study);

  // Mends the faults in sentences that are derived and refused, out of a sample of this size. A
  // fault that is beyond mending counts against the rare moves that it needs.
  void repair(std::vector<Sentence> refused, std::size_t sample_size);
  // Drops the tokens that no seed has, and that have kept spoiling the samples that they stand in,
  // for whatever reason.
  void ban_tokens(std::span<const Sentence> valid, std::span<const Sentence> refused);
  // Learns again the likely valid sentences that the repairs have lost. Returns how many.
  std::size_t restore();

  // The network before any repair.
  [[nodiscard]] const Network& grown() const { return grown_; }

  // Whether the repairs have made the network as large as it may get.
  [[nodiscard]] bool is_spent() const { return 5 * study_.network.size() > 6 * study_.thrift.size; }

 private:
  // Returns whether it changed the network. A mend that loses likely valid sentences is undone.
  bool mend(const Sentence& sentence);

  Study& study_;
  const Network grown_;
  const Traffic traffic_;
  std::vector<Move> dropped_;
  Sentence suspects_;  // the tokens that spoiled the sample before
  std::vector<Sentence>
      guarded_;  // likely sentences, which are asked about only once they are lost
};

}  // namespace gramlearn::learning
