#pragma once

#include <absl/strings/ascii.h>

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "gramlearn/budget.hpp"

namespace gramlearn {

inline constexpr std::size_t max_keyword_length = 24;

inline bool in_name(char letter) { return absl::ascii_isalnum(letter) || letter == '_'; }
// An identifier of 2 to max_keyword_length characters.
bool is_name(std::string_view text);
// 2 to 4 punctuation signs.
bool is_operator(std::string_view text);

// Calls `visit` with each longest stretch of `text` whose characters pass `test`.
template <typename Test, typename Visit>
void for_each_run(std::string_view text, Test test, Visit visit) {
  for (const char *start = text.data(), *last = start + text.size(); start < last;) {
    const char* end = start;
    while (end < last && test(*end)) {
      ++end;
    }
    if (end > start) {
      visit(std::string_view(start, end));
    }
    start = end < last ? end + 1 : last;
  }
}

// Names and operators in an order in which the words of one table are neighbours.
using Passage = std::vector<std::string_view>;

// What one file holds. Every view points into the file's content.
struct Sightings {
  Passage quoted;                        // 'then'
  Passage constants;                     // strings that are one word
  Passage referenced;                    // the same, in the order of the pointers to them
  Passage mentioned;                     // words of messages and of source code
  std::vector<std::string_view> packed;  // long runs of letters, in which words may overlap
};

// Polls an `interrupted` option once in many steps, as one step costs less than asking.
class StepPoller {
 public:
  explicit StepPoller(std::function<bool()> interrupted) : interrupted_(std::move(interrupted)) {}

  void step() {
    constexpr std::size_t steps_per_poll = 4096;
    if (steps_++ % steps_per_poll == 0) {
      stop_if(interrupted_);
    }
  }

 private:
  std::function<bool()> interrupted_;
  std::size_t steps_ = 0;
};

// Takes a program, a library, compiled code such as a .pyc or .class file, or text.
Sightings find_sightings(std::string_view content, StepPoller& poller);

}  // namespace gramlearn
