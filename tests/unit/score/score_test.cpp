#include "gramlearn/score.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "gramlearn/formats.hpp"
#include "gramlearn/function_oracle.hpp"
#include "gramlearn/parse.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

constexpr std::string_view sums = R"x(s ::= n ("+" n)*  n ::= [0-9]+ | "(" s ")")x";

Score score_against_sums(std::string_view grammar) {
  Parser truth(read_ebnf(sums));
  FunctionOracle oracle([&](const std::string& text) { return truth.accepts(text); });
  const std::vector<std::string> tests{"1", "12+3", "(1+2)+3", "((4))"};
  return score(read_ebnf(grammar), tests, oracle, {.samples = 400});
}

TEST(Score, IsPerfectForTheRightGrammar) {
  const Score result = score_against_sums(sums);
  EXPECT_EQ(result.f1, 1);
  EXPECT_EQ(result.rejection, 1);
  EXPECT_GT(result.near_misses, 20U);
}

TEST(Score, LosesRecallForANarrowGrammar) {
  const Score result = score_against_sums(R"(s ::= [0-9]+ ("+" [0-9]+)*)");
  EXPECT_EQ(result.precision.value, 1);
  EXPECT_EQ(result.recall, 0.5);
  EXPECT_DOUBLE_EQ(result.f1, 2.0 / 3);
  EXPECT_EQ(result.unparsed_tests, (std::vector<std::string>{"((4))", "(1+2)+3"}));
}

TEST(Score, LosesPrecisionAndRejectionForALooseGrammar) {
  const Score result = score_against_sums("s ::= [0-9()+]*");
  EXPECT_EQ(result.recall, 1);
  EXPECT_LT(result.precision.value, 0.5);
  EXPECT_EQ(result.rejection, 0);
  EXPECT_EQ(result.precision.invalid.at(0), "");
  EXPECT_TRUE(std::ranges::is_sorted(result.parsed_near_misses, {}, &std::string::size));
}

TEST(Score, IsZeroForTheEmptyLanguage) { EXPECT_EQ(score_against_sums("s ::= s").f1, 0); }

TEST(Score, ReportsTimeoutsAndCrashes) {
  FunctionOracle oracle([](std::span<const std::string> inputs) {
    std::vector<Verdict> verdicts;
    for (const std::string& input : inputs) {
      verdicts.push_back(static_cast<Verdict>(input.at(0) - '0'));
    }
    return verdicts;
  });
  const Precision precision =
      measure_precision(draw_sample(read_ebnf(R"(s ::= "0" | "1" | "2" | "3")")), oracle);
  EXPECT_EQ(precision.value, 0.25);
  EXPECT_EQ(precision.samples, 4U);
  EXPECT_EQ(precision.unanswered.timeouts, std::vector<std::string>{"2"});
  EXPECT_EQ(precision.unanswered.crashes, std::vector<std::string>{"3"});
}

TEST(Sample, HoldsOnlySentences) {
  std::mt19937 random(1);
  for (std::uint64_t round = 0; round < 100; ++round) {
    const Grammar grammar = small::random_grammar(random);
    Parser parser(grammar);
    const Sample sample = draw_sample(grammar, {.samples = 6, .seed = round});
    for (const auto* half : {&sample.random, &sample.steered}) {
      for (const std::string& text : *half) {
        ASSERT_TRUE(text.size() > 60 || parser.accepts(text)) << write_ebnf(grammar) << text;
      }
    }
    EXPECT_EQ(std::set(sample.random.begin(), sample.random.end()).size(), sample.random.size());
  }
}

TEST(Sample, ReachesAnAlternativeThatChanceWouldMiss) {
  std::string text;
  for (int level = 0; level < 40; ++level) {
    text += "r" + std::to_string(level) + R"( ::= "." | "-" r)" + std::to_string(level + 1) + '\n';
  }
  const Sample sample = draw_sample(read_ebnf(text + R"(r40 ::= "!")"), {.samples = 200});
  const std::string deepest = std::string(40, '-') + '!';
  EXPECT_EQ(std::ranges::count(sample.random, deepest), 0);
  EXPECT_GT(std::ranges::count(sample.steered, deepest), 0);
}

}  // namespace
}  // namespace gramlearn
