#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/harvest/sightings.hpp"

namespace gramlearn {

// Orders the words of a program by how likely each is a keyword of the seeds' language.
class Ranking {
 public:
  explicit Ranking(std::span<const std::string> seeds);

  // If it is stopped, the words added so far remain.
  void add_file(std::string_view content, const std::function<bool()>& interrupted = {});

  // Quoted words and constants only.
  [[nodiscard]] std::vector<std::string> whole_words() const;
  // With the words of messages, suffixes, and the pieces of packed tables.
  std::vector<std::string> all_words() &&;

 private:
  // The best that any one sighting says for a word.
  struct Evidence {
    double heat = 0;  // how many seed words are near, how near, and how common in the seeds
    bool quoted = false;
    std::size_t order = 0;
  };
  // Abseil's own hash of strings does not take a std::string_view.
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };
  template <typename Value>
  using WordMap = absl::flat_hash_map<std::string, Value, TextHash, std::equal_to<>>;
  using Candidates = WordMap<Evidence>;

  [[nodiscard]] std::vector<double> heat_of(const Passage& passage) const;
  void add_passage(const Passage& passage, bool quoted, Candidates& candidates);
  // Adds the pieces that are known as words, and gives the others, likeliest first.
  std::vector<std::string> unpack_tables();
  static std::vector<std::string> sorted(const Candidates& candidates, bool hot);

  // In lower case, with a weight that grows with the number of seeds that use the word.
  WordMap<double> seed_words_;
  Candidates whole_;
  Candidates mentioned_;
  std::vector<std::string> packed_;
};

}  // namespace gramlearn
