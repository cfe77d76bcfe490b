#include "oracle_arguments.hpp"

#include <algorithm>
#include <limits>

namespace gramlearn::cli {

void OracleArguments::declare(std::vector<Option>& options) {
  options.push_back({"-j,--jobs", "N", &jobs,
                     "Parallel oracle runs; never changes the result (default: the cores)"});
  options.push_back({"--timeout", "SECONDS", &timeout, "Limit for one oracle run"});
  options.push_back({"--driver",
                     "NAME",
                     &driver,
                     "How the oracle runs",
                     false,
                     {"auto", "spawn", "fork", "lines", "harness"}});
  options.push_back({"--reject-if", "REGEX", &reject_if,
                     "Reject if the oracle's output matches, whatever its exit status"});
  options.push_back({"--accept-if", "REGEX", &accept_if,
                     "Accept if the oracle's output matches, unless --reject-if does too"});
  options.push_back({"--input-name", "NAME", &input_name, "The file name that @@ ends in"});
}

ProcessOptions OracleArguments::process_options() const {
  if (jobs == 0) {
    throw InputError("--jobs must be at least 1");
  }
  constexpr std::uint64_t largest = std::numeric_limits<unsigned>::max();
  return {.driver = driver_named(driver),
          .jobs = static_cast<unsigned>(std::min(jobs.value_or(0), largest)),
          .timeout_seconds = timeout,
          .interrupted = defer_interrupts(),
          .on_notice = note,
          .input_name = input_name,
          .accept_if = accept_if,
          .reject_if = reject_if};
}

}  // namespace gramlearn::cli
