#include "fixtures.hpp"

namespace gramlearn {
namespace {

const Texts harness{quirky + "_harness.so"};

// A worker that runs `per_input` for each input, which must be empty.
Texts shell_worker(const std::string& per_input) {
  return {"sh", "-c",
          "echo ready; while read n; do for i in $(seq $n); do read size; " + per_input +
              "; done; done"};
}

std::string failure_of(const Texts& command, Driver driver) {
  return message_of<Error>([&] { ProcessOracle(command, {.driver = driver}).ask(Texts{""}); });
}

TEST(Lines, TheExampleWorkerGetsExactBytes) {
  ProcessOracle oracle(
      {"/usr/bin/python3", GRAMLEARN_SOURCE_DIR "/examples/workers/json_worker.py"},
      {.driver = Driver::lines, .jobs = 2});
  const std::string large = '"' + std::string(1 << 20, 'x') + '"';
  Texts inputs{"", "[1,\r\n2]\n", std::string("1\0", 2), "\"\xff\"", "\"é\"", large, large + ","};
  Verdicts expected{no, yes, no, no, yes, yes, no};
  for (int number = 0; number < 3000; ++number) {
    inputs.push_back(std::to_string(number) + (number % 3 == 0 ? "" : "]"));
    expected.push_back(number % 3 == 0 ? yes : no);
  }
  EXPECT_EQ(oracle.ask(inputs), expected);
  EXPECT_EQ(oracle.executions(), inputs.size());
}

TEST(Lines, AnInputIsNotBlamedForAWorkerThatDiesOfAge) {
  ProcessOracle oracle(shell_worker("test $((age += 1)) -gt 3 && exit; echo accept"),
                       {.driver = Driver::lines, .jobs = 1});
  EXPECT_EQ(oracle.ask(Texts(10, "")), Verdicts(10, yes));
}

TEST(Lines, TextAfterTheVerdictIsTheMessage) {
  const auto ask = [](const std::string& per_input, ProcessOptions options = {}) {
    options.driver = Driver::lines;
    return ProcessOracle(shell_worker(per_input), options).ask_with_messages(Texts{""}).at(0);
  };
  EXPECT_EQ(ask("echo reject"), Answer{no});
  EXPECT_EQ(ask(R"(printf '%s\n' 'reject  a\nb\\n\q')"), (Answer{no, " a\nb\\n\\q"}));
  EXPECT_EQ(ask("head -c 9000000 /dev/zero >&2; echo accept fine"), Answer{yes});
  EXPECT_EQ(ask("printf 'accept %90000s\\n' error", {.reject_if = "error"}),
            (Answer{no, std::string(Answer::max_message_bytes, ' ')}));
  EXPECT_EQ(ask("echo boom >&2; exit 1"), (Answer{Verdict::crash, "boom\n"}));
  EXPECT_MENTIONS(message_of<OracleError>([&] { ask("exec no-such-parser"); }), "not found");
}

TEST(Harness, EachRejectionHasItsOwnMessage) {
  const Texts inputs = parentheses(8);
  Answers expected = without_messages(balanced(inputs));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].starts_with("))")) {
      expected[i].message = "unopened\n" + inputs[i];
    }
  }
  ProcessOracle oracle(harness, {.driver = Driver::harness, .jobs = 2});
  EXPECT_EQ(oracle.ask_with_messages(inputs), expected);
}

TEST(Lines, BreachesOfTheProtocolAreExplained) {
  const auto failure = [](const Texts& command) { return failure_of(command, Driver::lines); };
  EXPECT_MENTIONS(failure({"false"}), "exited with status 1 before it was ready");
  EXPECT_MENTIONS(failure({"sh", "-c", "no-such-worker"}), "no-such-worker: not found");
  EXPECT_MENTIONS(failure({"echo", "hello"}), "printed \"hello\"");
  EXPECT_MENTIONS(failure({"cat", "/dev/zero"}), "the worker printed");
  EXPECT_MENTIONS(failure(shell_worker("echo maybe")), "printed \"maybe\"");
  EXPECT_MENTIONS(failure(shell_worker("printf 'accept\\naccept\\n'")), "more answers");
  EXPECT_MENTIONS(failure({"cat", "@@"}), "remove the @@");
}

TEST(Harness, BlamesTheRightInputsAndGoesOn) {
  Texts inputs = parentheses(8);
  Verdicts expected = balanced(inputs);
  inputs[300] = "crash";
  expected[300] = Verdict::crash;
  inputs[400] = "hang";
  expected[400] = Verdict::timeout;
  ProcessOracle oracle(harness, {.driver = Driver::harness, .jobs = 2, .timeout_seconds = 0.3});
  EXPECT_EQ(oracle.ask(inputs), expected);
}

TEST(Harness, OneThatCannotLoadIsExplained) {
  EXPECT_MENTIONS(failure_of({"missing.so"}, Driver::harness), "the harness was not found");
  EXPECT_MENTIONS(failure_of({GRAMLEARN_SOURCE_DIR "/LICENSE"}, Driver::harness), "invalid ELF");
  EXPECT_MENTIONS(failure_of({GRAMLEARN_BINARY_DIR "/helpers/fork_server"}, Driver::harness),
                  "undefined symbol: LLVMFuzzerTestOneInput");
}

}  // namespace
}  // namespace gramlearn
