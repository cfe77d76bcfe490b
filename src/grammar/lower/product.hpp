#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include "grammar/lower/builder.hpp"

namespace gramlearn::lowering {

using State = std::uint32_t;
inline constexpr State no_state = std::numeric_limits<State>::max();

// What is written for a symbol, and the state after it.
struct Step {
  State state = 0;
  Body body;
};

// A finite transducer over the terminals of a grammar. `enter` and `leave` let it forget what makes
// no difference to a symbol or to what follows it, which is what keeps the copies few.
struct Machine {
  std::function<std::vector<Step>(Symbol terminal, State)> read;
  std::function<Step(Symbol, State)> enter = [](Symbol, State state) { return Step{state}; };
  // May give no_state, to refuse the phrase.
  std::function<State(Symbol, State)> leave = [](Symbol, State state) { return state; };
  // A state that is never left, and in which each symbol is written as itself.
  State settled = no_state;
};

// The product of a grammar and a machine (Bar-Hillel, Perles and Shamir 1961), made on demand. A
// nonterminal gets a copy for each pair of states before and after its phrases. Copies hold only
// phrases that are not empty, so that no state needs to pass through one. A deterministic machine
// adds no ambiguity, and left recursion stays left recursion.
class Product {
 public:
  // `source` must outlive this, and is not the grammar that `out` holds.
  Product(const Bnf& source, Builder& out, Machine machine);

  // The phrases of `symbol` that are not empty, read from `state`.
  std::vector<Step> phrases(Symbol symbol, State state);

 private:
  // A symbol, entered in a state.
  struct Entry {
    Symbol symbol;
    State state;
    std::vector<Step> steps;
    std::set<std::size_t> users;
  };
  using Paths = std::map<State, std::vector<Body>>;

  std::size_t entry_for(Symbol symbol, State state);
  [[nodiscard]] bool may_be_empty(Symbol symbol) const;
  void explore(std::size_t index);
  void write(const Entry& entry, const Body& body);
  Paths advance(Paths&& paths, Symbol symbol, State untouched, const Entry& owner, bool last);
  void join(std::vector<Body>& bodies, const Entry& owner);

  const Bnf& source_;
  Builder& out_;
  Machine machine_;
  std::vector<std::vector<ProductionId>> by_head_;
  std::vector<bool> nullable_;
  std::deque<Entry> entries_;
  absl::flat_hash_map<std::pair<Symbol, State>, std::size_t> numbers_;
  std::set<std::size_t> unsure_;
  std::size_t written_ = 0;
};

}  // namespace gramlearn::lowering
