#pragma once

#include <span>
#include <string>

#include "gramlearn/learn.hpp"

namespace gramlearn::report {

// Learning curves over the queries asked, as SVG elements; empty if there is nothing to plot.
std::string precision_chart(std::span<const Progress> curve);
std::string size_chart(std::span<const Progress> curve);

}  // namespace gramlearn::report
