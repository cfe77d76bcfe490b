#include "gramlearn/oracle.hpp"

#include <algorithm>

#include "gramlearn/text.hpp"

namespace gramlearn {

std::vector<Verdict> verdicts_of(std::span<const Answer> answers) {
  std::vector<Verdict> verdicts(answers.size());
  std::ranges::transform(answers, verdicts.begin(), &Answer::verdict);
  return verdicts;
}

std::vector<Answer> without_messages(std::span<const Verdict> verdicts) {
  std::vector<Answer> answers(verdicts.size());
  std::ranges::transform(verdicts, answers.begin(), [](Verdict one) { return Answer{one}; });
  return answers;
}

std::string quote_message(std::string_view message) {
  constexpr std::size_t max_shown = 300;
  message = message.substr(0, message.find_last_not_of(" \r\n") + 1);
  return quote(message.substr(0, max_shown)) + (message.size() > max_shown ? "..." : "");
}

}  // namespace gramlearn
