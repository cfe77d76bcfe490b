#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "learn/network/network.hpp"
#include "learn/network/random.hpp"
#include "learn/network/walk.hpp"
#include "learn/structure/token_classes.hpp"

namespace gramlearn::learning {

// Which whole sentences are valid.
using Judge = std::function<std::vector<bool>(std::span<const Sentence>)>;

// Is the phrase in the meaning of the nonterminal?
struct Question {
  NonterminalId nonterminal;
  Sentence phrase;
};

// A state with the token or callee that is read there. Unlike an edge, it survives a repair.
using Use = std::pair<StateId, std::uint32_t>;
inline Use use_of(const Edge& edge, Token token) {
  return {edge.from, edge.label.is_call() ? ~edge.label.callee : token};
}

// A phrase that the oracle accepted, and that the network must therefore derive.
struct Example {
  NonterminalId nonterminal = Network::root;
  Sentence phrase;
  bool seed = false;
  int times_lost = 0;
  std::vector<EdgeId> edges;  // of its latest derivation, sorted
  std::vector<Use> uses;      // likewise
};

// Samples that stand for a nonterminal when it is tried in a new place.
struct Probes {
  std::size_t edges_when_drawn = 0;
  std::vector<Sentence> phrases;
};

// A word that is valid in one sentence, and invalid in another for no reason nearby.
struct ScopedWord {
  Token token;
  Sentence accepted;
  Sentence rejected;
};

// One language being learned: the hypothesis, and all that is known about it. The same steps learn
// the syntax of a program over tokens and the spelling of a token over characters.
class Study {
 public:
  Study(Judge judge, TokenClasses token_classes, std::uint64_t seed)
      : classes(std::move(token_classes)), random(seed), judge_(std::move(judge)) {}

  std::vector<bool> valid(std::span<const Sentence> sentences);
  bool valid(const Sentence& sentence) { return valid(std::span(&sentence, 1)).front(); }
  // Nonterminal membership: one query per context, up to the first refusal.
  std::vector<bool> means(std::span<const Question> questions);
  bool means(NonterminalId nonterminal, Sentence phrase);
  // The index of a phrase outside the meaning, or `none`. Asks in growing batches.
  std::uint32_t first_refused(std::span<const Question> questions);

  [[nodiscard]] Question question(StateId state, Span suffix) const;
  bool accepts(StateId state, Span suffix);
  [[nodiscard]] Sentence sentence(const Question& question, std::size_t context = 0) const;
  // Whether the hypothesis derives the phrase, or every sentence that would be asked about it.
  [[nodiscard]] bool explains(const Question& question) const;

  void note_telling(Span suffix);
  // The phrase with names for its soft keywords.
  [[nodiscard]] Sentence with_names(Sentence phrase) const;

  // How many distinct sentences have been judged.
  [[nodiscard]] std::size_t cost() const { return verdicts_.size(); }

  // Whether a target must agree with its edge both ways, so that a token leads to one state only.
  [[nodiscard]] bool deterministic() const { return flat || permissive; }
  // Past this cost nothing more is guessed, and faults are mended as cheaply as they can be.
  [[nodiscard]] bool over_budget() const { return cost() >= cost_limit; }

  std::size_t cost_limit = std::numeric_limits<std::size_t>::max();
  Network network;
  TokenClasses classes;
  Random random;
  Coverage coverage;
  std::vector<Example> examples;
  absl::flat_hash_map<NonterminalId, Probes> probes;
  // What has told states apart, the latest first. It is likely to do so elsewhere too.
  std::vector<Sentence> telling_suffixes;
  // Calls that do not fit at a state before a token.
  absl::flat_hash_set<std::tuple<StateId, NonterminalId, Token>> refused_calls;
  absl::flat_hash_set<std::pair<StateId, NonterminalId>> banned_calls;
  // How often a nonterminal turned out not to continue with a token.
  absl::flat_hash_map<std::pair<NonterminalId, Token>, int> failed_extensions;
  // How often a nonterminal that could begin at a state turned out not to stand there.
  std::map<std::pair<StateId, NonterminalId>, int> failed_beginnings;
  // The phrases being absorbed, from the outermost in.
  std::vector<std::pair<NonterminalId, Span>> absorbing;
  // States below this one have been compared with their peers.
  StateId first_unmerged = 0;
  // Tokens that no sentence holds; empty where any text may be valid.
  Sentence nonsense;
  // Set near the end of a run: faults are then mended by taking guesses back wherever possible.
  bool thrifty = false;
  // Whether a fault between distant parts of the seeds' own syntax may stay.
  bool tolerant = true;
  // Keywords that are names as well, and the token for names.
  Sentence soft_keywords;
  Token name = 0;
  Sentence open_tokens;  // numbers, strings and names
  Sentence keywords;     // the tokens that may turn out to be scoped words
  std::vector<ScopedWord> scoped_words;
  // Whether the inside of a pair of brackets always becomes a nonterminal.
  bool encloses_interiors = true;
  // For a token's spelling: one automaton, without calls.
  bool flat = false;
  // Where most text is valid, a phrase that fits a place says little. Calls are then made only
  // inside brackets.
  bool permissive = false;
  // Set for markup, where running text fits nearly anywhere and is not worth calling.
  bool has_running_text = false;

 private:
  Judge judge_;
  absl::flat_hash_map<std::size_t, bool> verdicts_;  // by hash: sentences can be long
};

}  // namespace gramlearn::learning
