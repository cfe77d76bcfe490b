#include "oracle/process/presence.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <sys/wait.h>

#include <algorithm>

namespace gramlearn {
namespace {

// A wrapper may need the missing program for some inputs only.
bool says_that_nothing_ran(const std::string& message) {
  static const RE2 complaint(
      "(?m): (not found|command not found|No such file or directory|Permission denied|"
      "Text file busy|Exec format error)$",
      RE2::Latin1);
  return RE2::PartialMatch(message, complaint);
}

}  // namespace

bool may_be_missing(const Outcome& outcome) {
  constexpr int cannot_execute = 126;
  constexpr int not_found = 127;
  const int status = outcome.wait_status.value_or(0);
  return WIFEXITED(status) &&
         (WEXITSTATUS(status) == cannot_execute || WEXITSTATUS(status) == not_found);
}

void PresenceCheck::expect_valid(std::span<const std::string> inputs) {
  constexpr std::size_t enough = 3;
  inputs = inputs.first(std::min(inputs.size(), enough));
  controls_.insert(controls_.begin(), inputs.begin(), inputs.end());
}

void PresenceCheck::check(std::span<const std::string> inputs, std::span<const Outcome> outcomes,
                          const Run& run) {
  for (std::size_t i = 0; i < inputs.size() && !control_was_accepted_; ++i) {
    if (outcomes[i].verdict == Verdict::accept && !may_be_missing(outcomes[i])) {
      controls_ = {inputs[i]};
      control_was_accepted_ = true;
    }
  }
  const auto at_work = [&] {
    return std::ranges::any_of(
        controls_, [&](const std::string& control) { return !may_be_missing(run(control)); });
  };
  const Outcome* first = nullptr;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    if (!may_be_missing(outcome)) {
      continue;
    }
    if (says_that_nothing_ran(outcome.printed.message) || (first == nullptr && !at_work()) ||
        run(inputs[i]).wait_status != outcome.wait_status) {
      fail(outcome);
    }
    first = first != nullptr ? first : &outcome;
  }
  if (first != nullptr && !at_work()) {
    fail(*first);
  }
}

void PresenceCheck::fail(const Outcome& outcome) const {
  throw OracleError(fmt::format(
      "{}: a program that the oracle needs is missing or cannot be run: it {}. That is no verdict "
      "and was not stored; restore the program and run again (learn goes on with --resume)",
      command_.words()[0],
      describe({Verdict::crash, outcome.printed, outcome.wait_status}, options_)));
}

}  // namespace gramlearn
