#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/oracle.hpp"

namespace gramlearn {

// Asks a function, on the calling thread. Its exceptions pass through.
class FunctionOracle final : public Oracle {
 public:
  using Predicate = std::function<bool(const std::string&)>;
  using Batch = std::function<std::vector<Verdict>(std::span<const std::string>)>;
  using BatchWithMessages = std::function<std::vector<Answer>(std::span<const std::string>)>;

  explicit FunctionOracle(Predicate accepts);
  explicit FunctionOracle(Batch answer);
  explicit FunctionOracle(BatchWithMessages answer);

  // Throws OracleError if a batch function does not give one verdict per input.
  std::vector<Verdict> ask(std::span<const std::string> inputs) override;
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override;

 private:
  BatchWithMessages answer_;
};

}  // namespace gramlearn
