#pragma once

#include <functional>

#include "learn/core/study.hpp"

namespace gramlearn::learning {

// Finding what a refusal is about.

using Judge = std::function<bool(const Sentence&)>;

Sentence text_of(std::span<const Step> steps);

// The path, whose text does not fit, without the loops and with samples for the steps that the
// refusal does not need.
Path simplified(Path path, const Judge& fits);

// The moves that are left in the derivation of a refused sentence, once it is that plain at every
// level. Each has one token, or is a call.
std::vector<Move> choices_at_fault(Study& study, Sentence sentence, const Judge& valid);

}  // namespace gramlearn::learning
