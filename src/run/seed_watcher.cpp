#include "run/seed_watcher.hpp"

#include <algorithm>

namespace gramlearn {

SeedWatcher::SeedWatcher(Oracle& inner, std::span<const std::string> seeds)
    : inner_(inner), seeds_(seeds) {
  for (const std::string& seed : seeds) {
    answers_.emplace(seed, std::nullopt);
  }
}

std::vector<Verdict> SeedWatcher::ask(std::span<const std::string> inputs) {
  const bool has_seed =
      std::ranges::any_of(inputs, [&](const std::string& one) { return answers_.contains(one); });
  return has_seed ? verdicts_of(ask_with_messages(inputs)) : inner_.ask(inputs);
}

std::vector<Answer> SeedWatcher::ask_with_messages(std::span<const std::string> inputs) {
  std::vector<Answer> answers = inner_.ask_with_messages(inputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (const auto seed = answers_.find(inputs[i]); seed != answers_.end()) {
      seed->second = answers.at(i);
    }
  }
  return answers;
}

bool SeedWatcher::refuses_all() const {
  bool answered = false;
  for (const auto& [seed, answer] : answers_) {
    if (answer && answer->verdict == Verdict::accept) {
      return false;
    }
    answered |= answer.has_value();
  }
  return answered;
}

std::vector<std::string> SeedWatcher::messages(std::span<const std::size_t> indices) const {
  std::vector<std::string> messages;
  for (const std::size_t index : indices) {
    const auto [verdict, message] = answers_.at(seeds_[index]).value_or(Answer{Verdict::reject});
    messages.push_back(verdict == Verdict::timeout || verdict == Verdict::crash
                           ? std::string(name_of(verdict)) + (message.empty() ? "" : ": ") + message
                           : message);
  }
  return messages;
}

}  // namespace gramlearn
