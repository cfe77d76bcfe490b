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
  [[nodiscard]] bool is_spent() const { return 5 * study_.network.size() > 6 * study_.max_size; }

 private:
  struct Charge {
    double faults = 0;
    int failed_mends = 0;
  };

  Charge& charge_of(const Move& move);
  // The share of the samples that the move has helped to spoil,
  double harm_of(const Move& move);
  // and that over the share of real inputs that are likely to need it.
  double excess_of(const Move& move);
  void treat(const Sentence& sentence, const std::vector<Move>& suspects);
  // Returns whether it changed the network. A mend that loses likely valid sentences, or that adds
  // more than the harm is worth, is undone.
  bool mend(const Sentence& sentence, double harm);

  Study& study_;
  const Network grown_;
  const Traffic traffic_;
  std::map<std::uint64_t, Charge> charges_;
  double sampled_ = 0;
  std::vector<Move> dropped_;
  Sentence suspects_;  // the tokens that spoiled the sample before
  std::vector<Sentence>
      guarded_;  // likely sentences, which are asked about only once they are lost
};

}  // namespace gramlearn::learning
