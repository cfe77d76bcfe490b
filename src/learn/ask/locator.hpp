#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "learn/ask/questioner.hpp"

namespace gramlearn::learning {

// The first that is not empty.
std::string_view first_line(std::string_view message);

// The start of an input, and what would close its brackets.
struct Prefix {
  Text text;
  Text closers;
  bool at_margin = false;  // it ends with the margin of a line, which padding would change
};

// Reads from the oracle's message whether it got to the end of a prefix. It knows no parser's
// format: calibration picks what to append, and which part of the message tells.
class Locator {
 public:
  struct Ending {
    Text padding;
    Text junk;  // nothing: the input just ends
  };
  struct Cue {
    enum class Kind : std::uint8_t { line, column, offset, word, first_line_word, caret };
    Kind kind = Kind::line;
    int number = 0;  // which of the message's numbers; negative from the end of its first line
    std::string word;
  };

  // Most of `viable` can go on to a valid input, and most of `dead` cannot. Returns nothing if no
  // cue tells them apart.
  static std::optional<Locator> calibrate(Questioner& questioner, std::span<const Prefix> viable,
                                          std::span<const Prefix> dead,
                                          std::span<const Ending> endings);

  struct Reply {
    bool viable;  // the oracle got to the end of the prefix
    std::string message;
  };
  std::vector<Reply> ask(Questioner& questioner, std::span<const Prefix> prefixes) const;
  // What was found, for the user.
  [[nodiscard]] std::string describe() const;

 private:
  Locator(Ending ending, Cue cue) : ending_(std::move(ending)), cue_(std::move(cue)) {}

  Ending ending_;
  Cue cue_;
};

}  // namespace gramlearn::learning
