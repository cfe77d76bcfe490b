#pragma once

#include <cstdint>
#include <functional>

#include "learn/propose/analogies.hpp"
#include "learn/propose/places.hpp"

namespace gramlearn::learning {

// Something that might follow a place: `middle`, and then the exit of the state `resume`, if any.
struct Guess {
  enum class Kind : std::uint8_t {
    probe,    // a token, with no idea of what follows; needs a parser that says where it stopped
    doubt,    // a keyword in the place of the name that it may also be; it holds if it is refused
    swap,     // a token in the place of an edge's own
    insert,   // a token, and then the place's own exit
    repeat,   // a token, and then what led to the place, or a first edge, once more
    end,      // the end of the phrase
    link,     // an edge of another state
    sibling,  // an edge, and then what follows another edge beside it
    call,     // a phrase of a nonterminal, where its shortest phrase stands or nothing does
    chunk,    // what an example added elsewhere
    recast,   // the same, with keywords that have no place yet
  };

  Kind kind;
  Span middle;
  StateId resume;
  double prior;
  std::uint64_t item;    // what is guessed, whatever the place
  std::uint32_t group;   // items of one group share their fate at one place
  bool fresh = false;    // it would bring a token that stands nowhere yet
  bool follows = false;  // its token stands only where another does
  bool basic = false;    // at a basic place, it is asked however many of its like have failed
};

// Every guess that the hypothesis suggests, by place. A new kind of guess belongs here.
class Guesses {
 public:
  explicit Guesses(Study& study);
  // `readable` has the tokens that the hypothesis reads there.
  // `middle` is valid only during the call of `offer`.
  void at(const Place& place, const std::vector<bool>& readable,
          const std::function<void(const Guess&)>& offer) const;

  [[nodiscard]] bool lacks_keywords() const { return !homeless_.empty() && !alphabet_.characters; }

 private:
  using Offer = std::function<void(const Guess&)>;
  void add_synonyms(StateId id);
  void single_tokens(const Place& place, const Offer& offer) const;
  void lost_keywords(const Place& place, const Offer& offer) const;
  void doubts(const Place& place, const Offer& offer) const;
  void swaps(const Place& place, const Offer& offer) const;
  void links(const Place& place, const std::vector<bool>& readable, const Offer& offer) const;
  void siblings(const Place& place, const Offer& offer) const;
  void calls(const Place& place, const Offer& offer) const;
  void chunks(const Place& place, const Offer& offer) const;
  void constructs(const Place& place, const Offer& offer) const;
  void recasts(const Chunk& chunk, StateId resume, const Offer& offer) const;
  [[nodiscard]] double probe_prior(const Place& place, Token token) const;
  [[nodiscard]] bool is_follower(Token token) const {
    // A word is seldom only an operator.
    return alphabet_[token].role != Traits::Role::keyword && leaders_[token] != none &&
           leaders_[token] != token && placed_[token] <= placed_[leaders_[token]];
  }
  // Among characters, a word of the program is worth trying only where a keyword stands.
  [[nodiscard]] bool is_mere_word(Token token) const {
    return alphabet_.characters && alphabet_[token].role == Traits::Role::keyword &&
           alphabet_[token].prior < 1;
  }
  [[nodiscard]] bool closes_next(const State& state) const {
    return !state.exit.empty() && alphabet_[state.exit[0]].closes;
  }

  [[nodiscard]] double prior_of(Token token) const;

  struct Callee {
    NonterminalId rule;
    std::vector<Sentence> phrases;
  };

  const Study& study_;
  const Network& network_;
  const Alphabet& alphabet_;
  Analogies analogies_;
  std::vector<bool> unseen_;                      // by token: whether no seed has it
  std::vector<int> placed_;                       // by token: how many edges read it
  absl::flat_hash_set<std::uint64_t> followers_;  // tokens that are neighbours somewhere
  // By token: the first token of the widest set that it is in. Most of a set share their places.
  Sentence leaders_;
  Sentence separators_;  // signs that lead back to the start of an item
  Sentence homeless_;    // keywords that are known to exist, and stand nowhere yet
  std::vector<Callee> callees_;
  std::vector<Chunk> chunks_;
  std::map<NonterminalId, std::vector<Move>> moves_;  // one for each label and target
};

}  // namespace gramlearn::learning
