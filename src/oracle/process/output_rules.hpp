#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "gramlearn/process_oracle.hpp"
#include "oracle/process/outcome.hpp"

namespace re2 {
class RE2;
}

namespace gramlearn {

// How the output of a run bears on its verdict. Any job may use the const members.
class OutputRules {
 public:
  // Throws InputError for a bad pattern.
  explicit OutputRules(const ProcessOptions& options);
  ~OutputRules();

  // Which ends of a piece of output are cuts, where no anchor may match.
  struct Cuts {
    bool start = false;
    bool end = false;
  };
  void find_patterns(std::string_view text, Cuts cuts, Marks& marks) const;
  void find_sanitizer_report(std::string_view errors, Marks& marks) const;

  // `plain` is the verdict of the exit status or of the worker.
  [[nodiscard]] Outcome judge(Verdict plain, Transcript printed) const;
  [[nodiscard]] Outcome judge_exit(int wait_status, Transcript printed) const;

  // From now on, whatever --accept-if does not match is rejected.
  void require_accept_if() { accept_if_required_ = true; }

 private:
  std::unique_ptr<re2::RE2> accept_if_;
  std::unique_ptr<re2::RE2> reject_if_;
  bool accept_if_required_ = false;
  bool reports_are_crashes_;
};

}  // namespace gramlearn
