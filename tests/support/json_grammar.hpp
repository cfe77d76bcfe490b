#pragma once

#include "gramlearn/formats.hpp"

namespace gramlearn::testing {

inline Grammar json_grammar() { return load_grammar(GRAMLEARN_SOURCE_DIR "/tests/data/json.ebnf"); }

}  // namespace gramlearn::testing
