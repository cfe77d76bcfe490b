#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "gramlearn/budget.hpp"
#include "gramlearn/grammar.hpp"
#include "gramlearn/teacher.hpp"

namespace gramlearn {

enum class Algorithm : std::uint8_t {
  // D. Angluin (1987), Learning k-bounded context-free grammars. Learns any context-free grammar
  // from a teacher who answers for each nonterminal, in time polynomial for fixed k.
  angluin,
  // T. Yokomori, On learning a class of context-free languages in polynomial time. Learns the
  // strongly c-deterministic languages from plain membership and equivalence queries.
  yokomori,
};

struct LearnerChoice {
  Algorithm algorithm = Algorithm::angluin;
  // No refinements, only the repairs needed to halt.
  bool as_published = false;
  // After acceptance, offer the teacher the same grammar without the rules that no answer needs.
  bool prune = true;

  // Angluin: the most nonterminals in a right side. Default: the teacher's own, else 2.
  std::optional<std::size_t> k;
  // Angluin: use the start symbol alone, and so plain membership queries.
  bool one_nonterminal = false;
  // Angluin: never put off the empty holes of a word that has very many candidates. This keeps the
  // positive steps within |P| instead of 2^k |P|, and is slow with many nullable nonterminals.
  bool all_empty_holes = false;
  // Angluin: have every nonterminal checked, not just the start.
  Equivalence equivalence = Equivalence::start;

  // Yokomori: one extra nonterminal for each letter.
  bool letter_helpers = true;
};

// One line of a trace.
struct Event {
  enum class Kind : std::uint8_t {
    membership,    // subject: the question; detail: the answer
    equivalence,   // subject: the hypothesis's size; detail: the answer
    replay,        // subject: an earlier answer that the hypothesis contradicts
    uncovered,     // subject: the pair whose candidates join the pool
    context,       // subject: a new nonterminal of Yokomori's learner
    rule_added,    // subject: a rule that enters the hypothesis
    rule_dropped,  // subject: a rule that leaves it although nothing refutes it
    rule_refuted,  // subject: a wrong rule; detail: the evidence
    pruning,       // subject: the size of the smaller grammar that is tried next
    turn,          // subject: the dovetailed learner that starts a slice
  };

  Kind kind;
  std::string subject;
  std::string detail;
};

std::string to_string(const Event& event);

struct ExactStats {
  std::uint64_t queries = 0;  // membership queries put to the teacher
  std::uint64_t equivalence_queries = 0;
  std::uint64_t pruning_queries = 0;  // those of them that offered a pruned grammar
  // A word that only the pruning lost is not counted as a counterexample.
  std::uint64_t positive_counterexamples = 0;
  std::uint64_t negative_counterexamples = 0;
  // Steps also count the counterexamples that the learner found among its own earlier answers.
  std::uint64_t positive_steps = 0;
  std::uint64_t negative_steps = 0;
  std::size_t contexts = 0;
  std::size_t longest_counterexample = 0;
  double seconds = 0;
  // query_budget stands for every limit on size or count; the explanation names it.
  StopReason stop = StopReason::finished;
};

struct ExactOptions {
  LearnerChoice learner;
  // A second learner. The two take turns of equal work and share all answers; the first to have a
  // hypothesis accepted wins.
  std::optional<LearnerChoice> rival;

  Budget budget;  // max_queries counts membership queries
  // Outside its class a learner would go on for ever, so these limits always apply.
  std::uint64_t max_equivalence_queries = 100'000;
  // Default: 5,000 for Angluin, and 20 for Yokomori, who needs fewer than there are nonterminals.
  std::optional<std::uint64_t> max_positive_steps;
  std::size_t max_rules = 200'000;
  std::size_t max_contexts = 1000;
  std::size_t max_answer_bytes = std::size_t{512} << 20U;

  std::function<void(const Event&)> on_event;
  // Called with each new hypothesis and its number of rules.
  std::function<void(const ExactStats&, std::size_t)> on_progress;
};

struct ExactlyLearned {
  Grammar grammar;  // classes and tokens are written out
  ExactStats stats;
  LearnerChoice learner;  // whose grammar this is
  // Finished: what the teacher checked before accepting. Otherwise: why the run stopped.
  std::string explanation;
};

// Learns the teacher's language. At a limit it returns the last hypothesis. Throws InputError for
// options that do not fit together, and OracleError for a teacher who contradicts itself.
ExactlyLearned learn_exactly(Teacher& teacher, const ExactOptions& options = {});

}  // namespace gramlearn
