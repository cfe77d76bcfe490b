#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gramlearn/teacher.hpp"

namespace gramlearn::exact {

// What a person has answered.
struct Transcript {
  struct Answer {
    Question question;
    bool member = false;
    bool counterexample = false;  // the person came up with the word
  };

  std::vector<Answer> answers;
  std::vector<std::string> accepted;  // hypotheses as they were shown
};

// JSON with one answer a line, so that a slip can be mended in an editor. Both throw InputError.
Transcript load_transcript(const std::filesystem::path& path, const Vocabulary& vocabulary);
void save_transcript(const Transcript& transcript, const std::filesystem::path& path,
                     const Vocabulary& vocabulary);

}  // namespace gramlearn::exact
