#include "gramlearn/function_oracle.hpp"

#include <fmt/core.h>

#include <utility>

namespace gramlearn {

FunctionOracle::FunctionOracle(Predicate accepts)
    : answer_([accepts = std::move(accepts)](std::span<const std::string> inputs) {
        std::vector<Verdict> verdicts;
        verdicts.reserve(inputs.size());
        for (const std::string& input : inputs) {
          verdicts.push_back(accepts(input) ? Verdict::accept : Verdict::reject);
        }
        return verdicts;
      }) {}

FunctionOracle::FunctionOracle(Batch answer) : answer_(std::move(answer)) {}

std::vector<Verdict> FunctionOracle::ask(std::span<const std::string> inputs) {
  std::vector<Verdict> verdicts = answer_(inputs);
  if (verdicts.size() != inputs.size()) {
    throw OracleError(fmt::format(
        "the batch oracle gave {} verdicts for {} inputs; return one for each, in order",
        verdicts.size(), inputs.size()));
  }
  return verdicts;
}

}  // namespace gramlearn
