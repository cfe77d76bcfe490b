#include "oracle/process/output_rules.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <utf8.h>

#include <algorithm>

#include "oracle/process/child.hpp"
#include "oracle/process/sanitizers.hpp"

namespace gramlearn {
namespace {

std::unique_ptr<RE2> compile_pattern(std::string_view option,
                                     const std::optional<std::string>& pattern) {
  if (!pattern) {
    return nullptr;
  }
  if (const RE2 as_given(*pattern, RE2::Quiet); !as_given.ok()) {
    throw InputError(fmt::format(
        "{} '{}': {}; write the pattern in RE2's syntax, with a backslash before a literal bracket",
        option, *pattern, as_given.error()));
  }
  return std::make_unique<RE2>("(?m)" + *pattern, RE2::Quiet);
}

}  // namespace

OutputRules::OutputRules(const ProcessOptions& options)
    : accept_if_(compile_pattern("--accept-if", options.accept_if)),
      reject_if_(compile_pattern("--reject-if", options.reject_if)),
      reports_are_crashes_(!sanitizers_may_recover()) {}

OutputRules::~OutputRules() = default;

void OutputRules::find_patterns(std::string_view text, Cuts cuts, Marks& marks) const {
  if (!accept_if_ && !reject_if_) {
    return;
  }
  // As in grep, no empty line follows the last newline.
  if (!cuts.end && text.ends_with('\n')) {
    text.remove_suffix(1);
  }
  // Parsers echo their input, and RE2's "." would stop at a byte that is not UTF-8. The padding
  // ends a character that is cut short.
  std::string valid(text);
  if (!utf8::is_valid(text.begin(), text.end())) {
    valid = utf8::replace_invalid(valid + ' ');
    valid.pop_back();
  }
  const std::size_t margin = std::min<std::size_t>(4, valid.size() / 2);
  const auto occurs = [&](const std::unique_ptr<RE2>& pattern) {
    return pattern &&
           pattern->Match(valid, cuts.start ? margin : 0, valid.size() - (cuts.end ? margin : 0),
                          RE2::UNANCHORED, nullptr, 0);
  };
  marks.accept_if = marks.accept_if || occurs(accept_if_);
  marks.reject_if = marks.reject_if || occurs(reject_if_);
}

void OutputRules::find_sanitizer_report(std::string_view errors, Marks& marks) const {
  marks.sanitizer_report |= reports_are_crashes_ && holds_sanitizer_report(errors);
}

Outcome OutputRules::judge(Verdict plain, Transcript printed) const {
  const Marks marks = printed.marks;
  Outcome outcome{plain, std::move(printed)};
  if (marks.sanitizer_report) {
    outcome.verdict = Verdict::crash;
  } else if (plain == Verdict::accept || plain == Verdict::reject) {
    const bool accepted = marks.accept_if || (plain == Verdict::accept && !accept_if_required_);
    outcome.verdict = accepted && !marks.reject_if ? Verdict::accept : Verdict::reject;
  }
  return outcome;
}

Outcome OutputRules::judge_exit(int wait_status, Transcript printed) const {
  Outcome outcome = judge(verdict_of_status(wait_status), std::move(printed));
  outcome.wait_status = wait_status;
  return outcome;
}

}  // namespace gramlearn
