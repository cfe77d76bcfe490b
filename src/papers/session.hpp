#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/exact.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

struct Counterexample {
  Question question;
  bool positive = false;  // the teacher says yes and the hypothesis no
  bool unasked = false;   // found without an equivalence query
};

// Ends a run at one of the limits of ExactOptions.
struct LimitReached {
  std::string limit;
};

// Ends the turn of a dovetailed learner.
struct SliceOver {};

// Everything a teacher has said, by word.
class Answers {
 public:
  explicit Answers(std::size_t nonterminals) : nonterminals_(nonterminals) {}

  // Words are numbered in the order of their first mention.
  std::size_t number(std::u32string_view word);
  [[nodiscard]] std::size_t words() const { return words_.size(); }
  [[nodiscard]] const Word& word(std::size_t number) const { return words_[number]; }

  [[nodiscard]] std::optional<bool> find(std::size_t word, RuleId nonterminal) const {
    return answers_[word * nonterminals_ + nonterminal];
  }
  void record(std::size_t word, RuleId nonterminal, bool member);
  // The words of the answers, in the order in which those came.
  [[nodiscard]] const std::vector<std::uint32_t>& log() const { return log_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::size_t nonterminals_;
  std::deque<Word> words_;
  absl::flat_hash_map<std::u32string_view, std::size_t> numbers_;
  std::vector<std::optional<bool>> answers_;
  std::vector<std::uint32_t> log_;
  std::size_t bytes_ = 0;
};

// Stands between the learners and the teacher: caches, counts, traces and enforces the limits.
class Session {
 public:
  Session(Teacher& teacher, const ExactOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  Session(Session&&) = delete;
  Session& operator=(Session&&) = delete;
  ~Session();

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  [[nodiscard]] const ExactOptions& options() const { return options_; }
  [[nodiscard]] const Answers& answers() const { return answers_; }
  [[nodiscard]] double seconds() const;
  // For long work to poll. It heeds the time budget too.
  [[nodiscard]] const std::function<bool()>& interrupted() const { return interrupted_; }
  ExactStats& stats() { return stats_; }

  bool member(RuleId nonterminal, std::u32string_view word);
  std::vector<bool> members(std::span<const Question> questions);
  // Asks even if the answer is known, as the papers do; dovetailed learners still share answers.
  bool member_uncached(RuleId nonterminal, std::u32string_view word);

  // None if the teacher accepts; checked() then says on what grounds.
  std::optional<Counterexample> equivalent(const PlainGrammar& hypothesis, Equivalence scope);
  [[nodiscard]] const std::string& checked() const { return checked_; }

  // Learners report their work here, which throws when a slice, the time or the patience ends.
  void spend(std::size_t steps);
  void start_slice(std::uint64_t steps) { slice_end_ = work_ + steps; }
  void end_slices() { slice_end_.reset(); }
  void require_rules_within_limit(std::size_t rules) const;

  // Several words can lead to the same candidate; this is true for the first report of it.
  bool first_refutation(std::string text) { return refutations_.insert(std::move(text)).second; }

  // Callers test tracing() first, since formatting costs more than most steps.
  [[nodiscard]] bool tracing() const { return static_cast<bool>(options_.on_event); }
  void trace(Event::Kind kind, std::string subject, std::string detail = {}) const;
  [[nodiscard]] std::string show(RuleId nonterminal, std::u32string_view word) const;

 private:
  void ask(std::span<const Question> questions);
  void record(const Question& question, bool member);
  void require_valid(const Question& counterexample, std::size_t nonterminals) const;

  Teacher& teacher_;
  const ExactOptions& options_;
  std::function<bool()> interrupted_;
  Vocabulary vocabulary_;
  Answers answers_;
  std::vector<Counterexample> shared_counterexamples_;
  std::string checked_;
  absl::flat_hash_set<std::string> refutations_;  // traced since the last equivalence query
  ExactStats stats_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t work_ = 0;
  std::uint64_t next_poll_ = 0;
  std::optional<std::uint64_t> slice_end_;
};

}  // namespace gramlearn::exact
