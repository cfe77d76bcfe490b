#include "oracle/process/outcome.hpp"

#include <fmt/core.h>

#include "oracle/process/child.hpp"

namespace gramlearn {

std::string describe(const Outcome& outcome, const ProcessOptions& options) {
  const auto& [message, marks] = outcome.printed;
  std::string end = "answered";
  if (outcome.wait_status) {
    end = describe_status(*outcome.wait_status);
  } else if (outcome.verdict == Verdict::timeout) {
    end = fmt::format("ran past the timeout of {} s", options.timeout_seconds);
  } else if (outcome.verdict == Verdict::crash) {
    end = "ended without an answer";
  } else if (!marks.reject_if) {
    end += fmt::format(" \"{}\"", name_of(outcome.verdict));
  }
  std::string_view rule;
  if (outcome.verdict == Verdict::reject && marks.reject_if) {
    rule = ", which --reject-if matches";
  } else if (outcome.verdict == Verdict::reject && options.accept_if) {
    rule = ", which --accept-if does not match";
  }
  return fmt::format("{} and printed {}{}", end,
                     message.empty() ? "nothing" : quote_message(message), rule);
}

}  // namespace gramlearn
