#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramlearn {

// Left alone, a sanitizer exits with 1 or carries on, and a bug would be learned as syntax. This
// makes each abort instead. A flag that the user's own *SAN_OPTIONS name is left to them.
void add_sanitizer_options(std::vector<std::string>& environment);

// Whether the user's options ask to carry on after a report.
bool sanitizers_may_recover();

// For the runs that the options do not reach, as behind a wrapper that hides the signal.
bool holds_sanitizer_report(std::string_view errors);

}  // namespace gramlearn
