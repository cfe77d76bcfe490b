#pragma once

#include "learn/core/prune.hpp"
#include "learn/present/surface.hpp"

namespace gramlearn::learning {

// Tries out the grammar as users will get it, with their generator, and mends what the oracle
// refuses. Requires free layout.

struct Trial {
  std::size_t size = 0;
  std::size_t failures = 0;
  std::vector<Sentence> valid;  // only if there were failures
  std::vector<Sentence> refused;
  std::vector<Scanned> faults;  // the refused, with their text
  std::unique_ptr<Scanner> scanner;

  [[nodiscard]] double precision() const {
    return size == 0 ? 1 : 1 - static_cast<double>(failures) / static_cast<double>(size);
  }
};

Trial try_out(const Emitted& written, Questioner& questioner, Lexicon& lexicon, Study& study);

// Passes each fault to the syntax or the surface, whichever has it.
void mend(const Trial& trial, Study& study, Pruner& pruner, Surface& surface);

}  // namespace gramlearn::learning
