#pragma once

#include <optional>
#include <string>

#include "gramlearn/grammar.hpp"
#include "gramlearn/learn.hpp"

namespace gramlearn {

struct ReportOptions {
  std::string title = "Grammar";
  // The run that learned the grammar. Adds its quality, learning curve and constraints.
  std::optional<LearnStats> stats;
};

// One HTML page that needs no other file and no network: a railroad diagram and examples for each
// rule, with links and a search box. Equal arguments give equal pages.
std::string report_html(const Grammar& grammar, const ReportOptions& options = {});

}  // namespace gramlearn
