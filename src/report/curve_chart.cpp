#include "report/curve_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace gramlearn::report {
namespace {

constexpr double plot_left = 44;
constexpr double plot_right = 280;
constexpr double plot_top = 10;
constexpr double plot_bottom = 130;

struct ChartPoint {
  double queries;
  double value;
};

// Runs from zero to a round number at or above the largest value, in at most five whole steps.
class Axis {
 public:
  explicit Axis(double largest) {
    for (int i = 0; step_ * 5 < largest; ++i) step_ *= i % 3 == 1 ? 2.5 : 2;  // 1, 2, 5, 10, ...
    steps_ = std::max(1, static_cast<int>(std::ceil(largest / step_)));
  }

  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] double tick(int index) const { return index * step_; }
  [[nodiscard]] double share(double value) const { return value / tick(steps_); }

 private:
  double step_ = 1;
  int steps_ = 1;
};

std::string tick_label(double value) {
  if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
  if (value >= 1e3) return fmt::format("{:g}k", value / 1e3);
  return fmt::format("{:g}", value);
}

std::string line_chart(const std::vector<ChartPoint>& points, double last_query, double top_value,
                       std::string_view unit) {
  if (points.empty()) return {};
  const Axis across(last_query);
  const Axis upward(top_value);
  const auto x = [&](double at) { return std::lerp(plot_left, plot_right, across.share(at)); };
  const auto y = [&](double at) { return std::lerp(plot_bottom, plot_top, upward.share(at)); };

  std::string svg = R"(<svg class="chart" viewBox="0 0 300 166">)";
  auto out = std::back_inserter(svg);
  for (int i = 0; i <= upward.steps(); ++i) {
    const double at = y(upward.tick(i));
    fmt::format_to(out, R"(<path d="M{} {:.1f}H{}"/>)", plot_left, at, plot_right);
    fmt::format_to(out, R"(<text class="y" x="{}" y="{:.1f}">{}{}</text>)", plot_left - 6, at + 4,
                   tick_label(upward.tick(i)), unit);
  }
  for (int i = 0; i <= across.steps(); ++i) {
    fmt::format_to(out, R"(<text x="{:.1f}" y="{}">{}</text>)", x(across.tick(i)), plot_bottom + 16,
                   tick_label(across.tick(i)));
  }
  fmt::format_to(out, R"(<text x="{}" y="{}">queries</text><polyline points=")",
                 (plot_left + plot_right) / 2, plot_bottom + 31);
  for (const ChartPoint& point : points) {
    fmt::format_to(out, "{:.1f},{:.1f} ", x(point.queries), y(point.value));
  }
  fmt::format_to(out, R"("/><circle cx="{:.1f}" cy="{:.1f}" r="3"/></svg>)",
                 x(points.back().queries), y(points.back().value));
  return svg;
}

double most_queries(std::span<const Progress> curve) {
  std::uint64_t most = 0;
  for (const Progress& point : curve) most = std::max(most, point.queries);
  return static_cast<double>(most);
}

}  // namespace

std::string precision_chart(std::span<const Progress> curve) {
  std::vector<ChartPoint> points;
  for (const Progress& point : curve) {
    if (point.precision)
      points.push_back({static_cast<double>(point.queries), 100 * *point.precision});
  }
  return line_chart(points, most_queries(curve), 100, "%");
}

std::string size_chart(std::span<const Progress> curve) {
  std::vector<ChartPoint> points;
  double largest = 0;
  for (const Progress& point : curve) {
    points.push_back({static_cast<double>(point.queries), static_cast<double>(point.alternatives)});
    largest = std::max(largest, points.back().value);
  }
  return line_chart(points, most_queries(curve), largest, "");
}

}  // namespace gramlearn::report
