#include "learn_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gramlearn/text.hpp"
#include "progress_line.hpp"

namespace gramlearn::cli {
namespace {

std::string stop_sentence(StopReason reason) {
  if (reason == StopReason::finished) {
    return "";
  }
  const char* cause = reason == StopReason::query_budget  ? "Stopped at the query budget"
                      : reason == StopReason::time_budget ? "Stopped at the time budget"
                                                          : "Interrupted";
  return fmt::format("{}, with the best grammar so far; --resume reuses the answers.\n", cause);
}

std::string quality_lines(const LearnStats& run) {
  std::string text =
      run.precision ? fmt::format("Precision: {} on {}.", percent(*run.precision),
                                  counted(run.precision_samples, "fresh sample", "fresh samples"))
                    : "Precision was not measured.";
  text += run.recall
              ? fmt::format(
                    "\nRecall: about {}, by how many of the last {} parsed before being learned.",
                    percent(*run.recall), counted(run.recall_seeds, "seed", "seeds"))
              : "\nRecall: unknown, so valid inputs may be missing. gramlearn score measures both.";
  if (!run.position_cue.empty()) {
    text += fmt::format("\nThe oracle's messages tell where it stops, by {}.", run.position_cue);
  }
  for (const std::string& warning : run.warnings) {
    text += fmt::format("\nWarning: {}.", warning);
  }
  return text;
}

}  // namespace

std::string skipped_inputs(const std::vector<std::string>& names, std::string_view kind,
                           std::span<const std::string> messages) {
  constexpr std::size_t max_named = 20;
  if (names.empty()) {
    return "";
  }
  std::string text = fmt::format("Skipped {} that the oracle does not accept:",
                                 counted(names.size(), kind, fmt::format("{}s", kind)));
  for (std::size_t n = 0; n < std::min(names.size(), max_named); ++n) {
    const std::string quoted = quote(names[n]);
    text += fmt::format("\n  {}", quoted.size() == names[n].size() + 2 ? names[n] : quoted);
    if (n < messages.size() && !messages[n].empty()) {
      text += ": " + quote_message(messages[n]);
    }
  }
  if (names.size() > max_named) {
    text += fmt::format("\n  and {} more, which {} lists", names.size() - max_named,
                        kind == "seed" ? "--stats" : "--json");
  }
  return text;
}

std::string summarize_run(const RunStats& stats, const std::string& output,
                          const std::string& findings) {
  const LearnStats& run = stats.learning;
  std::string text =
      skipped_inputs(stats.rejected_seed_names, "seed", stats.rejected_seed_messages);
  text += text.empty() ? "" : "\n";
  for (const Constraint& constraint : run.constraints) {
    text +=
        fmt::format("Beyond context-free: {}\n  accepted: {}\n  rejected: {}\n",
                    constraint.description, quote(constraint.accepted), quote(constraint.rejected));
  }
  if (!run.timeouts.empty() || !run.crashes.empty()) {
    text += fmt::format("The oracle had {} and {}; the inputs are in {}\n",
                        counted(run.timeouts.size(), "timeout", "timeouts"),
                        counted(run.crashes.size(), "crash", "crashes"), findings);
  }
  text += stop_sentence(run.stop);
  text += fmt::format("Wrote {}: {} from {} in {} ({}, driver {}).\n", output,
                      counted(stats.rules, "rule", "rules"),
                      counted(run.queries, "query", "queries"), duration_words(run.seconds),
                      counted(stats.executions, "oracle run", "oracle runs"), stats.driver);
  return text + quality_lines(run);
}

}  // namespace gramlearn::cli
