#include "gramlearn/mutator.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>
#include <set>
#include <string>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/text.hpp"
#include "support/json_grammar.hpp"
#include "support/random_ebnf.hpp"

namespace gramlearn {
namespace {

using testing::json_grammar;

std::set<std::string> mutants(Mutator& mutator, std::string_view input, int count) {
  std::set<std::string> results;
  for (int round = 0; round < count; ++round) {
    results.emplace(mutator.mutate(input, 200).value());
  }
  return results;
}

// Checks on the way that every offer is a shorter sentence.
std::string trimmed(const Grammar& grammar, std::string input,
                    const std::function<bool(std::string_view)>& keeps) {
  Mutator mutator(grammar);
  Parser parser(grammar);
  std::size_t offers_left = mutator.begin_trim(input);
  while (const auto offer = mutator.next_trim()) {
    EXPECT_GT(offers_left--, 0U);
    EXPECT_LT(offer->size(), input.size());
    EXPECT_TRUE(parser.accepts(*offer)) << quote(*offer) << " from " << quote(input);
    if (keeps(*offer)) {
      input = *offer;
      mutator.keep_trim();
    }
  }
  return input;
}

TEST(Mutator, EveryResultIsASentenceWithinTheBound) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Grammar grammar = seed == 0 ? json_grammar() : testing::random_ebnf(seed);
    Mutator mutator(grammar, seed);
    Parser parser(grammar);
    std::string input = "not a sentence";
    for (int round = 0; round < (seed == 0 ? 3000 : 50); ++round) {
      input = mutator.mutate(input, seed == 0 ? 100 : 12).value();
      ASSERT_LE(input.size(), seed == 0 ? 100U : 12U);
      ASSERT_TRUE(parser.accepts(input)) << write_ebnf(grammar) << quote(input);
    }
  }
}

TEST(Mutator, InsertsDeletesNestsAndSplices) {
  Mutator mutator(json_grammar());
  ASSERT_TRUE(mutator.add(R"({"key from elsewhere":0})"));
  const std::set<std::string> results = mutants(mutator, "[[12345],true,null]", 20'000);
  for (const char* expected :
       {"[[12345],true,null,null]", "[[12345],null]", "[12345]", "[[[12345],true,null],true,null]",
        "[[12345],false,null]", R"([[12345],"key from elsewhere",null])"}) {
    EXPECT_TRUE(results.contains(expected)) << expected;
  }
  EXPECT_FALSE(results.contains("[[12345],true,null]"));
}

TEST(Mutator, TheSeedDecidesTheResults) {
  Mutator first(json_grammar(), 1);
  Mutator second(json_grammar(), 1);
  Mutator other(json_grammar(), 2);
  const std::set<std::string> results = mutants(first, "[1]", 50);
  EXPECT_EQ(mutants(second, "[1]", 50), results);
  EXPECT_NE(mutants(other, "[1]", 50), results);
}

TEST(Mutator, SaysWhenNoSentenceFits) {
  EXPECT_FALSE(Mutator(read_ebnf(R"(s ::= "abc")")).mutate("abc", 2));
  EXPECT_THROW(Mutator(read_ebnf("s ::= s")), InputError);
}

TEST(Mutator, AvoidsAlternativesOfAstronomicalSize) {
  std::string ebnf = "s ::= \"a\"+ | r0\nr50 ::= \"b\"\n";
  for (int rule = 0; rule < 50; ++rule) {
    ebnf += fmt::format("r{0} ::= r{1} r{1}\n", rule, rule + 1);
  }
  Mutator mutator(read_ebnf(ebnf));
  for (const std::string& result : mutants(mutator, "aa", 200)) {
    EXPECT_EQ(result, std::string(std::max<std::size_t>(result.size(), 1), 'a'));
  }
}

TEST(Mutator, GivesUpOnAParseThatWouldTakeHours) {
  Mutator mutator(read_ebnf(R"(s ::= s s | "a")"));
  const std::string input(100'000, 'a');
  EXPECT_FALSE(mutator.add(input));
  EXPECT_TRUE(mutator.mutate(input, 10));
}

TEST(Trimming, KeepsWhatMatters) {
  const auto has_needle = [](std::string_view text) { return text.find("\"hit\"") != text.npos; };
  EXPECT_EQ(
      trimmed(json_grammar(), R"( [1, {"a": [true, "hit", 2.5e3], "b": null}, "x"] )", has_needle),
      R"("hit")");
}

TEST(Trimming, OffersOnlySentencesWhateverIsKept) {
  Random random(0);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Grammar grammar = seed % 3 == 0 ? json_grammar() : testing::random_ebnf(seed);
    for (const std::string& input :
         generate(grammar, {.count = 8, .seed = seed, .max_bytes = 24})) {
      trimmed(grammar, input, [&](std::string_view) { return random.below(4) == 0; });
    }
  }
}

TEST(Trimming, LeavesOtherInputsAlone) {
  Mutator mutator(json_grammar());
  EXPECT_GT(mutator.begin_trim("[1, 2]"), 0U);
  EXPECT_EQ(mutator.begin_trim("[1, 2"), 0U);
  EXPECT_FALSE(mutator.next_trim());
}

TEST(Trimming, HandlesADerivation100000Deep) {
  const std::string deep = std::string(100'000, '(') + std::string(100'000, ')');
  Mutator mutator(read_ebnf(R"ebnf(s ::= "(" s ")" | "()")ebnf"));
  EXPECT_EQ(mutator.begin_trim(deep), 1024U);
  EXPECT_EQ(mutator.next_trim(), "()");
  EXPECT_NE(mutator.mutate(deep, deep.size()), deep);
}

}  // namespace
}  // namespace gramlearn
