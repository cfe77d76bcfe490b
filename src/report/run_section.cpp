#include "report/run_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/curve_chart.hpp"
#include "report/html_text.hpp"

namespace gramlearn::report {
namespace {

namespace mustache = kainjow::mustache;

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.1f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

const char* stop_text(StopReason stop) {
  switch (stop) {
    case StopReason::query_budget:
      return "stopped at its query budget";
    case StopReason::time_budget:
      return "stopped at its time budget";
    case StopReason::interrupted:
      return "interrupted";
    default:
      return "ran to its end";
  }
}

mustache::data tile(const char* label, const std::string& figure, const std::string& note) {
  return mustache::object{{"label", label}, {"figure", figure}, {"note", note}};
}

mustache::list tiles(const LearnStats& stats) {
  mustache::list list;
  if (stats.precision) {
    // Rounded down, so that 100% means that no sample failed.
    const double percent = std::floor(*stats.precision * 1000 + 1e-6) / 10;
    list.push_back(tile("Precision", fmt::format("{:.1f}%", percent),
                        fmt::format("on {}", count_of(stats.precision_samples, "fresh sample"))));
  } else {
    list.push_back(tile("Precision", "–", "not measured"));
  }
  list.push_back(tile("Queries", with_commas(stats.queries), "distinct inputs asked about"));
  list.push_back(tile("Time", duration_text(stats.seconds), stop_text(stats.stop)));
  if (!stats.rejected_seeds.empty()) {
    list.push_back(tile("Seeds skipped", with_commas(stats.rejected_seeds.size()),
                        "the program did not accept them"));
  }
  return list;
}

mustache::list warnings(const LearnStats& stats) {
  mustache::list list;
  for (const std::string& warning : stats.warnings) list.emplace_back(visible(warning));
  return list;
}

mustache::list charts(const LearnStats& stats) {
  mustache::list list;
  const auto add = [&](const char* caption, const std::string& svg) {
    if (!svg.empty()) list.emplace_back(mustache::object{{"caption", caption}, {"svg", svg}});
  };
  add("Precision while learning", precision_chart(stats.curve));
  add("Alternatives while learning", size_chart(stats.curve));
  return list;
}

// The dearest first, with the cheap ones summed, so that the table is as tall as the charts.
std::vector<PhaseCost> dearest_phases(std::vector<PhaseCost> costs) {
  constexpr std::size_t most_rows = 7;
  std::ranges::stable_sort(costs, std::greater{}, &PhaseCost::queries);
  if (costs.size() <= most_rows) return costs;
  PhaseCost rest{.phase = count_of(costs.size() - most_rows + 1, "other")};
  for (; costs.size() >= most_rows; costs.pop_back()) rest.queries += costs.back().queries;
  costs.push_back(rest);
  return costs;
}

mustache::list phases(const LearnStats& stats) {
  const std::vector<PhaseCost> costs = dearest_phases(stats.phases);
  std::uint64_t most = 1;
  for (const PhaseCost& cost : costs) most = std::max(most, cost.queries);
  mustache::list list;
  for (const PhaseCost& cost : costs) {
    const double percent = 100 * static_cast<double>(cost.queries) / static_cast<double>(most);
    list.emplace_back(mustache::object{{"phase", visible(cost.phase)},
                                       {"percent", fmt::format("{:.0f}", percent)},
                                       {"queries", with_commas(cost.queries)}});
  }
  return list;
}

mustache::list constraints(const LearnStats& stats) {
  mustache::list list;
  for (const Constraint& constraint : stats.constraints) {
    list.emplace_back(mustache::object{{"description", visible(constraint.description)},
                                       {"accepted", input_html(constraint.accepted)},
                                       {"rejected", input_html(constraint.rejected)}});
  }
  return list;
}

mustache::list incidents(const LearnStats& stats) {
  constexpr std::size_t most_listed = 20;
  mustache::list list;
  const auto add = [&](const char* outcome, std::vector<std::string> inputs) {
    if (inputs.empty()) return;
    std::string summary =
        fmt::format("The program {} on {}", outcome, count_of(inputs.size(), "input"));
    if (inputs.size() > most_listed) summary += fmt::format(" (the {} shortest)", most_listed);
    std::ranges::stable_sort(inputs, {}, &std::string::size);
    inputs.resize(std::min(inputs.size(), most_listed));
    mustache::list shown;
    for (const std::string& input : inputs) shown.emplace_back(input_html(input));
    list.emplace_back(mustache::object{{"summary", summary}, {"inputs", shown}});
  };
  add("crashed", stats.crashes);
  add("timed out", stats.timeouts);
  return list;
}

}  // namespace

mustache::data run_section(const LearnStats& stats) {
  return mustache::object{{"tiles", tiles(stats)},
                          {"warnings", warnings(stats)},
                          {"charts", charts(stats)},
                          {"has_phases", !stats.phases.empty()},
                          {"phases", phases(stats)},
                          {"has_constraints", !stats.constraints.empty()},
                          {"constraints", constraints(stats)},
                          {"incidents", incidents(stats)}};
}

}  // namespace gramlearn::report
