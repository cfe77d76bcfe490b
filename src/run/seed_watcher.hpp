#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/oracle.hpp"

namespace gramlearn {

// Passes a learner's questions on, and keeps what the oracle said about the seeds, which must
// outlive this.
class SeedWatcher final : public Oracle {
 public:
  SeedWatcher(Oracle& inner, std::span<const std::string> seeds);

  std::vector<Verdict> ask(std::span<const std::string> inputs) override;
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override;
  std::vector<Verdict> ask_again(std::span<const std::string> inputs) override {
    return inner_.ask_again(inputs);
  }
  [[nodiscard]] bool provisional() const override { return inner_.provisional(); }

  // Whether seeds were asked about and none was accepted.
  [[nodiscard]] bool refuses_all() const;
  // For the seeds with these indices. A crash or timeout is named.
  [[nodiscard]] std::vector<std::string> messages(std::span<const std::size_t> indices) const;

 private:
  Oracle& inner_;
  std::span<const std::string> seeds_;
  std::map<std::string_view, std::optional<Answer>> answers_;
};

}  // namespace gramlearn
