// The learner's hypothesis: automata that call each other.
//
// A nonterminal *means* the sentences that fit all of its contexts (Yokomori), and a state means
// what may follow its access string there. An edge is sound if every phrase of its label, followed
// by anything in the meaning of its target, is in the meaning of its source; so each edge can be
// blamed or cleared on its own (Angluin). Automata may be nondeterministic, and a call never
// matches the empty sentence.
//
// Identifiers are never reused, and an edge never loses tokens: it is removed and another added.
// A derivation is therefore valid for as long as its edges are alive. Not thread-safe.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "learn/network/sentence.hpp"

namespace gramlearn::learning {

using StateId = std::uint32_t;
using EdgeId = std::uint32_t;
using NonterminalId = std::uint32_t;

struct Context {
  Sentence left;
  Sentence right;
  bool operator==(const Context&) const = default;
};

// Either a call or a set of tokens, whose first member stands for the others.
struct Label {
  NonterminalId callee = none;
  Sentence tokens;
  [[nodiscard]] bool is_call() const { return callee != none; }
};

struct Edge {
  StateId from = none;
  StateId to = none;
  Label label;
  bool alive = true;
  std::uint64_t token_bits = 0;  // bit (token % 64): a quick "no"

  [[nodiscard]] bool reads(Token token) const {
    return (token_bits >> (token % 64U) & 1U) != 0 && has(label.tokens, token);
  }
};

struct State {
  NonterminalId owner = none;
  Sentence access;
  bool final = false;
  bool alive = true;
  std::vector<EdgeId> out;
  Sentence witness;               // in the meaning; the only test until a path reaches the end
  std::vector<Sentence> tests;    // in the meaning; each once exposed a wrong edge into this state
  Sentence refused;               // tokens that were assumed here, and wrongly
  std::vector<StateId> includes;  // states whose meanings lie within this one's
  StateId family = none;          // the state that this one was first split from
};

struct Nonterminal {
  std::vector<Context> contexts;
  StateId start = none;
  bool alive = true;
  std::vector<StateId> states;
  std::vector<Sentence> tests;  // in the meaning; each once exposed a wrong call
  NonterminalId family = none;  // the nonterminal that this one was first narrowed from
};

class Network {
 public:
  static constexpr NonterminalId root = 0;

  Network() { add_nonterminal({Context{}}); }

  [[nodiscard]] const State& state(StateId id) const { return states_[id]; }
  [[nodiscard]] const Edge& edge(EdgeId id) const { return edges_[id]; }
  [[nodiscard]] const Nonterminal& nonterminal(NonterminalId id) const { return rules_[id]; }
  [[nodiscard]] StateId start(NonterminalId id = root) const { return rules_[id].start; }
  // For what the learner notes about a state or a nonterminal; never for edges or finality.
  State& notes(StateId id) { return states_[id]; }
  Nonterminal& nonterminal_notes(NonterminalId id) { return rules_[id]; }

  [[nodiscard]] std::size_t state_count() const { return states_.size(); }
  [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }
  [[nodiscard]] std::size_t nonterminal_count() const { return rules_.size(); }
  [[nodiscard]] std::vector<NonterminalId> live_nonterminals() const;
  [[nodiscard]] std::vector<StateId> live_states() const;
  [[nodiscard]] std::vector<EdgeId> live_edges() const;
  [[nodiscard]] std::vector<EdgeId> edges_of(NonterminalId id) const;

  NonterminalId add_nonterminal(std::vector<Context> contexts);
  StateId add_state(NonterminalId owner, Sentence access, Sentence witness = {});
  // Joins an existing edge between the same states where the labels allow.
  EdgeId add_edge(StateId from, Label label, StateId to);
  void remove_edge(EdgeId id);
  // The newest test comes first, as it is the likeliest to matter again.
  void add_test(StateId id, Span test) {
    states_[id].tests.emplace(states_[id].tests.begin(), test);
  }
  void set_final(StateId id, bool final = true);
  // `kept` takes over the edges and tests of `dropped`, which must not be a start.
  void merge_states(StateId kept, StateId dropped);
  // Tokens that the seeds hardly show do not stand for an edge while another can.
  void set_uncommon(Sentence tokens) { uncommon_ = std::move(tokens); }
  // A rare token is parsed like any other, but samples and shortest ways avoid it.
  void set_rare(Token token);
  [[nodiscard]] const Sentence& rare_tokens() const { return rare_; }
  void drop_tests_with(Token token);
  // Removes what no sentence of the root passes through.
  void collect_garbage();

  [[nodiscard]] bool completes(StateId id) const { return distance(id) != none; }
  // Whether some sentence passes through the edge, and one without rare tokens on the edge itself.
  [[nodiscard]] bool productive(EdgeId id) const;
  [[nodiscard]] bool usable(EdgeId id) const;
  // The cost of the shortest way to the end, or `none`.
  [[nodiscard]] std::uint32_t distance(StateId id) const;
  // The first edge of that way; `none` at a final state.
  [[nodiscard]] EdgeId way_out(StateId id) const;
  // The first edge of the shortest phrase, or `none` if there is no phrase.
  [[nodiscard]] EdgeId way_in(NonterminalId id) const;
  // The shortest completion, or the witness if there is none yet.
  [[nodiscard]] Sentence shortest(StateId id) const;
  [[nodiscard]] Sentence sample(const Label& label) const;
  [[nodiscard]] Sentence shortest_through(EdgeId id) const;

  // Whether some path from the state starts with the token.
  [[nodiscard]] bool can_read(StateId id, Token token) const;
  // Whether some phrase of the nonterminal ends with the token.
  [[nodiscard]] bool can_end(NonterminalId id, Token token) const;
  // The nonterminals that `id` calls at any depth, and itself; `leftmost`: before reading a token.
  [[nodiscard]] std::vector<NonterminalId> reachable(NonterminalId id, bool leftmost = false) const;

  NonterminalId pinned = root;  // kept by collect_garbage even if nothing calls it

 private:
  struct Way {
    std::uint32_t length = none;
    EdgeId edge = none;
  };
  [[nodiscard]] std::uint32_t cost_of(Token token) const;
  void find_ways() const;
  void append_way(EdgeId first, Sentence& text) const;

  std::deque<State> states_;
  std::deque<Edge> edges_;
  std::deque<Nonterminal> rules_;
  Sentence uncommon_;
  Sentence rare_;
  mutable std::vector<Way> ways_out_;
  mutable std::vector<Way> ways_in_;
  mutable bool ways_known_ = false;
};

}  // namespace gramlearn::learning
