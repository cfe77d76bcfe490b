#include <fmt/core.h>

#include <set>

#include "fixtures.hpp"
#include "oracle/process/output.hpp"
#include "oracle/process/pace.hpp"

namespace gramlearn {
namespace {

// The output of a program under either driver. Forty copies outlast the fork server's spot checks.
class Printing : public InFolder, public ::testing::WithParamInterface<Driver> {
 protected:
  static Answers ask(const std::string& script, const Texts& inputs, ProcessOptions options = {}) {
    options.driver = GetParam();
    options.jobs = 3;
    return ProcessOracle(shell(script), options).ask_with_messages(inputs);
  }
  static Verdicts judge(const std::string& script, const Texts& inputs,
                        const ProcessOptions& options) {
    return verdicts_of(ask(script, inputs, options));
  }
};

INSTANTIATE_TEST_SUITE_P(Drivers, Printing, ::testing::Values(Driver::spawn, Driver::fork),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Printing, EachRejectionHasItsOwnErrorsAndThenItsOutput) {
  Texts inputs;
  Answers expected;
  for (int n = 0; n < 40; ++n) {
    inputs.push_back(std::to_string(n));
    expected.push_back(n % 3 == 0 ? Answer{yes} : Answer{no, fmt::format("bad {0}\nout {0}\n", n)});
  }
  EXPECT_EQ(
      ask("n=$(cat $1); echo out $n; printf \"bad $n\" >/dev/stderr; exit $((n % 3))", inputs),
      expected);
}

TEST_P(Printing, TheInputHasOneNameInEveryJob) {
  EXPECT_EQ(ask("echo $1:1 $(basename $1) $(dirname $1) $TMPDIR/x; exit 1", Texts(40, ""),
                {.suffix = ".c"}),
            Answers(40, {no, "input.c:1 input.c . $TMPDIR/x\n"}));
  EXPECT_EQ(ask("case $1 in */Main.java) echo $1; exit 1; esac", Texts(40, ""),
                {.suffix = ".c", .input_name = "Main.java"}),
            Answers(40, {no, "Main.java\n"}));
}

TEST_P(Printing, AFloodIsCutAndACrashKeepsItsMessage) {
  EXPECT_EQ(ask("head -c 20000000 /dev/zero | tee /dev/stderr; exit 1", {""}),
            (Answers{{no, std::string(Answer::max_message_bytes, '\0')}}));
  EXPECT_EQ(ask("echo boom >&2; exit 134", {""}), (Answers{{Verdict::crash, "boom\n"}}));
}

TEST_P(Printing, PatternsOverruleTheStatus) {
  const Texts inputs{"fine", "a\nerror: b\n", "no error", "error: \xff!", ""};
  EXPECT_EQ(judge("cat $1", inputs, {.reject_if = "^error: .+$"}),
            (Verdicts{yes, no, yes, no, yes}));
  EXPECT_EQ(judge("cat $1 >&2", {"", "x"}, {.reject_if = "."}), (Verdicts{yes, no}));

  const std::string fails_loudly = "cat $1 >&2; test ! -s $1";
  const Texts errors{"", "no such table", "syntax error", "no such table, syntax error", "other"};
  EXPECT_EQ(judge(fails_loudly, errors, {.accept_if = "no such", .reject_if = "syntax"}),
            (Verdicts{yes, yes, no, no, no}));
  EXPECT_EQ(judge(fails_loudly, errors, {.accept_if = "", .reject_if = "syntax"}),
            (Verdicts{yes, yes, no, no, yes}));
  EXPECT_EQ(judge("echo fine; exit 139", {""}, {.accept_if = "fine"}), Verdicts{Verdict::crash});
}

TEST_P(Printing, AProgramThatAlwaysSucceedsMustMatchAcceptIf) {
  EXPECT_EQ(judge("cat $1", {"valid\n", "invalid\n", ""}, {.accept_if = "^valid$"}),
            (Verdicts{yes, no, no}));
}

TEST_P(Printing, PatternsSeeTheWholeOutputButNotTheTemporaryFolder) {
  const std::string script = "yes | head -c 3000000; cat $1; yes | head -c 6000000";
  EXPECT_EQ(judge(script, {"error\n", "fine\n"}, {.timeout_seconds = 60, .reject_if = "^error|^$"}),
            (Verdicts{no, yes}));
  EXPECT_EQ(judge("echo $1", {""}, {.reject_if = "gramlearn|[0-9]"}), Verdicts{yes});
}

TEST_P(Printing, AMissingProgramGivesNoVerdict) {
  const auto failure = [](const std::string& script, const ProcessOptions& options = {}) {
    return message_of<OracleError>([&] { ask(script, {"", "x", ""}, options); });
  };
  EXPECT_MENTIONS(failure("no-such-parser $1"), "no-such-parser: not found");
  EXPECT_MENTIONS(failure("no-such-parser $1", {.reject_if = "."}), "status 127");
  EXPECT_MENTIONS(failure("test -s $1 || no-such-parser"), "is missing or cannot be run");
  EXPECT_MENTIONS(failure("/dev/null 2>/dev/null"), "status 126");
  EXPECT_MENTIONS(failure("test -s $1 && mkdir " + path("once") + " && exit 127; exit 0"),
                  "status 127");
}

TEST_P(Printing, AParserMayRejectWithStatus127) {
  const std::string script = "test \"$(cat $1)\" = good || exit 127";
  EXPECT_EQ(judge(script, {"bad", "good"}, {}), (Verdicts{no, yes}));
  ProcessOracle resumed(shell(script), {.driver = GetParam()});
  resumed.expect_valid(Texts{"good"});
  EXPECT_EQ(resumed.ask(Texts{"bad"}), Verdicts{no});
}

TEST(Output, AShortenedPathLosesItsFolderToo) {
  EXPECT_EQ(without_folder_of("/tmp/gramlearn-AbCdEf/000002/input.lua",
                              "luac: ...n-AbCdEf/000002/input.lua:1: near 'a/input.lua'"),
            "luac: ...input.lua:1: near 'a/input.lua'");
}

TEST(Output, BadOptionsAreRefused) {
  const auto refusal = [](const ProcessOptions& options) {
    return message_of<InputError>([&] { ProcessOracle({"true"}, options); });
  };
  EXPECT_MENTIONS(refusal({.accept_if = "a("}), "--accept-if 'a(': missing )");
  EXPECT_MENTIONS(refusal({.reject_if = "(?=a)"}), "--reject-if");
  for (const char* name : {"", "..", "a/b"}) {
    EXPECT_MENTIONS(refusal({.input_name = name}), "not the name of a file");
  }
  EXPECT_MENTIONS(refusal({.driver = Driver::lines, .input_name = "a"}), "remove --input-name");
}

TEST(Output, WhatBearsOnVerdictsIsPartOfTheIdentity) {
  std::set<std::string> identities;
  for (const ProcessOptions& options : std::vector<ProcessOptions>{
           {}, {.input_name = "a"}, {.accept_if = "a"}, {.reject_if = "a"}, {.reject_if = ""}}) {
    EXPECT_TRUE(identities.insert(ProcessOracle({"true"}, options).identity()).second);
  }
}

TEST(Pace, ASlowOracleGetsAnEstimateAndAPointer) {
  EXPECT_EQ(slow_oracle_note(3000, 3, std::nullopt, Driver::spawn), std::nullopt);
  const std::string note = slow_oracle_note(30, 3, std::nullopt, Driver::automatic).value_or("");
  EXPECT_MENTIONS(note, "10 runs a second");
  EXPECT_MENTIONS(note, "17 minutes");
  EXPECT_MENTIONS(note, "3 hours");
  EXPECT_MENTIONS(note, "--driver lines");
  EXPECT_TRUE(slow_oracle_note(30, 3, 500, Driver::lines)
                  .value_or("")
                  .ends_with("500 queries takes about 50 seconds."));
}

}  // namespace
}  // namespace gramlearn
