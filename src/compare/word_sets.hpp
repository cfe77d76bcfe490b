#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gramlearn/char_set.hpp"

namespace gramlearn {

// Sets of words of one length, as minimal acyclic automata that share all their states. Equal sets
// have equal numbers, and a set of billions of words often takes a few states. Operations recurse
// as deep as the words are long.
class WordSets {
 public:
  using Set = std::uint32_t;
  static constexpr Set nothing = 0;
  static constexpr Set empty_word = 1;

  // Thrown when the allowed work is used up. Sets made so far stay valid.
  struct OutOfWork {};

  explicit WordSets(std::function<bool()> interrupted);
  WordSets(const WordSets&) = delete;
  WordSets& operator=(const WordSets&) = delete;
  WordSets(WordSets&&) = delete;
  WordSets& operator=(WordSets&&) = delete;
  ~WordSets() = default;

  void allow_work(std::uint64_t total) { max_work_ = total; }
  void spend(std::uint64_t steps);

  Set letters(const CharSet& chars);
  // Requires words of equal length.
  Set unite(Set left, Set right);
  Set concatenate(Set left, Set right);

  // The first word that only one of two different sets holds, and whether that is `left`.
  [[nodiscard]] std::pair<std::u32string, bool> first_difference(Set left, Set right) const;

 private:
  struct Edge {
    char32_t low;
    char32_t high;  // inclusive
    Set target;

    bool operator==(const Edge&) const = default;
  };
  struct HashEdges {
    const WordSets* sets;
    std::size_t operator()(Set set) const;
  };
  struct SameEdges {
    const WordSets* sets;
    bool operator()(Set left, Set right) const;
  };

  [[nodiscard]] std::span<const Edge> edges(Set set) const;
  template <typename Visit>
  void overlay(Set left, Set right, const Visit& visit) const;
  void add_edge(std::size_t first, Edge edge);
  Set finish(std::size_t first);

  std::vector<Edge> edges_;
  std::vector<std::uint32_t> offsets_{0, 0, 0};
  std::vector<Edge> pending_;  // a stack of the edges of unfinished sets
  absl::flat_hash_set<Set, HashEdges, SameEdges> known_{0, HashEdges{this}, SameEdges{this}};
  absl::flat_hash_map<std::uint64_t, Set> unions_;
  absl::flat_hash_map<std::uint64_t, Set> concatenations_;
  std::function<bool()> interrupted_;
  std::uint64_t work_ = 0;
  std::uint64_t max_work_ = 0;
  std::uint64_t next_poll_ = 0;
};

}  // namespace gramlearn
