// Dovetailing, limits, and teachers other than a grammar.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "gramlearn/errors.hpp"
#include "gramlearn/exact_program.hpp"
#include "gramlearn/function_oracle.hpp"
#include "gramlearn/parse.hpp"
#include "targets.hpp"

namespace gramlearn::support {
namespace {

TEST(Dovetail, TheLearnerWhoseClassFitsWins) {
  const LearnerChoice contexts_only{.algorithm = Algorithm::yokomori, .letter_helpers = false};
  const LearnerChoice simple{.one_nonterminal = true};
  for (const auto& [name, winner] : {std::pair("OddPalindromes", Algorithm::angluin),
                                     std::pair("Example", Algorithm::yokomori)}) {
    for (const bool swapped : {false, true}) {
      std::set<std::string> questions;
      ExactOptions options{.learner = swapped ? simple : contexts_only,
                           .rival = swapped ? contexts_only : simple};
      options.on_event = [&](const Event& event) {
        EXPECT_TRUE(event.kind != Event::Kind::membership ||
                    questions.insert(event.subject).second);
      };
      const ExactlyLearned learned = learn_from(target_named(name), options);
      expect_learned(learned, target_named(name), 11);
      EXPECT_EQ(learned.learner.algorithm, winner) << name;
    }
  }
}

// With this k, listing the candidates of one word takes longer than anyone can wait.
TEST(Dovetail, ALearnerThatStopsAskingLosesItsTurn) {
  const Grammar target = read_ebnf(R"(S ::= "abcdefghijklmnop")");
  const ExactlyLearned learned = learn_from(target, {.learner = {.as_published = true, .k = 30},
                                                     .rival = LearnerChoice{},
                                                     .max_rules = SIZE_MAX});
  expect_learned(learned, target, 16);
  EXPECT_FALSE(learned.learner.as_published);
}

TEST(Limits, EndARunWithItsLastHypothesis) {
  const Grammar target = target_named("Arithmetic");
  for (const Algorithm algorithm : {Algorithm::angluin, Algorithm::yokomori}) {
    const LearnerChoice learner{.algorithm = algorithm};
    const std::uint64_t half = learn_from(target, {.learner = learner}).stats.queries / 2;
    const ExactlyLearned few =
        learn_from(target, {.learner = learner, .budget = {.max_queries = half}});
    EXPECT_EQ(few.stats.stop, StopReason::query_budget);
    EXPECT_LE(few.stats.queries, half);
    EXPECT_TRUE(Parser(few.grammar).accepts("a"));

    const auto stop_with = [&](ExactOptions options) {
      options.learner = learner;
      return learn_from(target, options).stats.stop;
    };
    EXPECT_EQ(stop_with({.budget = {.max_seconds = 0}}), StopReason::time_budget);
    EXPECT_EQ(stop_with({.budget = {.interrupted = [] { return true; }}}), StopReason::interrupted);
    EXPECT_EQ(stop_with({.max_positive_steps = 0}), StopReason::query_budget);
    EXPECT_EQ(stop_with({.max_rules = 3}), StopReason::query_budget);
    EXPECT_EQ(stop_with({.max_answer_bytes = 1000}), StopReason::query_budget);
  }
}

class StubbornTeacher : public Teacher {
 public:
  explicit StubbornTeacher(Question counterexample) : counterexample_(std::move(counterexample)) {}
  Vocabulary vocabulary() override { return {Alphabet::of_characters(U"ab")}; }
  bool member(const Question& question) override { return question.word == U"ab"; }
  Judgement equivalent(const Grammar& /*hypothesis*/, Equivalence /*scope*/) override {
    return {counterexample_};
  }

 private:
  Question counterexample_;
};

TEST(Limits, ATeacherWhoContradictsItselfIsAnError) {
  for (const Algorithm algorithm : {Algorithm::angluin, Algorithm::yokomori}) {
    for (const Question& counterexample :
         {Question{0, U"ab"}, Question{0, U"ax"}, Question{1, U"ab"}}) {
      StubbornTeacher teacher(counterexample);
      EXPECT_THROW(learn_exactly(teacher, {.learner = {.algorithm = algorithm}}), OracleError);
    }
  }
}

TEST(ProgramTeacher, TeachesThroughContextsAndOtherOracles) {
  const Grammar arithmetic = target_named("Arithmetic");
  Parser parser(arithmetic);
  FunctionOracle program([&](std::string_view text) { return parser.accepts(text); });
  FunctionOracle terms([&](std::string_view text) { return parser.accepts(text, 1); });
  const std::vector<std::string> seeds{"a+a*a", "(a+a)*a"};
  const ProgramTeacherOptions teaching{
      .nonterminals = {{"term", &terms}, {"sum", nullptr, "(", ")"}}};
  const ExactlyLearned learned = learn_program_exactly(seeds, program, teaching, {}).learned;
  expect_learned(learned, arithmetic, 7);
  EXPECT_NE(learned.explanation.find("confidence 0.99"), std::string::npos) << learned.explanation;

  const ExactlyLearned stopped =
      learn_program_exactly(seeds, program, teaching, {.budget = {.max_queries = 100}}).learned;
  EXPECT_EQ(stopped.stats.stop, StopReason::query_budget);
  EXPECT_LE(stopped.stats.queries, 100U);
}

TEST(ProgramTeacher, DrawsAsManyWordsAsThePacBoundAsks) {
  FunctionOracle program([](std::string_view) { return true; });
  const std::vector<std::string> seeds{"a"};
  const auto teacher = program_teacher(program, seeds, {.epsilon = 0.1, .delta = 0.05});
  // ceil(ln(i(i+1)/delta)/epsilon) for i = 1, 2
  for (const char* draws : {" 37 draws", " 48 draws"}) {
    const Judgement judgement = teacher->equivalent(read_ebnf("s ::= [a]*"), Equivalence::start);
    EXPECT_NE(judgement.checked.find(draws), std::string::npos) << judgement.checked;
  }
  EXPECT_THROW(program_teacher(program, seeds, {.epsilon = 0}), InputError);
  EXPECT_THROW(program_teacher(program, {}), InputError);
}

TEST(ProgramTeacher, NeverHidesACrash) {
  class Fragile : public Oracle {
    std::vector<Verdict> ask(std::span<const std::string> inputs) override {
      std::vector<Verdict> verdicts;
      for (const std::string& input : inputs) {
        verdicts.push_back(input.empty() ? Verdict::crash : Verdict::accept);
      }
      return verdicts;
    }
  } program;
  const std::vector<std::string> seeds{"a"};
  EXPECT_THROW(learn_exactly(*program_teacher(program, seeds)), OracleError);
  const ExactProgramRun run = learn_program_exactly(seeds, program, {}, {});
  EXPECT_EQ(run.crashes, std::vector<std::string>{""});
  expect_learned(run.learned, read_ebnf("s ::= [a]+"), 5);
}

TEST(PersonTeacher, ResumesWithoutRepeatingAQuestion) {
  const std::filesystem::path file =
      std::filesystem::path(GRAMLEARN_BINARY_DIR) / "person-answers.json";
  std::filesystem::remove(file);
  std::ostringstream screen;
  const auto sit = [&](const std::string& typed, bool resume) {
    std::istringstream keyboard(typed);
    screen.str("");
    return learn_exactly(
        *person_teacher({Alphabet::of_characters(U"ab")}, keyboard, screen, {file, resume}));
  };
  // The empty word; the empty grammar, with a typo and a wrong letter; its counterexample.
  EXPECT_EQ(sit("n\nmaybe\nNo\r\nx\na\ny\nq\n", false).stats.stop, StopReason::interrupted);
  EXPECT_NE(screen.str().find(R"(Is "" in start?)"), std::string::npos) << screen.str();
  EXPECT_THROW(sit("", false), InputError);

  expect_learned(sit("y\n", true), read_ebnf("s ::= [a]"), 3);
  EXPECT_EQ(screen.str().find(R"(Is "")"), std::string::npos);
  EXPECT_EQ(sit("", true).stats.stop, StopReason::finished);
  EXPECT_EQ(screen.str(), "");

  std::ofstream(file) << R"({"gramlearn_answers": 2})";
  EXPECT_THROW(sit("", true), InputError);
}

}  // namespace
}  // namespace gramlearn::support
