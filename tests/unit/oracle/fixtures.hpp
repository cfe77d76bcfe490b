#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "gramlearn/function_oracle.hpp"
#include "gramlearn/process_oracle.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {

using Texts = std::vector<std::string>;
using Verdicts = std::vector<Verdict>;
using Answers = std::vector<Answer>;

inline constexpr Verdict yes = Verdict::accept;
inline constexpr Verdict no = Verdict::reject;

inline const std::string quirky = GRAMLEARN_BINARY_DIR "/quirky";

inline Texts shell(const std::string& script) { return {"sh", "-c", script, "sh", "@@"}; }

// Every string of parentheses up to a length, shortest first.
inline Texts parentheses(std::size_t max_length) {
  Texts texts{""};
  for (std::size_t i = 0; texts[i].size() < max_length; ++i) {
    texts.push_back(texts[i] + '(');
    texts.push_back(texts[i] + ')');
  }
  return texts;
}

// What tests/programs/quirky.cpp must answer, worked out in another way.
inline Verdicts balanced(const Texts& texts) {
  Verdicts verdicts;
  for (std::string text : texts) {
    for (std::size_t at = 0; (at = text.find("()")) != std::string::npos;) {
      text.erase(at, 2);
    }
    verdicts.push_back(text.empty() ? yes : no);
  }
  return verdicts;
}

// Gives each test an empty folder.
class InFolder : public ::testing::Test {
 protected:
  InFolder() {
    std::string name = ::testing::TempDir() + "oracle-test-XXXXXX";
    folder_ = mkdtemp(name.data());
  }
  ~InFolder() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

// Accepts inputs of even length, and keeps a log.
struct EvenLength {
  Texts asked;
  FunctionOracle oracle{[this](std::span<const std::string> inputs) {
    Answers answers;
    for (const std::string& input : inputs) {
      asked.push_back(input);
      answers.push_back(input == "hang"         ? Answer{Verdict::timeout}
                        : input == "crash"      ? Answer{Verdict::crash, "boom"}
                        : input.size() % 2 == 0 ? Answer{yes}
                                                : Answer{no, "odd: " + input});
    }
    return answers;
  }};
};

}  // namespace gramlearn
