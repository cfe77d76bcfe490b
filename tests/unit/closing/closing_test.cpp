#include "learn/closing.hpp"

#include <gtest/gtest.h>

#include "gramlearn/formats.hpp"
#include "gramlearn/function_oracle.hpp"
#include "gramlearn/parse.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

Learned closed(std::string_view grammar, const std::vector<std::string>& seeds,
               FunctionOracle::Predicate accepts) {
  FunctionOracle inner(std::move(accepts));
  CachingOracle oracle(inner);
  oracle.ask(seeds);
  Learned learned{read_ebnf(grammar)};
  learning::close_run(learned, seeds, oracle, 0);
  return learned;
}

bool anything(const std::string& /*input*/) { return true; }

TEST(Closing, SamplesOnlyWhatIsNoSeed) {
  const Learned learned = closed(R"(s ::= "a" | "b" | "c" | "d")", {"a", "b"},
                                 [](const std::string& text) { return text != "d"; });
  EXPECT_EQ(learned.stats.precision_samples, 2);
  EXPECT_NEAR(learned.stats.precision.value_or(0), 0.5, 0.02);
  EXPECT_MENTIONS(learned.stats.warnings.at(0), "almost nothing was generalised");
}

TEST(Closing, DoubtsAGrammarOfBinarySeeds) {
  EXPECT_TRUE(closed(R"(s ::= "PNG" ~[]*)", {"PNG"}, anything).stats.warnings.empty());
  EXPECT_MENTIONS(closed(R"(s ::= "\x89PNG" ~[]*)", {"\x89PNG"}, anything).stats.warnings.at(0),
                  "binary");
}

TEST(Closing, WarnsIfEveryGeneralisationIsWrong) {
  const Learned learned =
      closed(R"(s ::= "a"+)", {"a"}, [](const std::string& text) { return text == "a"; });
  EXPECT_EQ(learned.stats.precision, 0);
  EXPECT_MENTIONS(learned.stats.warnings.at(0), "nothing was generalised");
}

TEST(Closing, AMissedSeedIsNoPhrase) {
  Parser parser(closed(R"x(start ::= "(" start ")" | "a")x", {"b"}, anything).grammar);
  EXPECT_TRUE(parser.accepts("b"));
  EXPECT_TRUE(parser.accepts("((a))"));
  EXPECT_FALSE(parser.accepts("(b)"));
}

TEST(Closing, AMissedSeedLeavesTheTokensAlone) {
  const char* words = "%skip \" \"\ns ::= NAME+\nNAME ::= [a-z]+";
  EXPECT_EQ(closed(words, {"a b"}, anything).grammar, read_ebnf(words));
  Parser parser(closed(words, {"a b", "a ?"}, anything).grammar);
  EXPECT_TRUE(parser.accepts("a ?"));
  EXPECT_TRUE(parser.accepts("c d"));
  EXPECT_FALSE(parser.accepts(" a ?"));
}

}  // namespace
}  // namespace gramlearn
