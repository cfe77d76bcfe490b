#include <algorithm>

#include "fixtures.hpp"

namespace gramlearn {
namespace {

// Longest first, so that what a run leaves in the file would show.
void expect_right_when_forked(const Texts& command) {
  Texts inputs = parentheses(6);
  std::ranges::reverse(inputs);
  ProcessOracle oracle(command, {.driver = Driver::fork, .jobs = 2});
  EXPECT_EQ(oracle.ask(inputs), balanced(inputs));
  // Most answers came from the server alone.
  EXPECT_LT(oracle.executions(), inputs.size() + 20);
  EXPECT_TRUE(oracle.provisional());
}

TEST(ForkServer, ReadsAFileOrStandardInput) {
  expect_right_when_forked({quirky, "none", "@@"});
  expect_right_when_forked({quirky, "none"});
}

TEST(ForkServer, ForksBeforeAThreadStarts) { expect_right_when_forked({quirky, "thread", "@@"}); }

TEST(ForkServer, ForksBeforeAStatUnderAnyName) {
  expect_right_when_forked({quirky, "stat", "@@"});
  expect_right_when_forked({quirky, "stat"});
}

TEST(ForkServer, NoticesASizeThatIsReadOnlyAfterTheInput) {
  expect_right_when_forked({quirky, "late-size", "@@"});
}

// Python stats its standard input as it starts. Its process id changes only if the fork comes
// later.
TEST(ForkServer, PassesAStatWhoseSizeGoesUnread) {
  const std::string script =
      "import os, sys; early = os.getpid(); sys.stdin.read(); sys.exit(early != os.getpid())";
  ProcessOracle oracle({"/usr/bin/python3", "-IS", "-c", script}, {.driver = Driver::fork});
  EXPECT_MENTIONS(message_of<OracleError>([&] { oracle.ask(Texts{"a"}); }), "disagree");
}

TEST(ForkServer, SurvivesAProgramThatTakesOverEverySignal) {
  expect_right_when_forked({quirky, "signals"});
}

TEST(ForkServer, FollowsAWrapperThatOpensTheInputAndExecs) {
  expect_right_when_forked(shell("exec " + quirky + " stat <$1 >/dev/null 2>&1"));
}

TEST(ForkServer, StopsAWrapperBeforeItStartsAChild) {
  expect_right_when_forked(shell(quirky + " none $1 && true"));
  expect_right_when_forked(shell(quirky + "_static none $1 && true"));
}

TEST(ForkServer, AProgramThatCannotPreloadRunsPlainly) {
  const Texts inputs = parentheses(3);
  for (const Texts& command :
       {Texts{quirky + "_static", "none"}, Texts{quirky + "_static", "signals"},
        Texts{"env", "-i", quirky, "none"}}) {
    Texts notices;
    ProcessOracle oracle(command,
                         {.on_notice = [&](const std::string& text) { notices.push_back(text); }});
    EXPECT_EQ(oracle.ask(inputs), balanced(inputs));
    EXPECT_EQ(oracle.driver(), Driver::spawn);
    ASSERT_EQ(notices.size(), 1);
    EXPECT_MENTIONS(notices[0], "static");

    ProcessOracle forced(command, {.driver = Driver::fork});
    EXPECT_MENTIONS(message_of<OracleError>([&] { forced.ask(inputs); }), "use --driver spawn");
  }
}

TEST(ForkServer, ADisagreementInTheFirstBatchStaysUnseen) {
  ProcessOracle oracle({quirky, "pid", "@@"}, {.jobs = 1});
  Texts batch = parentheses(4);
  batch.resize(150, "()()()");
  EXPECT_EQ(oracle.ask(batch), balanced(batch));
  EXPECT_FALSE(oracle.provisional());
}

TEST(ForkServer, ALateSpotCheckWithdrawsEveryAnswer) {
  ProcessOracle oracle({quirky, "pid", "@@"}, {.jobs = 2});
  int starts = 0;
  const Verdicts verdicts = restart_if_withdrawn([&] {
    ++starts;
    oracle.ask(parentheses(4));
    return oracle.ask(Texts(120, "()()()"));
  });
  EXPECT_EQ(starts, 2);
  EXPECT_EQ(verdicts, Verdicts(120, yes));
  EXPECT_EQ(oracle.driver(), Driver::spawn);
}

}  // namespace
}  // namespace gramlearn
