#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "generate/random.hpp"
#include "learn/model/chart.hpp"

namespace gramlearn::learning {

// What the parser's message says about the start of a sentence. Only a hint.
struct Reception {
  bool viable = false;          // it read all of it
  std::uint64_t complaint = 0;  // equal for messages of one wording
  Sentence named;               // the tokens that the message quotes
  bool unusual = false;         // few messages have its words
};

// Answers questions about sentences of tokens.
class Informant {
 public:
  virtual ~Informant() = default;
  virtual std::vector<bool> valid(std::span<const Sentence> sentences) = 0;
  // Also those that seem to be refused only by a check that comes after parsing.
  virtual std::vector<bool> well_formed(std::span<const Sentence> sentences) {
    return valid(sentences);
  }
  // Whether any has been.
  [[nodiscard]] virtual bool has_checks() const { return false; }
  // Whether some input reads as these very tokens. Others may be derived, but are no evidence.
  [[nodiscard]] virtual bool is_normal(Span /*sentence*/) const { return true; }
  // Whether `receive` can answer.
  [[nodiscard]] virtual bool locates() const { return false; }
  virtual std::vector<Reception> receive(std::span<const Sentence> prefixes) {
    return std::vector<Reception>(prefixes.size());
  }
  // Asks about a sentence. If it is refused in words that prefixes seldom get, returns their
  // wording, and otherwise 0. Such a refusal is likely to be about more than syntax.
  virtual std::uint64_t objection(const Sentence& /*sentence*/) { return 0; }
  // Whether the parser really takes the token at `at` of a valid sentence for one token and reads
  // on. A guess may instead have opened a comment, or met a parser that stops early.
  virtual bool is_read(Span /*sentence*/, std::size_t /*at*/) { return true; }
  // Whether any tokens at all may stand at `at` of a valid sentence, as in the arguments of a
  // macro.
  virtual bool is_lawless(Span /*sentence*/, std::size_t /*at*/) { return false; }
  // Queries so far.
  [[nodiscard]] virtual std::uint64_t cost() const = 0;
};

// A valid sentence that the hypothesis must derive.
struct Example {
  Sentence sentence;
  int times_lost = 0;
};

// A phrase that fits a nonterminal, and that the nonterminal may lack.
struct Lesson {
  NonterminalId rule;
  Sentence phrase;
};

// What one example added, with its neighbours. What helped in one place is tried in others.
struct Chunk {
  Sentence phrase;
  Token before = none;
  Token after = none;
  Sentence displaced;  // how what stood between the same states begins; empty for an insertion
  bool operator==(const Chunk&) const = default;
};

// Where a token is valid that is not valid everywhere in its nonterminal, as `break` in a loop.
struct ScopedToken {
  NonterminalId rule;
  Context inside;
  Context outside;
  Sentence phrase;
};

// What the oracle has shown, apart from the hypothesis built on it.
struct Evidence {
  std::vector<Sentence> seeds;
  std::vector<Example> examples;
  std::vector<Chunk> chunks;
  std::map<Token, ScopedToken> scoped;
  Sentence banned;                                     // tokens that did more harm than good
  absl::flat_hash_map<std::uint64_t, int> complaints;  // how often each led to nothing
  absl::flat_hash_map<std::uint64_t, int> objections;  // likewise, less those that were overcome
  absl::flat_hash_set<std::uint64_t> seen;             // runs of up to three tokens in seeds
  absl::flat_hash_set<std::uint64_t> neighbours;  // pairs and triples of tokens in valid sentences
  absl::flat_hash_set<std::uint64_t> tested;      // combinations that a test has passed through
  absl::flat_hash_map<std::uint64_t, int> times;  // how often each fault or change has recurred
  absl::flat_hash_set<std::uint64_t> refused;     // ways on that a state is known to lack
  absl::flat_hash_set<std::uint64_t> forsaken;    // examples that did more harm than good
  absl::flat_hash_set<std::uint64_t> tried;       // changes of structure, which are tried once
  struct Tally {
    double taken = 0;
    double refused = 0;
  };
  absl::flat_hash_map<std::uint64_t, Tally> offers;  // how each way on fared at other states
};

// How many phrases stand for a nonterminal when a call of it is tried.
inline constexpr std::size_t call_probes = 10;
// How many marks a state or a nonterminal keeps.
inline constexpr std::size_t max_marks = 4;

// One language being learned. The same steps learn the syntax of a program over tokens, a format
// over characters, and the spelling of one token.
class Study {
 public:
  Study(const Alphabet& alphabet, Informant& asked, std::uint64_t seed)
      : informant(asked), network(alphabet), random(seed) {}

  // While one lives and the hypothesis grows, what only a check refuses counts as valid. Each edge
  // needs a verdict, but to follow the checks between edges would shred the hypothesis.
  class Forgiving {
   public:
    explicit Forgiving(Study& study, bool on = true)
        : study_(study),
          was_(std::exchange(study.forgiving_, on && study.stage == Stage::growing)) {}
    Forgiving(const Forgiving&) = delete;
    Forgiving& operator=(const Forgiving&) = delete;
    ~Forgiving() { study_.forgiving_ = was_; }

   private:
    Study& study_;
    bool was_;
  };

  std::vector<bool> valid(std::span<const Sentence> sentences) {
    return forgiving_ ? informant.well_formed(sentences) : informant.valid(sentences);
  }
  bool valid(const Sentence& sentence) { return valid(std::span(&sentence, 1)).front(); }
  [[nodiscard]] bool explains(Span sentence) const {
    return derives(network, Network::root, sentence);
  }

  // What can be said against a phrase of the nonterminal without a question.
  [[nodiscard]] bool has_shape(NonterminalId rule, Span phrase) const;
  // Nonterminal membership: one query for each context, up to the first refusal.
  std::vector<bool> fit(NonterminalId rule, std::span<const Sentence> phrases);
  bool fits(NonterminalId rule, const Sentence& phrase) {
    return fit(rule, std::span(&phrase, 1)).front();
  }
  // Asks in growing batches, and returns the index of the first that does not fit, or `none`.
  std::size_t first_misfit(NonterminalId rule, std::span<const Sentence> phrases);
  // Whether the phrase reads as its very tokens in each context. One that a context drops, such as
  // a newline in brackets, would pass there unseen.
  [[nodiscard]] bool is_normal(NonterminalId rule, Span phrase) const;
  // The contexts that judge the phrase.
  [[nodiscard]] std::vector<Context> contexts(NonterminalId rule, Span phrase) const;
  // One context in which the hypothesis calls the nonterminal.
  [[nodiscard]] const Context& home(NonterminalId rule, Span phrase) const;

  // Whether the suffix is in the state's meaning.
  bool goes_on(StateId state, Span suffix) {
    return fits(network[state].owner, join(network[state].access, suffix));
  }

  // Up to `count` phrases that stand for a nonterminal in a new place, the most telling first.
  std::vector<Sentence> probes(NonterminalId rule, std::size_t count);
  // The same, from among those that are most like the seeds.
  std::vector<Sentence> usual_probes(NonterminalId rule, std::size_t count);
  // A call whose sample is short, and unlikely to pass for anything else where it stands.
  Label call_of(NonterminalId rule);
  // Whether the sample and the probes of `callee` fit `rule` between the two texts.
  bool takes_call(NonterminalId rule, const Context& place, NonterminalId callee,
                  std::size_t count);
  bool takes_witness(NonterminalId rule, const Context& place, NonterminalId callee);
  // The nonterminals that can be called, those that derive the most first.
  [[nodiscard]] std::vector<NonterminalId> rules_by_size() const;

  // Whether the seeds, or the examples, would be read less far without the move.
  [[nodiscard]] bool seeds_need(const Move& move) const;
  [[nodiscard]] bool examples_need(const Move& move) const;
  // Drops the move for good, with the examples that needed it.
  void abandon(const Move& move);

  // Undoes all changes since the copy was made, and does not set out on them again.
  void go_back(const Network& earlier);

  void note_neighbours(Span sentence);
  // How unlike the seeds the text is: 0 if they show every three neighbours of it.
  [[nodiscard]] double oddity(Span text) const;
  // How many neighbours of the sentence, with its two ends, are none in any seed.
  [[nodiscard]] std::size_t strange_pairs(Span sentence) const;
  void note_seed(Span seed);
  // How well valid sentences vouch for `middle` between the two texts: 0 if a pair is unheard of.
  [[nodiscard]] int plausibility(Span left, Span middle, Span right) const;

  Informant& informant;
  Network network;
  Evidence evidence;
  Random random;
  std::vector<Lesson> lessons;  // not yet learned
  enum class Stage : std::uint8_t {
    growing,  // a call that fits only in part waits, since an early copy must learn everything
              // again
    pruning,  // it gets a copy, and nothing is generalised any more, so that the repairs end
  } stage = Stage::growing;
  std::size_t max_size = none;  // up to which pruning makes copies
  [[nodiscard]] bool affords_copies() const {
    return stage == Stage::pruning && network.size() < max_size;
  }
  static constexpr std::uint64_t never = -1;
  std::uint64_t grows_until = never;  // the cost at which the present effort is over
  std::uint64_t earned = 0;           // by how much each new example puts that off
  [[nodiscard]] bool has_effort_left() const { return informant.cost() < grows_until; }
  [[nodiscard]] bool is_growing() const { return stage == Stage::growing && has_effort_left(); }

  // Each step of consolidation looks only at what has changed since this version of the network.
  struct {
    std::uint64_t spread = 0;
    std::uint64_t shared = 0;
    std::uint64_t factored = 0;
    std::uint64_t pruned = 0;
    std::uint64_t sampled = 0;
  } versions;
  std::uint64_t factors_from = 0;  // the cost before which no nonterminal is sought

 private:
  [[nodiscard]] const ScopedToken* scope_of(NonterminalId rule, Span phrase) const;
  bool fits_elsewhere(NonterminalId rule, const Sentence& phrase);
  [[nodiscard]] std::uint64_t kind_of(Token token) const;
  [[nodiscard]] Sentence outline(Span text) const;
  [[nodiscard]] bool needs(Span sentence, const Move& move) const;

  struct Cover {
    std::uint64_t version = 0;
    std::vector<Sentence> phrases;
    Sentence sample;
  };
  const Cover& cover_of(NonterminalId rule);
  [[nodiscard]] Sentence choose_sample(NonterminalId rule, std::span<const Sentence> phrases) const;

  std::map<NonterminalId, Cover> covers_;
  bool forgiving_ = false;
};

}  // namespace gramlearn::learning
