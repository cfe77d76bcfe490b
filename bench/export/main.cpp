// Usage: bench_export GRAMMAR...
// Times each export of a grammar, and of ten copies of it under one start rule.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <span>

#include "gramlearn/export.hpp"
#include "gramlearn/formats.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {
namespace {

Grammar tenfold(const Grammar& grammar) {
  Grammar result{{{"all"}}};
  std::vector<Expr> starts;
  for (char32_t digit = '0'; digit <= '9'; ++digit) {
    const auto first = static_cast<RuleId>(result.rules.size());
    starts.push_back(sequence({literal({digit}), reference(first)}));
    for (Rule rule : grammar.rules) {
      rule.name += static_cast<char>(digit);
      for_each_expr(rule.body,
                    [&](Expr& expr) { expr.rule += expr.kind == Expr::Kind::rule ? first : 0; });
      result.rules.push_back(std::move(rule));
    }
  }
  result.rules[0].body = choice(std::move(starts));
  return result;
}

// The least CPU time of three runs. ASCII is the alphabet that every format takes.
double export_ms(const Grammar& grammar, ExportFormat format) {
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int round = 0; round < 3; ++round) {
    const std::clock_t started = std::clock();
    export_grammar(grammar, format, {.alphabet = ExportAlphabet::ascii});
    least = std::min(least, std::clock() - started);
  }
  return 1000.0 * static_cast<double>(least) / CLOCKS_PER_SEC;
}

void time_exports(const char* path) {
  const Grammar small = load_grammar(path);
  const Grammar large = tenfold(small);
  fmt::print("{}: {} and {} rules\n", path, small.rules.size(), large.rules.size());
  for (const ExportFormatInfo& info : export_formats()) {
    const double small_ms = export_ms(small, info.format);
    const double large_ms = export_ms(large, info.format);
    fmt::print("  {:<16}{:>8.1f} ms{:>8.1f} ms{:>7.1f}x\n", info.name, small_ms, large_ms,
               large_ms / small_ms);
  }
}

}  // namespace
}  // namespace gramlearn

int main(int argc, char** argv) {
  for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    gramlearn::time_exports(path);
  }
}
