#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "fixtures.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

constexpr double short_timeout = 0.3;

// What holds for a program under either driver.
class Program : public InFolder, public ::testing::WithParamInterface<Driver> {
 protected:
  static Verdicts ask(Texts command, const Texts& inputs, ProcessOptions options = {.jobs = 2}) {
    options.driver = GetParam();
    return ProcessOracle(std::move(command), options).ask(inputs);
  }

  // Those in a file of process ids that still run, after a killed one has had time to die.
  static Texts survivors(const std::string& list) {
    Texts alive;
    std::istringstream pids(read_file(list));
    for (std::string pid; pids >> pid;) {
      const auto runs = [&] { return access(("/proc/" + pid + "/exe").c_str(), F_OK) == 0; };
      for (int wait = 0; wait < 200 && runs(); ++wait) {
        usleep(10'000);
      }
      if (runs()) {
        alive.push_back(pid);
      }
    }
    return alive;
  }
};

INSTANTIATE_TEST_SUITE_P(Drivers, Program, ::testing::Values(Driver::spawn, Driver::automatic),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Program, AnswersInOrderForAnyJobsAndEitherChannel) {
  const Texts inputs = parentheses(5);
  EXPECT_EQ(ask({quirky, "none", "@@"}, inputs, {.jobs = 1}), balanced(inputs));
  EXPECT_EQ(ask({quirky, "none"}, inputs, {.jobs = 7}), balanced(inputs));
  EXPECT_EQ(ask({quirky, "none"}, {}), Verdicts{});
}

TEST_P(Program, GetsExactBytesInAFileWithTheSuffix) {
  const std::string bytes = std::string("\0\r\n\xff", 4) + std::string(200'000, 'x');
  write_file(path("wanted"), bytes);
  const std::string script = "case @@ in *.toml) cmp @@ " + path("wanted") + ";; *) exit 1; esac";
  EXPECT_EQ(ask({"sh", "-c", script}, {bytes + "x", bytes, ""}, {.jobs = 1, .suffix = ".toml"}),
            (Verdicts{no, yes, no}));
}

TEST_P(Program, HangsAndCrashesAreNoRejections) {
  const Texts inputs{"hang", "()", "crash", "(", "()"};
  const Verdicts expected{Verdict::timeout, yes, Verdict::crash, no, yes};
  const ProcessOptions options{.jobs = 1, .timeout_seconds = short_timeout};
  EXPECT_EQ(ask({quirky, "none", "@@"}, inputs, options), expected);
  EXPECT_EQ(ask(shell(quirky + " none $1; exit $?"), {"crash"}), Verdicts{Verdict::crash});
  EXPECT_EQ(ask(shell("kill -SEGV $$"), Texts(30, "")), Verdicts(30, Verdict::crash));
}

TEST_P(Program, ATimeoutThatDoesNotRecurIsNotAnAnswer) {
  const Texts slow_once = shell("mkdir " + path("seen") + " && sleep 60; exit 0");
  EXPECT_EQ(ask(slow_once, {"a"}, {.timeout_seconds = short_timeout}), Verdicts{yes});
}

TEST_P(Program, MayFloodItsOutput) {
  EXPECT_EQ(ask(shell("head -c 50000000 /dev/zero | tee /dev/stderr"), {"a"}), Verdicts{yes});
  ProcessOracle endless({"yes"}, {.driver = GetParam(), .timeout_seconds = 0.1});
  EXPECT_MENTIONS(endless.explain(""), "ran past the timeout of 0.1 s and printed \"y\\ny\\n");
}

TEST_P(Program, MayIgnoreItsInput) {
  EXPECT_EQ(ask({"true"}, Texts(12, std::string(1 << 20, 'x'))), Verdicts(12, yes));
}

TEST_P(Program, MayDeleteReplaceOrRewriteItsInput) {
  const Texts inputs = parentheses(4);
  for (const char* damage : {"rm $1", "rm $1; mkdir $1", "echo x >>$1", "ln -sf /dev/null $1"}) {
    const std::string script = fmt::format("exec <$1; {} none; s=$?; {}; exit $s", quirky, damage);
    EXPECT_EQ(ask(shell(script), inputs), balanced(inputs)) << damage;
  }
}

TEST_P(Program, LeavesNoProcessOrFile) {
  // The second sleep leaves the process group; the loop waits until it has.
  const std::string script = fmt::format(
      "sleep 60 & echo $! >>{0}; setsid sh -c 'echo $$ >>{0}; touch $0; exec sleep 60' $1.left & "
      "until rm $1.left; do sleep 0.01; done; mktemp >{1}",
      path("pids"), path("file"));
  EXPECT_EQ(ask(shell(script), {"a", "b"}), Verdicts(2, yes));
  EXPECT_EQ(survivors(path("pids")), Texts{});
  EXPECT_FALSE(exists(std::filesystem::path(read_file(path("file"))).parent_path()));
}

TEST_P(Program, AnInterruptEndsEveryJobAndTheOracleGoesOn) {
  write_file(path("pids"), "");
  bool armed = true;
  const auto three_hang = [&] {
    return armed && std::ranges::count(read_file(path("pids")), '\n') == 3;
  };
  ProcessOracle oracle(
      shell("test -s $1 || exit 0; sleep 60 & echo $! >>" + path("pids") + "; wait"),
      {.driver = GetParam(), .jobs = 3, .timeout_seconds = 100, .interrupted = three_hang});
  EXPECT_THROW(oracle.ask(Texts(9, "x")), Stopped);
  armed = false;
  EXPECT_EQ(oracle.ask(Texts(9, "")), Verdicts(9, yes));
  EXPECT_EQ(survivors(path("pids")), Texts{});
}

TEST_P(Program, TheTimeBudgetEndsARun) {
  EXPECT_THROW(ask({quirky, "none"}, {"hang"}, {.timeout_seconds = 100, .max_seconds = 0.05}),
               Stopped);
}

TEST_P(Program, OneThatCannotRunIsExplained) {
  const auto message = [&](const Texts& command) {
    return message_of<OracleError>([&] { ask(command, {"a"}); });
  };
  const auto script = [&](const std::string& text) {
    write_file(path("script"), text);
    std::filesystem::permissions(path("script"), std::filesystem::perms::owner_all);
    return Texts{path("script")};
  };
  write_file(path("data"), "");
  EXPECT_MENTIONS(message({}), "no oracle was given");
  EXPECT_MENTIONS(message({"no-such-parser"}), "no-such-parser: the oracle was not found");
  EXPECT_MENTIONS(message({"jq . @@"}), "a word of its own");
  EXPECT_MENTIONS(message({path("data")}), "chmod +x");
  EXPECT_MENTIONS(message(script("#!/bin/sh\r\nexit 0\r\n")), "CRLF");
  EXPECT_MENTIONS(message(script("exit 0\n")), "#! line");
}

class Spawn : public InFolder {};

TEST_F(Spawn, RunsTheProgramExactlyOncePerInput) {
  ProcessOracle oracle(shell("printf . >>" + path("tally")), {.driver = Driver::spawn});
  oracle.ask(Texts(25, "a"));
  EXPECT_EQ(read_file(path("tally")).size(), 25);
  EXPECT_EQ(oracle.executions(), 25);
}

TEST_F(Spawn, JobsRunAtTheSameTime) {
  const std::string meet = fmt::format(
      "printf . >>{0}; until test $(wc -c <{0}) -ge 6; do sleep 0.02; done", path("arrived"));
  ProcessOracle oracle(shell(meet), {.driver = Driver::spawn, .jobs = 6, .timeout_seconds = 20});
  EXPECT_EQ(oracle.ask(Texts(6, "")), Verdicts(6, yes));
  EXPECT_EQ(oracle.executions(), 6);
}

// Twelve runs of 40 ms share one core, so none ends within its limit at first.
TEST_F(Spawn, OurOwnLoadCausesNoTimeout) {
  cpu_set_t all;
  cpu_set_t one{};
  sched_getaffinity(0, sizeof all, &all);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  ProcessOracle oracle({quirky, "busy"},
                       {.driver = Driver::spawn, .jobs = 12, .timeout_seconds = 0.15});
  EXPECT_EQ(oracle.ask(Texts(12, "()")), Verdicts(12, yes));
  EXPECT_GT(oracle.executions(), 12);
  sched_setaffinity(0, sizeof all, &all);
}

TEST_F(Spawn, ExplainsARejection) {
  EXPECT_EQ(ProcessOracle(shell("echo 'usage: \033parser' >&2; exit 3")).explain(""),
            "exited with status 3 and printed " + quote("usage: \033parser"));
  EXPECT_EQ(ProcessOracle({quirky, "none"}).explain("crash"),
            "was killed by SIGABRT and printed nothing");
}

TEST_F(Spawn, TheIdentityFollowsScriptsButNotLogs) {
  const auto identity_with = [&](const std::string& script, const std::string& log) {
    write_file(path("check.sh"), script);
    write_file(path("log"), log);
    return ProcessOracle({"sh", path("check.sh"), path("log")}).identity();
  };
  EXPECT_EQ(identity_with("true", "1"), identity_with("true", "2"));
  EXPECT_NE(identity_with("true", "1"), identity_with("false", "1"));
  EXPECT_NE(ProcessOracle({"sh", "a b"}).identity(), ProcessOracle({"sh", "a", "b"}).identity());
}

TEST(SplitCommand, SplitsWordsAndLeavesTheRestToAShell) {
  EXPECT_EQ(split_command(" jq  -e '. | a'\"b c\" '' @@"),
            (Texts{"jq", "-e", ". | ab c", "", "@@"}));
  for (const char* line : {"a | b", "a <@@", "A=1 b", "a \"$HOME\""}) {
    EXPECT_EQ(split_command(line), (Texts{"/bin/sh", "-c", line}));
  }
  EXPECT_THROW(split_command("a 'b"), InputError);
}

}  // namespace
}  // namespace gramlearn
