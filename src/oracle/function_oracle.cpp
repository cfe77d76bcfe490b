#include "gramlearn/function_oracle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gramlearn {

FunctionOracle::FunctionOracle(Predicate accepts)
    : answer_([accepts = std::move(accepts)](std::span<const std::string> inputs) {
        std::vector<Answer> answers;
        answers.reserve(inputs.size());
        for (const std::string& input : inputs) {
          answers.push_back({accepts(input) ? Verdict::accept : Verdict::reject});
        }
        return answers;
      }) {}

FunctionOracle::FunctionOracle(Batch answer)
    : answer_([answer = std::move(answer)](std::span<const std::string> inputs) {
        return without_messages(answer(inputs));
      }) {}

FunctionOracle::FunctionOracle(BatchWithMessages answer) : answer_(std::move(answer)) {}

std::vector<Verdict> FunctionOracle::ask(std::span<const std::string> inputs) {
  return verdicts_of(ask_with_messages(inputs));
}

std::vector<Answer> FunctionOracle::ask_with_messages(std::span<const std::string> inputs) {
  std::vector<Answer> answers = answer_(inputs);
  if (answers.size() != inputs.size()) {
    throw OracleError(fmt::format(
        "the batch oracle gave {} verdicts for {} inputs; return one for each, in order",
        answers.size(), inputs.size()));
  }
  for (Answer& answer : answers) {
    answer.message.resize(std::min(answer.message.size(), Answer::max_message_bytes));
  }
  return answers;
}

}  // namespace gramlearn
