#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/limits.hpp"

namespace gramlearn {

inline constexpr std::size_t max_program_bytes = 512 * limits::mebibyte;

// Distinct, non-empty words in the order of their first appearance.
class WordList {
 public:
  void add(std::string_view word) {
    if (!word.empty() && seen_.emplace(word).second) {
      words_.emplace_back(word);
    }
  }

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  std::vector<std::string> take() && { return std::move(words_); }

 private:
  absl::flat_hash_set<std::string> seen_;
  std::vector<std::string> words_;
};

}  // namespace gramlearn
