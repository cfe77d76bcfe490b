#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>

#include "gramlearn/generate.hpp"
#include "gramlearn/limits.hpp"
#include "subjects.hpp"

namespace gramlearn::subjects {
namespace {

std::string failure_of(const Seeds& seeds, const FunctionOracle::Predicate& accepts) {
  try {
    learn_from(seeds, accepts);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(LearnErrors, NameTheCause) {
  EXPECT_TRUE(failure_of({}, sentences_of(terms)).starts_with("there are no seeds"));
  EXPECT_TRUE(
      failure_of({"(", "1"}, sentences_of(terms)).starts_with("the oracle rejects every seed"));
  EXPECT_TRUE(failure_of({"x"}, [](const std::string&) {
                return true;
              }).starts_with("the oracle accepts every probe"));
  EXPECT_TRUE(failure_of({std::string(limits::seed_bytes + 1, 'x')}, sentences_of(terms))
                  .starts_with("seed 1 has 1048577 bytes"));
  EXPECT_TRUE(failure_of({"x", std::string(limits::seed_nesting + 1, '[')}, sentences_of(terms))
                  .starts_with("seed 2 nests brackets"));
}

TEST(LearnErrors, NoticeAnOracleThatChangesItsAnswers) {
  const auto first_time_only =
      [valid = sentences_of(terms), asked = std::make_shared<std::set<std::string>>()](
          const std::string& text) { return valid(text) == asked->insert(text).second; };
  EXPECT_TRUE(
      failure_of(term_seeds(), first_time_only).starts_with("the oracle changes its answers"));
}

TEST(LearnRun, NamesAndSkipsRejectedSeeds) {
  const Learned learned = learn_from({"f(x)", "f(", "y"}, sentences_of(terms));
  EXPECT_EQ(learned.stats.rejected_seeds, std::vector<std::size_t>{1});
  EXPECT_FALSE(Parser(learned.grammar).accepts("f("));
}

TEST(LearnRun, OneSeedGivesOneGrammar) {
  const Learned first = learn_from(term_seeds(), sentences_of(terms), {.seed = 5});
  const Learned second = learn_from(term_seeds(), sentences_of(terms), {.seed = 5});
  EXPECT_EQ(first.grammar, second.grammar);
  EXPECT_EQ(first.stats.queries, second.stats.queries);
}

TEST(LearnRun, AnyBudgetGivesAPreciseGrammarOfAllSeeds) {
  const auto accepts = sentences_of(script);
  for (const std::uint64_t budget : {0, 3, 60, 250, 500, 900}) {
    const Learned learned =
        learn_from(script_seeds(), accepts, {.budget = {.max_queries = budget}});
    EXPECT_EQ(learned.stats.stop, StopReason::query_budget);
    EXPECT_EQ(learned.stats.queries, budget);
    Parser parser(learned.grammar);
    for (const std::string& seed : script_seeds()) EXPECT_TRUE(parser.accepts(seed)) << budget;
    const std::vector<std::string> sample =
        generate(learned.grammar, {.count = 40, .max_bytes = 80});
    EXPECT_GE(10 * std::ranges::count_if(sample, accepts), 9 * std::ssize(sample)) << budget;
  }
}

TEST(LearnRun, ASeedWithNothingNewCostsOneQuery) {
  const std::uint64_t few = learn_from(term_seeds(), sentences_of(terms)).stats.queries;
  Seeds many = generate(read_ebnf(terms), {.count = 500, .max_bytes = 40});
  EXPECT_LT(learn_from(many, sentences_of(terms)).stats.queries, 2 * few + many.size());
}

TEST(LearnSteering, WordsSupplyKeywordsThatTheSeedsLack) {
  const char* unseen = "LOOP { EMIT 1 + x; }";
  EXPECT_FALSE(Parser(learn_from(script_seeds(), sentences_of(script)).grammar).accepts(unseen));
  Parser parser(
      learn_from(script_seeds(), sentences_of(script), {.words = {"EMIT", "WHILE", "total"}})
          .grammar);
  EXPECT_TRUE(parser.accepts(unseen));
  EXPECT_FALSE(parser.accepts("WHILE 1;"));
}

TEST(LearnSteering, FromKeepsTheGrammarAndPaysOnlyForNewSeeds) {
  const Grammar edited = read_ebnf(R"ebnf(
    term  ::= label | label "(" term ("," term)* ")"
    label ::= [a-z]+
  )ebnf");
  const Learned same = learn_from({"f(x)"}, sentences_of(terms), {.from = edited});
  EXPECT_EQ(same.grammar, edited);

  const Learned grown = learn_from(term_seeds(), sentences_of(terms), {.from = edited});
  Parser parser(grown.grammar);
  EXPECT_TRUE(parser.accepts("k(a,[[q(r,s,t)]],[])"));
  EXPECT_FALSE(parser.accepts("[a,b]"));
  EXPECT_EQ(std::ranges::count(grown.grammar.rules, "label", &Rule::name), 1);
  EXPECT_LT(2 * grown.stats.queries, learn_from(term_seeds(), sentences_of(terms)).stats.queries);
}

}  // namespace
}  // namespace gramlearn::subjects
