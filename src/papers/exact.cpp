#include "gramlearn/exact.hpp"

#include <fmt/core.h>

#include <array>

#include "compare/difference.hpp"
#include "gramlearn/errors.hpp"
#include "papers/learner.hpp"
#include "papers/prune.hpp"
#include "papers/reduce.hpp"
#include "teacher/span_chart.hpp"

namespace gramlearn {
namespace exact {
namespace {

constexpr std::size_t default_k = 2;
constexpr std::size_t max_k = 100;              // bounds the recursion over holes
constexpr std::size_t max_nonterminals = 5000;  // the order of labels is quadratic in them
constexpr std::uint64_t angluin_positive_steps = 5000;
constexpr std::uint64_t yokomori_positive_steps = 20;
constexpr std::size_t max_pruning_attempts = 20;
constexpr std::uint64_t first_slice = 1U << 12U;

std::size_t k_of(const LearnerChoice& choice, const Vocabulary& vocabulary) {
  return choice.k.value_or(vocabulary.k.value_or(default_k));
}

void check_choice(const LearnerChoice& choice, const Vocabulary& vocabulary) {
  if (choice.algorithm == Algorithm::angluin && k_of(choice, vocabulary) > max_k) {
    throw InputError(fmt::format("k is {}, and the cost is exponential in it; use at most {}",
                                 k_of(choice, vocabulary), max_k));
  }
  if (choice.algorithm == Algorithm::angluin && !choice.one_nonterminal &&
      vocabulary.nonterminals.size() > max_nonterminals) {
    throw InputError(
        fmt::format("the teacher has {} nonterminals, and Angluin's learner takes at most {}; use "
                    "a smaller grammar",
                    vocabulary.nonterminals.size(), max_nonterminals));
  }
  if (choice.equivalence == Equivalence::full &&
      (choice.algorithm != Algorithm::angluin || choice.one_nonterminal)) {
    throw InputError(
        "full equivalence queries compare the teacher's nonterminals, which this learner does not "
        "have; use Angluin's learner with all nonterminals, or ordinary queries");
  }
}

std::unique_ptr<Learner> start_learner(Session& session, const LearnerChoice& choice) {
  if (choice.algorithm == Algorithm::yokomori) {
    return choice.as_published ? start_published_yokomori(session)
                               : start_yokomori(session, choice.letter_helpers);
  }
  Signature signature{session.vocabulary().nonterminals, k_of(choice, session.vocabulary()),
                      choice.all_empty_holes};
  if (choice.one_nonterminal) {
    signature.nonterminals.resize(1);
  }
  return choice.as_published ? start_published_angluin(session, std::move(signature))
                             : start_angluin(session, std::move(signature));
}

class ExactRun {
 public:
  ExactRun(Teacher& teacher, const ExactOptions& options)
      : session_(teacher, options),
        choice_(options.learner),
        hypothesis_{{session_.vocabulary().nonterminals[0]}, {}} {
    check_choice(options.learner, session_.vocabulary());
    check_choice(options.rival.value_or(options.learner), session_.vocabulary());
  }

  ExactlyLearned run() {
    std::string explanation;
    try {
      if (session_.options().rival) {
        dovetail();
      } else {
        learn_with(choice_);
      }
      explanation = session_.checked();
    } catch (const LimitReached& reached) {
      session_.stats().stop = StopReason::query_budget;
      explanation = fmt::format("it reached its limit of {}{}", reached.limit, likely_cause());
    } catch (const Stopped& stopped) {
      session_.stats().stop = stopped.reason();
      explanation =
          stopped.reason() == StopReason::interrupted
              ? "it was interrupted"
              : fmt::format("it reached its budget of {}{}",
                            stopped.reason() == StopReason::time_budget ? "time" : "queries",
                            likely_cause());
    }
    if (accepted_ && session_.stats().stop != StopReason::interrupted) {
      session_.stats().stop = StopReason::finished;  // at worst the pruning was cut short
      explanation = session_.checked();
    }
    Grammar grammar = session_.vocabulary().alphabet.from_letters(to_grammar(tidied(hypothesis_)));
    session_.stats().seconds = session_.seconds();
    return {std::move(grammar), session_.stats(), choice_, std::move(explanation)};
  }

 private:
  void learn_with(const LearnerChoice& choice) {
    const ExactOptions& options = session_.options();
    ExactStats& stats = session_.stats();
    const std::uint64_t earlier_steps = stats.positive_steps;
    const std::uint64_t max_steps = options.max_positive_steps.value_or(
        choice.algorithm == Algorithm::angluin ? angluin_positive_steps : yokomori_positive_steps);
    const std::unique_ptr<Learner> learner = start_learner(session_, choice);
    while (true) {
      hypothesis_ = learner->hypothesis();
      choice_ = choice;
      if (options.on_progress) {
        stats.seconds = session_.seconds();
        options.on_progress(stats, hypothesis_.rules.size());
      }
      auto counterexample = session_.equivalent(hypothesis_, choice.equivalence);
      if (!counterexample && choice.prune && !choice.as_published) {
        if (!confirmed(*learner)) {
          continue;
        }
        counterexample = prune_accepted();
      }
      if (!counterexample) {
        return;
      }
      if (!counterexample->unasked) {
        ++(counterexample->positive ? stats.positive_counterexamples
                                    : stats.negative_counterexamples);
      }
      if (counterexample->positive && stats.positive_steps - earlier_steps >= max_steps) {
        throw LimitReached{fmt::format("{} positive steps", max_steps)};
      }
      learner->refine(*counterexample);
    }
  }

  // A limit that strikes from here on leaves the accepted hypothesis as the result.
  bool confirmed(Learner& learner) {
    session_.end_slices();
    accepted_ = true;
    accepted_ = learner.confirm();
    return accepted_;
  }

  // Offers the teacher the accepted hypothesis without its unneeded rules. Sampling sees further
  // into a small grammar, so this may also yield a counterexample to the hypothesis itself.
  std::optional<Counterexample> prune_accepted() {
    const bool angluin = choice_.algorithm == Algorithm::angluin;
    const PlainGrammar whole = angluin ? hypothesis_ : reduced(hypothesis_);
    SpanChart chart(whole);
    for (std::size_t attempt = 0; attempt < max_pruning_attempts; ++attempt) {
      const PlainGrammar part = pruned(whole, angluin ? whole.names.size() : 1, session_);
      if (tidied(part) == tidied(whole)) {
        break;
      }
      const std::optional<Counterexample> counterexample = test_pruned(part, whole);
      if (!counterexample) {
        hypothesis_ = part;
        break;
      }
      chart.parse(counterexample->question.word, session_.interrupted());
      if (chart.derives(counterexample->question.nonterminal) != counterexample->positive) {
        accepted_ = false;
        return counterexample;
      }
    }
    return std::nullopt;
  }

  // The learner compares the two itself first, so that a lenient teacher does not cost it words.
  std::optional<Counterexample> test_pruned(const PlainGrammar& part, const PlainGrammar& whole) {
    session_.trace(Event::Kind::pruning,
                   fmt::format("{} of {} rules suffice for every answer so far", part.rules.size(),
                               whole.rules.size()));
    // One rule is missing wherever the two differ, so short samples through each rule find it.
    const CompareOptions checks{.max_work = 100'000,
                                .samples_per_alternative = 8,
                                .samples = 0,
                                .max_sample_seconds = 0,
                                .interrupted = session_.interrupted()};
    const Comparison lost =
        find_difference(to_grammar(whole), to_grammar(part), 0, session_.vocabulary().alphabet,
                        checks, WitnessWanted::short_one);
    if (lost.witness) {
      const bool member = session_.member(0, lost.witness->text);
      return Counterexample{{0, lost.witness->text}, member, true};
    }
    auto counterexample = session_.equivalent(part, choice_.equivalence);
    session_.stats().pruning_queries += counterexample && counterexample->unasked ? 0 : 1;
    return counterexample;
  }

  // A learner may loop without asking anything, so a turn ends after a fixed amount of work. Turns
  // start afresh with twice the work: answers are shared, so that repeats no question, and the
  // whole costs a constant factor more than the better learner alone.
  void dovetail() {
    const std::array choices{session_.options().learner, *session_.options().rival};
    std::array<bool, 2> gave_up{};
    for (std::uint64_t slice = first_slice;; slice *= 2) {
      for (std::size_t turn = 0; turn < choices.size(); ++turn) {
        if (gave_up[turn]) {
          continue;
        }
        session_.trace(Event::Kind::turn, name_of(choices[turn]), fmt::format("{} steps", slice));
        session_.start_slice(slice);
        try {
          learn_with(choices[turn]);
          return;
        } catch (const SliceOver&) {
          continue;
        } catch (const LimitReached&) {
          if (accepted_ || gave_up[1 - turn]) {
            throw;
          }
          gave_up[turn] = true;
        }
      }
    }
  }

  [[nodiscard]] std::string name_of(const LearnerChoice& choice) const {
    return choice.algorithm == Algorithm::yokomori
               ? "Yokomori"
               : fmt::format("Angluin with k = {}{}", k_of(choice, session_.vocabulary()),
                             choice.one_nonterminal ? " and one nonterminal" : "");
  }

  // Yokomori's bound on positive counterexamples, read backwards, is a fact about the language.
  std::string likely_cause() {
    const ExactStats& stats = session_.stats();
    if (session_.options().rival) {
      return "; neither learner had a hypothesis accepted";
    }
    if (choice_.as_published) {
      return "; as published, a learner spends one equivalence query on every wrong rule";
    }
    if (stats.positive_steps == 0) {
      return {};
    }
    if (choice_.algorithm == Algorithm::yokomori) {
      return fmt::format(
          ". After {} positive counterexamples of up to {} letters, no strongly c-deterministic "
          "grammar with fewer than {} nonterminals fits. Either the language is outside that "
          "class, or it needs a higher limit or shorter counterexamples",
          stats.positive_counterexamples, stats.longest_counterexample,
          stats.positive_counterexamples + 1);
    }
    return fmt::format(
        ". It was still adding rules after {} positive steps; either no grammar with k = {} over "
        "these nonterminals fits, or it needs a higher limit",
        stats.positive_steps, k_of(choice_, session_.vocabulary()));
  }

  [[nodiscard]] PlainGrammar tidied(const PlainGrammar& grammar) const {
    if (choice_.equivalence == Equivalence::full) {
      return grammar;
    }
    return choice_.algorithm == Algorithm::yokomori && !choice_.as_published ? reduced(grammar)
                                                                             : trimmed(grammar);
  }

  Session session_;
  LearnerChoice choice_;  // whose hypothesis is the latest
  PlainGrammar hypothesis_;
  bool accepted_ = false;
};

}  // namespace
}  // namespace exact

ExactlyLearned learn_exactly(Teacher& teacher, const ExactOptions& options) {
  return exact::ExactRun(teacher, options).run();
}

std::string to_string(const Event& event) {
  constexpr std::array labels{"member?", "equivalent?", "replay", "uncovered", "nonterminal",
                              "add",     "drop",        "refute", "prune",     "turn"};
  return fmt::format("{:<11} {}{}{}", labels.at(static_cast<std::size_t>(event.kind)),
                     event.subject, event.detail.empty() ? "" : ": ", event.detail);
}

}  // namespace gramlearn
