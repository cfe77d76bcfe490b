#pragma once

#include <optional>

#include "learn/propose/places.hpp"

namespace gramlearn::learning {

// Whether a prefix that was not read to its end may yet go on. A parser may blame the start of a
// construct for what its end lacks, and does so in words of its own.
bool is_doubtful(const Study& study, const Reception& reception);

struct Finished {
  std::optional<Sentence> sentence;
  bool objected = false;   // the parser had more than syntax against some ending
  bool cut_short = false;  // a larger allowance is worth trying
};

// A valid sentence that goes on from the place with a token that the parser seems to read there.
// It tries the endings that it knows, and searches for others within the allowance of queries.
Finished finish(Study& study, const Place& place, Token token, std::uint64_t allowance);

}  // namespace gramlearn::learning
