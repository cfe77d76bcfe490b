#pragma once

#include <string>

#include "gramlearn/grammar.hpp"

namespace gramlearn::report {

// The rule as an SVG element. A reference to rule N links to "#rN". Linear in the rule's size.
std::string railroad_svg(const Grammar& grammar, RuleId rule);

}  // namespace gramlearn::report
