#include "oracle/process/sanitizers.hpp"

#include <re2/re2.h>

#include <array>
#include <cstdlib>

#include "oracle/process/workspace.hpp"

namespace gramlearn {
namespace {

constexpr std::array sanitizer_variables{"ASAN_OPTIONS", "HWASAN_OPTIONS", "LSAN_OPTIONS",
                                         "MSAN_OPTIONS", "TSAN_OPTIONS",   "UBSAN_OPTIONS"};

std::string variable_or_empty(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// One runtime reads several of the variables, so ours in one could undo the user's in another.
std::string all_sanitizer_options() {
  std::string all;
  for (const char* variable : sanitizer_variables) {
    all += variable_or_empty(variable) + ':';
  }
  return all;
}

}  // namespace

void add_sanitizer_options(std::vector<std::string>& environment) {
  const std::string given = all_sanitizer_options();
  for (const char* variable : sanitizer_variables) {
    std::string options;
    const auto add = [&](const std::string& flag, const char* value) {
      if (given.find(flag) == std::string::npos) {
        options += flag + value + ':';
      }
    };
    add("abort_on_error=", "1");
    add("print_summary=", "1");
    // Looking up symbols can take longer than the timeout.
    add("symbolize=", "0");
    const std::string_view name = variable;
    if (name == "UBSAN_OPTIONS" || name == "TSAN_OPTIONS") {
      options += "halt_on_error=1:";
    }
    // Many parsers free nothing before they exit, and every input would be a crash.
    if (name.ends_with("ASAN_OPTIONS")) {
      add("detect_leaks=", "0");
    }
    set_variable(environment, variable, options + variable_or_empty(variable));
  }
}

bool sanitizers_may_recover() {
  return RE2::PartialMatch(all_sanitizer_options(), "halt_on_error=(0|no|false)");
}

bool holds_sanitizer_report(std::string_view errors) {
  static const RE2 summary(R"((?m)^SUMMARY: \w+Sanitizer: )", RE2::Latin1);
  return errors.find("Sanitizer: ") != std::string_view::npos &&
         RE2::PartialMatch({errors.data(), errors.size()}, summary);
}

}  // namespace gramlearn
