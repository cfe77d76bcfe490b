#include "gramlearn/caching_oracle.hpp"

#include "fixtures.hpp"

namespace gramlearn {
namespace {

template <typename Action>
StopReason stop_of(const Action& action) {
  try {
    action();
  } catch (const Stopped& stopped) {
    return stopped.reason();
  }
  return StopReason::finished;
}

TEST(CachingOracle, AsksAboutEachDistinctInputOnce) {
  EvenLength inner;
  CachingOracle oracle(inner.oracle);
  const std::string nul("a\0", 2);
  EXPECT_EQ(oracle.ask(Texts{"a", nul, "a", ""}), (Verdicts{no, yes, no, yes}));
  EXPECT_EQ(oracle.ask(Texts{"", "b", nul}), (Verdicts{yes, no, yes}));
  EXPECT_EQ(inner.asked, (Texts{"a", nul, "", "b"}));
  EXPECT_EQ(oracle.queries(), 4);
  EXPECT_EQ(oracle.known("b"), no);
  EXPECT_EQ(oracle.known("c"), std::nullopt);
}

TEST(CachingOracle, AnswersUpToTheBudgetAndThenStops) {
  EvenLength inner;
  CachingOracle oracle(inner.oracle, {.max_queries = 3});
  oracle.accepts("a");
  EXPECT_EQ(oracle.queries_left(), 2);
  EXPECT_EQ(stop_of([&] { oracle.ask(Texts{"b", "a", "b", "cc", "d", "e"}); }),
            StopReason::query_budget);
  EXPECT_EQ(inner.asked, (Texts{"a", "b", "cc"}));
  EXPECT_TRUE(oracle.accepts("cc"));
  EXPECT_EQ(stop_of([&] { oracle.ask_again(Texts{"new"}); }), StopReason::query_budget);
}

TEST(CachingOracle, GivesAMessageWithTheFirstAnswerAndCountsAlike) {
  EvenLength inner;
  CachingOracle oracle(inner.oracle, {.max_queries = 3});
  oracle.accepts("a");
  EXPECT_EQ(oracle.ask_with_messages(Texts{"a", "b", "b", "cc"}),
            (Answers{{no}, {no, "odd: b"}, {no}, {yes}}));
  EXPECT_EQ(stop_of([&] { oracle.ask_with_messages(Texts{"d"}); }), StopReason::query_budget);
  EXPECT_EQ(inner.asked, (Texts{"a", "b", "cc"}));
}

TEST(CachingOracle, StopsForTimeAndInterrupts) {
  EvenLength inner;
  CachingOracle late(inner.oracle, {.max_seconds = 0});
  EXPECT_EQ(stop_of([&] { late.accepts("a"); }), StopReason::time_budget);
  CachingOracle interrupted(inner.oracle, {.interrupted = [] { return true; }});
  EXPECT_EQ(stop_of([&] { interrupted.accepts("a"); }), StopReason::interrupted);
  EXPECT_TRUE(inner.asked.empty());
}

TEST(CachingOracle, KeepsTimeoutsAndCrashes) {
  EvenLength inner;
  CachingOracle oracle(inner.oracle);
  oracle.ask(Texts{"crash", "a", "hang", "crash"});
  EXPECT_EQ(oracle.timeouts(), Texts{"hang"});
  EXPECT_EQ(oracle.crashes(), Texts{"crash"});
}

TEST(CachingOracle, AskingAgainShowsAChangeButKeepsTheFirstAnswer) {
  bool answer = false;
  FunctionOracle flipping([&](const std::string&) { return answer = !answer; });
  CachingOracle oracle(flipping);
  EXPECT_TRUE(oracle.accepts("a"));
  EXPECT_EQ(oracle.ask_again(Texts{"a"}), Verdicts{no});
  EXPECT_EQ(oracle.known("a"), yes);
  EXPECT_EQ(oracle.queries(), 1);
}

TEST(FunctionOracle, RefusesTheWrongNumberOfVerdicts) {
  FunctionOracle oracle([](std::span<const std::string>) { return Verdicts{yes}; });
  EXPECT_MENTIONS(message_of<OracleError>([&] { oracle.ask(Texts(2)); }), "1 verdicts for 2");
}

}  // namespace
}  // namespace gramlearn
