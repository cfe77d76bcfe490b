#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "learn/propose/guesses.hpp"
#include "learn/propose/yield.hpp"

namespace gramlearn::learning {

// Looks for positive examples: asks the likeliest guesses first, and learns from those that hold.
class Queue {
 public:
  explicit Queue(Study& study) : study_(study) {}

  struct Effort {
    std::uint64_t (*patience)(std::size_t size);  // queries in a row that may bring nothing
    double floor = 1e-5;                          // the least chance that is worth a query
    std::uint64_t limit = none;                   // queries in all,
    std::uint64_t limit_by_tokens = 0;            // and so many more for each pair of tokens in use
    std::function<bool()> has_budget;
  };

  static constexpr double likely = 0.05;

  // Guesses and checks by turns, the likeliest guesses first.
  // Calls `on_checked` whenever the hypothesis has grown and passed its tests.
  void run(const Effort& effort, const std::function<void()>& on_checked = {});

  // Probes the tokens that a wider hypothesis read in some place and this one does not. They were
  // never asked about there, and may go on in another way. Returns whether it learned anything.
  bool revisit(const Network& wider, std::uint64_t limit);

 private:
  struct Entry {
    double chance;
    Guess::Kind kind;
    std::uint32_t place;
    Sentence middle;
    StateId resume;
    double prior;
    double worth;
    std::uint64_t key;
    std::uint64_t likeness;  // of a probe: equal for its token at places that resemble this one
    Yield::Features features;
    bool known;  // its first token is known to exist
    bool sure;   // it is asked however many of its like have failed
    bool fresh;
  };

  // Returns what the guesses that held are worth, or nothing if there were none to ask.
  std::optional<double> run_round(double floor, const std::function<bool()>& may_go_on);
  // With `wider`, only what revisit() asks.
  std::vector<Entry> gather(double floor, const Network* wider = nullptr);
  [[nodiscard]] double chance_of(const Entry& entry) const;
  [[nodiscard]] Sentence phrase_of(const Entry& entry) const;
  [[nodiscard]] const Context& context_of(const Entry& entry) const {
    return places_[entry.place].context;
  }
  bool is_open_question(const Entry& entry);
  double ask(const std::vector<Entry>& batch);
  bool learn_guess(const Entry& entry);
  void learn_ordinary(const Sentence& sentence, std::size_t at);
  [[nodiscard]] bool is_plain(const Entry& entry) const;
  bool learn_probe(const Entry& entry, bool may_search);

  Study& study_;
  Yield yield_;
  std::optional<SeedCounts> counts_;
  std::uint64_t recount_at_ = 0;
  std::vector<Place> places_;
  std::vector<Place> remote_;
  std::size_t offered_ = 0;
  std::uint64_t wasted_ = 0;  // queries for sentences that could not be finished
  absl::flat_hash_set<std::uint64_t> asked_;
  absl::flat_hash_set<std::uint64_t> postponed_;
  absl::flat_hash_set<std::uint64_t> explained_;  // holds only until the hypothesis loses something
  absl::flat_hash_set<std::uint64_t> dead_ends_;  // places with a token that the parser stops at
  absl::flat_hash_map<std::uint64_t, Sentence>
      expected_;  // by place: the tokens that messages name
  absl::flat_hash_map<std::uint64_t, int> successes_;
  absl::flat_hash_map<std::uint64_t, int> refusals_;  // by likeness
  absl::flat_hash_map<std::uint64_t, int> unfinished_;
};

}  // namespace gramlearn::learning
