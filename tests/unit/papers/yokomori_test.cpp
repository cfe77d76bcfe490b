#include <gtest/gtest.h>

#include "gramlearn/parse.hpp"
#include "support/long_counterexamples.hpp"
#include "targets.hpp"

namespace gramlearn::support {
namespace {

constexpr LearnerChoice yokomori{.algorithm = Algorithm::yokomori};

// Insists on plain queries, and that a positive counterexample stays derivable. The latter fails if
// a right rule is ever removed.
class WatchfulTeacher : public Teacher {
 public:
  explicit WatchfulTeacher(const Grammar& target) : inner_(grammar_teacher(target, light_checks)) {}

  Vocabulary vocabulary() override { return {inner_->vocabulary().alphabet}; }
  bool member(const Question& question) override {
    EXPECT_EQ(question.nonterminal, 0U);
    return inner_->member(question);
  }
  Judgement equivalent(const Grammar& hypothesis, Equivalence scope) override {
    Parser parser(hypothesis);
    for (const Word& word : positives_) {
      EXPECT_TRUE(parser.accepts(word)) << encode(word);
    }
    Judgement judgement = inner_->equivalent(hypothesis, scope);
    if (judgement.counterexample && inner_->member(*judgement.counterexample)) {
      positives_.push_back(judgement.counterexample->word);
    }
    return judgement;
  }

 private:
  std::unique_ptr<Teacher> inner_;
  std::vector<Word> positives_;
};

ExactStats learn_watched(const Grammar& target, const LearnerChoice& choice, std::size_t length) {
  WatchfulTeacher teacher(target);
  const ExactlyLearned learned = learn_exactly(teacher, {.learner = choice});
  expect_learned(learned, target, length);
  expect_two_standard_form(learned.grammar);

  const ExactStats& stats = learned.stats;
  const std::size_t letters = teacher.vocabulary().alphabet.letters().size();
  const std::size_t n = 1 + letters + stats.contexts;
  const std::size_t longest = stats.longest_counterexample;
  EXPECT_LE(stats.positive_counterexamples, stats.positive_steps);
  EXPECT_LE(stats.positive_steps, stats.contexts);
  EXPECT_LE(stats.contexts, stats.positive_steps * longest * (longest - 1) / 2);
  EXPECT_LE(stats.negative_steps, letters * n * (1 + n + n * n));
  return stats;
}

TEST(Yokomori, LearnsEveryTargetWithinItsBound) {
  for (const Target& target : targets) {
    for (const bool helpers : {true, false}) {
      if (!helpers && (target.needs_helpers || !target.yokomori_positives)) {
        continue;
      }
      SCOPED_TRACE(target.name + (helpers ? "" : " without helpers"));
      const ExactStats stats = learn_watched(
          read_ebnf(target.text), {.algorithm = Algorithm::yokomori, .letter_helpers = helpers}, 9);
      if (target.yokomori_positives) {
        EXPECT_LE(stats.positive_steps, *target.yokomori_positives);
      }
    }
  }
}

TEST(Yokomori, LearnsSmallTargetsAsPublished) {
  for (const char* name : {"OneLetter", "PrefixTerms", "AnBn", "Dyck", "Doubling"}) {
    SCOPED_TRACE(name);
    learn_watched(target_named(name), {.algorithm = Algorithm::yokomori, .as_published = true}, 6);
  }
}

// Each state is a nonterminal of a strongly c-deterministic grammar, and so is the start.
TEST(Yokomori, LearnsRandomAutomata) {
  std::mt19937 random(6);
  for (std::size_t round = 0; round < 40; ++round) {
    const std::size_t states = 1 + round % 5;
    EXPECT_LE(learn_watched(random_automaton(random, states), yokomori, 7).positive_counterexamples,
              states);
  }
}

// Brackets of its own around each use of a nonterminal make every occurrence exact.
TEST(Yokomori, LearnsRandomBracketGrammars) {
  std::mt19937 random(7);
  for (std::size_t round = 0; round < 12; ++round) {
    const std::size_t count = 1 + round % 3;
    Grammar grammar;
    char32_t letter = 'a';
    for (std::size_t rule = 0; rule < count; ++rule) {
      const Expr leaf = literal({letter++});
      const Expr opening = literal({letter++});
      const Expr node = sequence({opening, reference(random() % count), literal({letter++})});
      grammar.rules.push_back({"N" + std::to_string(rule), choice({leaf, node})});
    }
    EXPECT_LE(learn_watched(grammar, yokomori, 9).positive_counterexamples, count - 1);
  }
}

TEST(Yokomori, LearnsItsExampleFromTwentyLetters) {
  const Grammar example = target_named("Example");
  LongCounterexamples teacher(example, 20);
  const ExactlyLearned learned = learn_exactly(teacher, {.learner = yokomori});
  expect_learned(learned, example, 25);
  EXPECT_GE(learned.stats.longest_counterexample, 20U);
  EXPECT_LE(learned.stats.positive_counterexamples, 4U);
}

TEST(Yokomori, GivesAReducedGrammar) {
  for (const char* name : {"PrefixTerms", "AnBn", "Regular", "Dyck", "Example"}) {
    const Grammar grammar = learn_from(target_named(name), {.learner = yokomori}).grammar;
    const std::vector<small::Strings> languages = small::languages(grammar, 9);
    EXPECT_EQ(std::set(languages.begin(), languages.end()).size(), languages.size())
        << write_ebnf(grammar);
    EXPECT_EQ(std::ranges::count(languages, small::Strings{}), 0);
  }
}

TEST(Yokomori, StopsOutsideItsClassAndSaysWhy) {
  const ExactlyLearned learned = learn_from(
      target_named("OddPalindromes"),
      {.learner = {.algorithm = Algorithm::yokomori, .letter_helpers = false}, .max_contexts = 40});
  EXPECT_EQ(learned.stats.stop, StopReason::query_budget);
  EXPECT_NE(learned.explanation.find("limit of 40 contexts"), std::string::npos);
  EXPECT_NE(learned.explanation.find("c-deterministic"), std::string::npos);
  EXPECT_TRUE(Parser(learned.grammar).accepts("aba"));
}

}  // namespace
}  // namespace gramlearn::support
