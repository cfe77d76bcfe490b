// The hypothesis: for each nonterminal, a deterministic automaton over tokens and calls.
//
// A nonterminal *means* the phrases that fit its contexts (Yokomori), and a state means what may
// follow its access there. An edge is sound if all that it lets follow its source is in the
// source's meaning; so each edge can be blamed or cleared on its own (Angluin). A call never
// matches the empty phrase.
//
// Identifiers are never reused. After a change, settle() restores the invariants: every edge leads
// towards a final state, and every state has an access and an exit. Both stay as they are for as
// long as they can, so that meanings hold still and answers are reused. What can no longer be
// reached keeps its last access until sweep(), so that what it knew can be salvaged.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "learn/model/alphabet.hpp"

namespace gramlearn::learning {

using StateId = std::uint32_t;
using NonterminalId = std::uint32_t;

struct Label {
  NonterminalId callee = none;
  Sentence tokens;  // sorted; empty for a call
  Sentence sample;  // what stands for the label in questions
  bool partial =
      false;  // a call that refuses some of its callee's phrases, and is yet to be narrowed

  static Label of(Token token) { return {none, {token}, {token}}; }
  // `tokens` is sorted. The sample is `preferred` if that is one of them.
  static Label of(Sentence tokens, Token preferred) {
    const Token sample = has(tokens, preferred) ? preferred : tokens.front();
    return {none, std::move(tokens), {sample}};
  }
  [[nodiscard]] bool is_call() const { return callee != none; }
  [[nodiscard]] bool reads(Token token) const {
    return tokens.size() == 1 ? tokens[0] == token : std::ranges::binary_search(tokens, token);
  }
};

struct Edge {
  Label label;
  StateId to = none;
};

// An edge with its source, by value, so that it outlasts changes.
struct Move {
  StateId from = none;
  Label label;
  StateId to = none;
};

struct State {
  struct Arrival {
    StateId from;
    std::uint32_t edge;
  };

  NonterminalId owner = none;
  std::vector<Edge> edges;  // no two share a token or a callee, and tokens share one per target
  bool final = false;
  bool alive = true;
  bool reached = false;
  std::vector<Arrival> arrivals;
  StateId parent = none;  // the state before this one on its access
  StateId heir = none;    // the state after this one on its exit
  Sentence access;
  Sentence exit;

  std::vector<Sentence> marks;  // suffixes that once told this state from one that it resembles
  StateId family = none;        // the state that this one was first copied from
  std::uint64_t changed = 0;    // the network's version at its latest change
};

struct Nonterminal {
  StateId start = none;
  std::vector<StateId> states;  // sorted
  bool alive = true;
  bool called = false;
  std::vector<Context> contexts;    // these define the meaning
  std::vector<Context> spares;      // for the phrases that a check refuses in those
  std::vector<Context> voters;      // if any: places in the seeds that take expressions
  std::vector<Sentence> witnesses;  // if any: real phrases, of which each call must take one
  Sentence separators;              // tokens that they have voted to end a phrase
  Sentence plain;                   // what stands for any operand in their votes
  Context home;                     // a short sentence around a live call, made by `caller`
  StateId caller = none;
  std::vector<StateId> poor_callers;  // whose place takes too little to be a home
  std::vector<bool> firsts;           // by token: whether a phrase may start with it
  std::vector<Sentence> marks;        // phrases that once told a wrong call of it from a right one
  NonterminalId family =
      none;  // the nonterminal that this one was first copied from, if much alike
  Token closer = none;
  Token bracket = none;   // if set, each phrase is one pair of these brackets
  bool exact = false;     // its contexts do not forgive what a check refuses
  bool anchored = false;  // it lives without a call
  bool retired = false;   // it gets no new calls
  std::string name;       // only where an author gave one
  std::uint64_t changed = 0;
};

class Network {
 public:
  static constexpr NonterminalId root = 0;  // never called

  explicit Network(const Alphabet& alphabet);

  [[nodiscard]] const Alphabet& alphabet() const { return *alphabet_; }
  const State& operator[](StateId id) const { return states_[id]; }
  [[nodiscard]] const Nonterminal& rule(NonterminalId id) const { return rules_[id]; }
  [[nodiscard]] const Nonterminal& rule_of(StateId id) const { return rules_[states_[id].owner]; }
  // For what the learner notes down; never for edges.
  State& notes(StateId id) { return states_[id]; }
  Nonterminal& rule_notes(NonterminalId id) { return rules_[id]; }

  [[nodiscard]] std::size_t state_count() const { return states_.size(); }
  [[nodiscard]] std::uint64_t version() const { return version_; }
  // Those that can be reached from the root.
  [[nodiscard]] std::vector<NonterminalId> live_rules() const;
  [[nodiscard]] std::vector<StateId> live_states() const;
  [[nodiscard]] std::vector<Move> live_moves() const;
  [[nodiscard]] std::vector<StateId> stranded_states() const;
  // About as many as the symbols that a grammar file would need.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Move> callers(NonterminalId id) const;
  [[nodiscard]] std::vector<Move> moves_into(StateId id) const;
  [[nodiscard]] bool is_start(StateId id) const { return rule_of(id).start == id; }

  // The edge that has this very token, or this callee; or nothing.
  [[nodiscard]] const Edge* reader(StateId id, Token token) const;
  [[nodiscard]] const Edge* call(StateId id, NonterminalId callee) const;
  // The edge that has the label's callee, or its sample token; or nothing.
  [[nodiscard]] const Edge* edge_for(StateId id, const Label& label) const {
    return label.is_call() ? call(id, label.callee) : reader(id, label.sample[0]);
  }
  // Whether the label has the token, itself or as the name that a soft keyword also is.
  [[nodiscard]] bool reads(const Label& label, Token token) const {
    const Token also = (*alphabet_)[token].also;
    return label.reads(token) || (also != none && label.reads(also));
  }
  [[nodiscard]] bool may_start(NonterminalId id, Token token) const {
    const std::vector<bool>& firsts = rules_[id].firsts;
    const Token also = (*alphabet_)[token].also;
    return (token < firsts.size() && firsts[token]) || (also < firsts.size() && firsts[also]);
  }
  [[nodiscard]] bool may_begin(const Label& label, Token token) const {
    return label.is_call() ? may_start(label.callee, token) : label.reads(token);
  }
  // Whether the label takes keywords only as it takes any word, as after the dot of a member.
  [[nodiscard]] bool takes_any_word(const Label& label) const;
  // The label's tokens without such keywords. Unlike names, they cannot be spelled to differ.
  [[nodiscard]] Sentence plain_tokens(const Label& label) const;
  // A short text that starts with the edge's sample and goes to the end.
  [[nodiscard]] Sentence onward(const Edge& edge) const {
    return edge.label.sample + states_[edge.to].exit;
  }
  // The sentence around the move's label.
  [[nodiscard]] Context context_of(const Move& move) const;

  NonterminalId add_rule(const std::vector<Context>& contexts);
  StateId add_state(NonterminalId owner, Sentence access);
  // Takes the label's tokens or callee from the edges that had them.
  void connect(StateId from, const Label& label, StateId to);
  void disconnect(StateId from, const Label& label);
  void set_final(StateId id, bool final);

  // A scoped token is parsed like any other, but accesses, exits and samples keep clear of it.
  void set_scoped(Token token);
  [[nodiscard]] bool is_scoped(Span text) const {
    return !scoped_.empty() && text.find_first_of(scoped_) != Span::npos;
  }

  void settle();
  // Forgets what cannot be reached.
  void sweep();
  // Goes back to an earlier copy. What was added since stays dead, so that no number is used twice.
  void roll_back(const Network& earlier);
  // Finds the nonterminal another home than its present one.
  void move_home(NonterminalId id);
  // Lets every exit be a shortest one.
  void shorten_exits();

 private:
  void touch(StateId id);
  void choose_sample(Label& label) const;
  void list_arrivals(NonterminalId id);
  std::vector<bool> grow_tree(NonterminalId id, bool forward);
  void trace(NonterminalId id);
  void find_firsts();
  void choose_homes();

  const Alphabet* alphabet_;
  std::deque<State> states_;
  std::deque<Nonterminal> rules_;
  std::vector<NonterminalId> alive_;
  std::vector<NonterminalId> unsettled_;
  Sentence scoped_;
  bool starts_changed_ = false;
  std::uint64_t version_ = 0;
};

}  // namespace gramlearn::learning
