#include "learn/propose/fields.hpp"

#include "learn/core/absorb.hpp"
#include "learn/core/check.hpp"

namespace gramlearn::learning {

void rotate_fields(Study& study) {
  constexpr std::size_t long_seed = 200;
  int patience = 12;
  for (const Sentence& seed : study.evidence.seeds) {
    for (std::size_t at = 0; at < seed.size() && seed.size() < long_seed; ++at) {
      const Token separator = seed[at];
      if (study.network.alphabet()[separator].group != 0 || std::ranges::count(seed, separator) < 2)
        continue;
      const Sentence rotated = join(seed.substr(at + 1), separator, seed.substr(0, at));
      if (study.explains(rotated)) continue;
      if (study.valid(rotated) && learn_sentence(study, rotated)) {
        check_new_parts(study);
      } else if (--patience == 0) {
        return;
      }
    }
  }
}

}  // namespace gramlearn::learning
