#pragma once

#include <cstddef>
#include <string>

#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"

namespace gramlearn {

// Even a short string can have an exponentially large derivation, through empty rules.
inline void check_derivation_size(std::size_t nodes) {
  if (nodes >= limits::derivation_nodes) {
    throw InputError("a derivation has more than the limit of " +
                     std::to_string(limits::derivation_nodes) +
                     " nodes; use a shorter input or a simpler grammar");
  }
}

}  // namespace gramlearn
