#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "compare/lengths.hpp"
#include "generate/random.hpp"
#include "gramlearn/alphabet.hpp"
#include "gramlearn/bnf.hpp"
#include "gramlearn/generate.hpp"

namespace gramlearn {

// Comparisons number the letters from this code on. Classes then become few ranges, and as every
// letter takes four bytes, the generator's bounds on bytes are bounds on length.
inline constexpr char32_t first_dense_code = 0x10000;

// Random sentences are mostly far shorter than their bound. This redraws parts of one, keeping
// those that come out longer, until it has `max_bytes` or stops growing.
void grow_sentence(std::string& bytes, Derivation& derivation, std::size_t max_bytes,
                   Generator& generator, Random& random);

// Draws sentences from a trimmed grammar over dense codes, which must outlive it.
class Sampler {
 public:
  // Longer sentences are not drawn.
  static constexpr std::uint64_t max_length = 10'000;

  Sampler(const Bnf& bnf, std::uint64_t seed);

  [[nodiscard]] std::uint64_t length_through(ProductionId production) const {
    return lengths_.through(bnf_.productions[production]);
  }
  // A shortest sentence that uses the production. Requires that it is within max_length.
  Word shortest_through(ProductionId production);
  // The same, once for each letter of each class in the production.
  std::vector<Word> with_each_letter(ProductionId production);
  // A sentence at most `extra` letters longer than the shortest through a random production. Every
  // other one, on average, is grown towards that bound.
  std::optional<Word> draw(std::size_t extra);
  Word draw_through(ProductionId production, std::size_t extra, bool grown);

 private:
  Word through(ProductionId production, Derivation* derivation);

  const Bnf& bnf_;
  Lengths lengths_;
  Generator generator_;
  Random random_;
};

}  // namespace gramlearn
