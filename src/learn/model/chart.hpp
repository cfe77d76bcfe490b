#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/model/network.hpp"

namespace gramlearn::learning {

// One move of a path through a nonterminal, with the text that it read.
struct Step {
  Move move;
  Sentence text;
};
using Path = std::vector<Step>;

// Earley's algorithm on the network, from either end of the text.
class Chart {
 public:
  // A state that has been reached, in a nonterminal that began `origin` tokens into the reading.
  struct Item {
    StateId state;
    std::uint32_t origin;
    std::uint32_t back = none;  // the item before it in the same nonterminal
    std::uint32_t edge = 0;     // the one that was taken from there
    std::uint32_t length = 0;   // of what that read
    std::uint32_t same = none;  // the latest earlier item whose state has the same hash
  };
  // The origin of items that the reading began with.
  static constexpr std::uint32_t outside = none;

  // Reads on from the state, as if the edge `without` were gone.
  Chart(const Network& network, StateId from, Span text, const Edge* without = nullptr);
  // Reads back from the nonterminal's final states. Requires a settled network.
  static Chart backward(const Network& network, NonterminalId rule, Span text);

  // How many tokens were read before no item could go on.
  [[nodiscard]] std::size_t reached() const { return sets_.size() - 2; }
  // Whether the nonterminal that the reading began in can end after so many tokens.
  [[nodiscard]] bool ends_at(std::size_t read) const { return end_item(read) != nullptr; }
  [[nodiscard]] bool accepted() const { return ends_at(text_.size()); }
  [[nodiscard]] std::span<const Item> items(std::size_t read) const;
  // The states of the nonterminal that the reading began in, after so many tokens.
  [[nodiscard]] std::vector<StateId> states_at(std::size_t read) const;

  // The rest read forwards only.

  // The top level of one derivation. Requires accepted().
  [[nodiscard]] Path path() const { return path_to(*end_item(text_.size())); }
  // Likewise, up to an item that has read the whole text.
  [[nodiscard]] Path path_to(const Item& last) const;
  // The move that led to the item, which is not the first of its nonterminal.
  [[nodiscard]] Move move_to(const Item& item) const;
  // A call that waits for the item's nonterminal, as the item that it will become, or nothing.
  [[nodiscard]] const Item* caller(const Item& item) const;
  // The tokens that may follow the whole text.
  [[nodiscard]] std::vector<bool> readable() const;

 private:
  struct Call {
    NonterminalId callee;
    Item item;
  };

  Chart(const Network& network, Span text) : network_(network), text_(text) {}
  void run();
  void close_set(std::size_t read);
  void follow(const Label& label, Item next, std::size_t read, std::size_t set_begin);
  void add(Item item, std::size_t set_begin);
  [[nodiscard]] bool ends(StateId state) const;
  [[nodiscard]] const Item* end_item(std::size_t read) const;

  const Network& network_;
  Span text_;
  bool backward_ = false;
  const Edge* without_ = nullptr;
  std::vector<Item> items_;
  std::vector<std::uint32_t> sets_{0};  // where each set begins, and where the last one ends
  std::vector<Call> waiting_;
  std::vector<std::uint32_t> waiting_sets_{0};
  std::vector<Item> scanned_;
  static constexpr std::size_t buckets = 128;
  std::array<std::uint32_t, buckets> latest_{};  // by state, hashed
};

inline bool derives_after(const Network& network, StateId state, Span phrase) {
  return Chart(network, state, phrase).accepted();
}

inline bool derives(const Network& network, NonterminalId rule, Span phrase) {
  return derives_after(network, network.rule(rule).start, phrase);
}

// Reads a whole sentence, or the start of one.
inline Chart chart_of(const Network& network, Span sentence) {
  return {network, network.rule(Network::root).start, sentence};
}

}  // namespace gramlearn::learning
