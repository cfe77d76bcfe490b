#pragma once

// Earley's algorithm, one set at a time, with four changes.
//
// - A nullable nonterminal is stepped over when it is called (Aycock and Horspool 2002), so nothing
//   is ever completed in the set where it began.
// - An item that cannot go on with the next character is never added.
// - Predicted items are shared between sets (predictions.hpp). Of a finished set, only the other
//   items that wait for a nonterminal are kept: about one for each character.
// - Tail calls are eliminated, which generalises Leo 1991. An item that would complete its head as
//   soon as its callee does is replaced by the item waiting for that head, if there is only one.
//   Right recursion thus takes linear time.
//
// Each item carries the trace of the first derivation that reached it (traces.hpp). A trace refers
// only to older ones, so cycles in the grammar do no harm.

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "parse/dotted_rules.hpp"
#include "parse/predictions.hpp"
#include "parse/traces.hpp"

namespace gramlearn::earley {

class Chart {
 public:
  Chart(const Bnf& bnf, const DottedRules& rules);

  // `interrupted` must last until the end. After it has thrown, only begin may follow.
  void begin(Symbol start, std::size_t max_length, bool traced,
             const std::function<bool()>& interrupted);
  // Reads a character. If no sentence goes on with it, returns false and changes nothing.
  bool advance(char32_t code);

  struct Ending {
    std::optional<Traces::Id> accepted;  // if what was read is a sentence
    std::vector<Symbol> expected;        // terminals, with repeats
  };
  // Looks at what was read so far. Only begin may follow.
  Ending end();

  [[nodiscard]] const Traces& traces() const { return traces_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Item {
    DotId dot;
    std::uint32_t origin;
    Traces::Id trace;
  };
  // An item that waits for `callee`, with the dot already moved past it.
  struct Waiter {
    Symbol callee;
    DotId dot;
    std::uint32_t origin;
  };
  struct Call {
    Symbol callee;
    Item resumed;
  };
  struct Set {
    std::uint32_t waiters_end;
    Predictions::Id predictions;
  };
  struct Waiting {
    std::span<const Waiter> kept;
    std::span<const Predictions::Item> predicted;
  };
  // The origin with which a dot was first added in the set with this stamp.
  struct Seen {
    std::uint64_t stamp = 0;
    std::uint32_t origin = 0;
  };

  void build_set(std::size_t bit);
  void spend(std::size_t steps);
  void add(DotId dot, std::uint32_t origin, Traces::Id left, Traces::Id right);
  void call(Symbol callee, const Item& resumed);
  void complete(Symbol symbol, const Item& item);
  void skip_tail_calls(Item& item);
  void keep_waiters();
  [[nodiscard]] Waiting waiting_for(Symbol callee, std::uint32_t set) const;
  [[nodiscard]] Traces::Id trace_of(const Waiter& waiter) const;
  [[nodiscard]] bool allows(const Lookahead& characters) const {
    return next_ == Predictions::any_bit || characters[next_];
  }

  const Bnf& bnf_;
  const DottedRules& rules_;
  Predictions predictions_;
  Traces traces_;
  Symbol start_ = start_symbol;
  const std::function<bool()>* interrupted_ = nullptr;
  std::size_t unpolled_steps_ = 0;

  // Finished sets. Each one's waiters are sorted by callee.
  std::vector<Set> sets_;
  std::vector<Waiter> waiters_;
  std::vector<Traces::Id> waiter_traces_;  // parallel to waiters_, if traced

  // The set being built.
  std::size_t next_ = 0;     // the lookahead bit
  std::vector<Item> seeds_;  // the items that read the last character
  std::vector<Item> items_;
  std::vector<Item> scans_;
  std::vector<Call> calls_;
  std::optional<Traces::Id> accepted_;
  std::uint64_t stamp_ = 0;
  std::vector<Seen> seen_;                        // by dot
  absl::flat_hash_set<std::uint64_t> also_seen_;  // a dot's further origins
};

}  // namespace gramlearn::earley
