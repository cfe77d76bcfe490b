#pragma once

#include <span>

#include "gramlearn/grammar.hpp"
#include "learn/output/model.hpp"

namespace gramlearn::learning {

// The model as a grammar over characters, with one anonymous rule per state.
Grammar emit_grammar(const Model& model);

}  // namespace gramlearn::learning
