#include "compare/word_sets.hpp"

#include <algorithm>

#include "gramlearn/budget.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

// A step is about one edge; making a set also costs two hash table entries.
constexpr std::uint64_t steps_per_set = 8;
constexpr std::uint64_t steps_per_poll = 1U << 18U;

std::uint64_t pair_key(std::uint64_t left, std::uint64_t right) { return left << 32U | right; }

}  // namespace

WordSets::WordSets(std::function<bool()> interrupted) : interrupted_(std::move(interrupted)) {}

std::size_t WordSets::HashEdges::operator()(Set set) const {
  std::uint64_t hash = 0;
  for (const Edge& edge : sets->edges(set)) {
    hash = (hash ^ pair_key(edge.low ^ (edge.high << 11U), edge.target)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32U;
  }
  return hash;
}

bool WordSets::SameEdges::operator()(Set left, Set right) const {
  return std::ranges::equal(sets->edges(left), sets->edges(right));
}

std::span<const WordSets::Edge> WordSets::edges(Set set) const {
  return {edges_.data() + offsets_[set], offsets_[set + 1] - offsets_[set]};
}

void WordSets::spend(std::uint64_t steps) {
  work_ += steps;
  if (work_ > max_work_) {
    pending_.clear();
    throw OutOfWork{};
  }
  if (work_ >= next_poll_) {
    next_poll_ = work_ + steps_per_poll;
    if (interrupted_ && interrupted_()) {
      throw Stopped(StopReason::interrupted);
    }
  }
}

void WordSets::add_edge(std::size_t first, Edge edge) {
  if (pending_.size() > first && pending_.back().target == edge.target &&
      pending_.back().high + 1 == edge.low) {
    pending_.back().high = edge.high;
  } else {
    pending_.push_back(edge);
  }
}

// Turns the pending edges from `first` on into a set.
WordSets::Set WordSets::finish(std::size_t first) {
  edges_.insert(edges_.end(), pending_.begin() + static_cast<std::ptrdiff_t>(first),
                pending_.end());
  pending_.resize(first);
  offsets_.push_back(static_cast<std::uint32_t>(edges_.size()));
  const auto [set, added] = known_.insert(static_cast<Set>(offsets_.size() - 2));
  if (!added) {
    offsets_.pop_back();
    edges_.resize(offsets_.back());
  }
  return *set;
}

WordSets::Set WordSets::letters(const CharSet& chars) {
  for (const auto& [low, high] : chars.ranges()) {
    pending_.push_back({low, high, empty_word});
  }
  return finish(0);
}

// Visits, in order, the ranges of first letters on which both sets are constant, with what follows
// in each. `visit` may make new sets, so edges are held by index.
template <typename Visit>
void WordSets::overlay(Set left, Set right, const Visit& visit) const {
  constexpr Edge beyond{max_code_point + 1, max_code_point + 1, nothing};
  std::uint32_t i = offsets_[left];
  std::uint32_t j = offsets_[right];
  for (char32_t low = 0; i < offsets_[left + 1] || j < offsets_[right + 1];) {
    const Edge a = i < offsets_[left + 1] ? edges_[i] : beyond;
    const Edge b = j < offsets_[right + 1] ? edges_[j] : beyond;
    low = std::max(low, std::min(a.low, b.low));
    const bool in_a = a.low <= low;
    const bool in_b = b.low <= low;
    const char32_t high = std::min<char32_t>(in_a ? a.high : a.low - 1, in_b ? b.high : b.low - 1);
    visit(low, high, in_a ? a.target : nothing, in_b ? b.target : nothing);
    i += a.high == high ? 1 : 0;
    j += b.high == high ? 1 : 0;
    low = high + 1;
  }
}

WordSets::Set WordSets::unite(Set left, Set right) {
  if (left > right) {
    std::swap(left, right);
  }
  if (left == nothing || left == right) {
    return right;
  }
  if (const auto known = unions_.find(pair_key(left, right)); known != unions_.end()) {
    return known->second;
  }
  spend(steps_per_set + edges(left).size() + edges(right).size());
  const std::size_t first = pending_.size();
  overlay(left, right, [&](char32_t low, char32_t high, Set a, Set b) {
    add_edge(first, {low, high, unite(a, b)});
  });
  const Set result = finish(first);
  unions_.emplace(pair_key(left, right), result);
  return result;
}

WordSets::Set WordSets::concatenate(Set left, Set right) {
  if (left == nothing || right == nothing) {
    return nothing;
  }
  if (left == empty_word || right == empty_word) {
    return std::max(left, right);
  }
  if (const auto known = concatenations_.find(pair_key(left, right));
      known != concatenations_.end()) {
    return known->second;
  }
  spend(steps_per_set + edges(left).size());
  const std::size_t first = pending_.size();
  for (std::uint32_t i = offsets_[left]; i < offsets_[left + 1]; ++i) {
    const Edge edge = edges_[i];
    add_edge(first, {edge.low, edge.high, concatenate(edge.target, right)});
  }
  const Set result = finish(first);
  concatenations_.emplace(pair_key(left, right), result);
  return result;
}

std::pair<std::u32string, bool> WordSets::first_difference(Set left, Set right) const {
  std::u32string word;
  while (std::max(left, right) != empty_word) {
    const std::size_t length = word.size();
    std::pair<Set, Set> next;
    overlay(left, right, [&](char32_t low, char32_t /*high*/, Set a, Set b) {
      if (a != b && word.size() == length) {
        word += low;
        next = {a, b};
      }
    });
    std::tie(left, right) = next;
  }
  return {word, left == empty_word};
}

}  // namespace gramlearn
