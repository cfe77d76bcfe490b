#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/budget.hpp"
#include "gramlearn/oracle.hpp"

namespace gramlearn {

// Asks `inner` about each distinct input once, counts those inputs and enforces a budget. Memory
// grows by about 30 bytes per query, whatever the size of the input.
class CachingOracle final : public Oracle {
 public:
  // The clock of `budget` starts here.
  explicit CachingOracle(Oracle& inner, Budget budget = {});
  ~CachingOracle() override;

  // A batch that would pass the query budget is answered up to the budget, in order, and then
  // throws Stopped; `known` has those answers.
  std::vector<Verdict> ask(std::span<const std::string> inputs) override;
  // Counts and stops as ask does. Messages are not kept: only the first asking of an input has one.
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override;
  // Inputs not seen before count as queries. The first answer to an input stays the known one.
  std::vector<Verdict> ask_again(std::span<const std::string> inputs) override;
  bool accepts(const std::string& input);
  [[nodiscard]] bool provisional() const override;

  // Never asks.
  [[nodiscard]] std::optional<Verdict> known(std::string_view input) const;
  // Throws Stopped after an interrupt or the time budget. For long work that asks nothing.
  void check_budget() const;

  [[nodiscard]] std::uint64_t queries() const;
  // None without a query budget.
  [[nodiscard]] std::optional<std::uint64_t> queries_left() const;
  [[nodiscard]] double seconds() const;
  // The inputs, in the order asked.
  [[nodiscard]] const std::vector<std::string>& timeouts() const;
  [[nodiscard]] const std::vector<std::string>& crashes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gramlearn
