#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/oracle.hpp"

namespace gramlearn {

struct StoreOptions {
  // Says whose answers these are; see ProcessOracle::identity.
  std::string identity;
  // Reuse the stored answers. Otherwise they are kept, unused, until StoredOracle::finish.
  bool resume = false;
  // Timeouts stored under a shorter limit are asked again.
  double timeout_seconds = 0;
  // Larger batches are asked and saved in parts, which bounds what a killed run loses.
  std::size_t max_batch = std::numeric_limits<std::size_t>::max();
};

// Saves the answers of `inner` in a SQLite file before returning them. Throws InputError, and
// leaves the file as it was, if it is damaged, in use, unwritable or resumed under another
// identity.
class StoredOracle final : public Oracle {
 public:
  StoredOracle(Oracle& inner, const std::filesystem::path& file, StoreOptions options);
  ~StoredOracle() override;

  std::vector<Verdict> ask(std::span<const std::string> inputs) override;
  // Asks again where a store of format 1 lacks the message.
  std::vector<Answer> ask_with_messages(std::span<const std::string> inputs) override;
  // Each repeat is stored as a question of its own, so a resumed run replays these as well.
  std::vector<Verdict> ask_again(std::span<const std::string> inputs) override;
  [[nodiscard]] bool provisional() const override;

  // Says that the run is complete, and drops the answers of earlier runs that it did not resume.
  // Until then a resume uses both, unless they disagree: then it takes the later run, but not one
  // that an exception ended.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace gramlearn
