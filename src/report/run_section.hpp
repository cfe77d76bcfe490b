#pragma once

#include <kainjow/mustache.hpp>

#include "gramlearn/learn.hpp"

namespace gramlearn::report {

// What the section "run" of assets/page.html shows.
kainjow::mustache::data run_section(const LearnStats& stats);

}  // namespace gramlearn::report
