#include "gramlearn/stored_oracle.hpp"

#include "fixtures.hpp"
#include "gramlearn/files.hpp"
#include "oracle/digest.hpp"

namespace gramlearn {
namespace {

class Store : public InFolder {
 protected:
  // What a run that needs these answers has to ask.
  Texts run(const Texts& inputs, const StoreOptions& options) {
    EvenLength inner;
    StoredOracle oracle(inner.oracle, file(), options);
    EXPECT_EQ(oracle.ask(inputs), EvenLength().oracle.ask(inputs));
    oracle.finish();
    return inner.asked;
  }

  // Why `content` cannot be resumed from. The attempt must leave it alone.
  std::string refusal(const std::string& content) {
    write_file(file(), content, Durability::cached);
    std::string message = message_of<InputError>([&] { run({"a"}, {"one", true}); });
    EXPECT_TRUE(read_file(file()) == content);
    return message;
  }

  [[nodiscard]] std::string file() const { return path("answers ?#é.db"); }
};

TEST_F(Store, OldAnswersCountOnlyOnResume) {
  EXPECT_EQ(run({"a", "bb", "crash"}, {"one", true}).size(), 3);
  EXPECT_EQ(run({"crash", "c", "bb", "a"}, {"one", true}), Texts{"c"});
  EXPECT_EQ(run({"a"}, {"one", false}), Texts{"a"});
  EXPECT_EQ(run({"a", "bb"}, {"one", true}), Texts{"bb"});
}

TEST_F(Store, ARunThatAsksNothingDropsNothing) {
  run({"a"}, {"one"});
  run({}, {"one"});
  EXPECT_EQ(run({"a"}, {"one", true}), Texts{});
}

TEST_F(Store, OraclesNeverShareOrDestroyAnswers) {
  run({"a"}, {"one"});
  EXPECT_MENTIONS(message_of<InputError>([&] { run({"a"}, {"two", true}); }), "another oracle");
  EXPECT_EQ(run({"a", "b"}, {"two"}), (Texts{"a", "b"}));
  EXPECT_EQ(run({"a", "b"}, {"one", true}), Texts{"b"});
}

TEST_F(Store, ALongerTimeoutAsksAgain) {
  run({"hang", "a"}, {"one", true, 1});
  EXPECT_EQ(run({"hang", "a"}, {"one", true, 1}), Texts{});
  EXPECT_EQ(run({"hang", "a"}, {"one", true, 2}), Texts{"hang"});
}

TEST_F(Store, RepeatsReachTheOracleAndAreReplayed) {
  for (const std::size_t expected : {3, 0}) {
    EvenLength inner;
    StoredOracle oracle(inner.oracle, file(), {"one", true});
    oracle.ask(Texts{"a"});
    oracle.ask_again(Texts{"a"});
    oracle.ask_again(Texts{"a"});
    EXPECT_EQ(inner.asked.size(), expected);
  }
}

TEST_F(Store, KeepsTheFinishedPartsOfABatch) {
  FunctionOracle failing(
      [](const std::string& input) { return input == "d" ? throw OracleError("gone") : false; });
  const Texts inputs{"a", "b", "c", "d"};
  EXPECT_THROW(StoredOracle(failing, file(), {.identity = "one", .max_batch = 2}).ask(inputs),
               OracleError);
  EXPECT_EQ(run(inputs, {"one", true}), (Texts{"c", "d"}));
}

TEST_F(Store, ASecondRunIsRefused) {
  run({"a"}, {"one"});
  EvenLength inner;
  StoredOracle first(inner.oracle, file(), {"one", true});
  EXPECT_MENTIONS(message_of<InputError>([&] { run({"a"}, {"one"}); }), "another run is using");
  EXPECT_EQ(first.ask(Texts{"a", "bb"}), (Verdicts{no, yes}));
}

TEST_F(Store, DamagedAndForeignFilesAreRefusedAndKept) {
  run(parentheses(7), {"one"});
  const std::string whole = read_file(file());
  const auto with_byte = [&](std::size_t at, char byte) {
    return std::string(whole).replace(at, 1, 1, byte);
  };
  const std::size_t question = whole.find(bytes_of(digest_of("()")));
  constexpr std::size_t version_field = 63;
  constexpr std::size_t application_field = 68;

  EXPECT_MENTIONS(refusal("x"), "not an answer store");
  EXPECT_MENTIONS(refusal("start ::= \"somebody's grammar\"\n"), "not an answer store");
  EXPECT_MENTIONS(refusal(with_byte(application_field, 'x')), "not an answer store");
  EXPECT_MENTIONS(refusal(with_byte(version_field, 3)), "has format 3");
  EXPECT_MENTIONS(refusal(whole.substr(0, whole.size() / 2)), "damaged");
  EXPECT_MENTIONS(refusal(with_byte(question, static_cast<char>(~whole[question]))), "damaged");
}

TEST_F(Store, WithdrawnAnswersAreDroppedAndPlainOnesKept) {
  const Texts command{quirky, "pid", "@@"};
  ProcessOracle plain(command, {.driver = Driver::spawn});
  StoredOracle(plain, file(), {"one"}).ask(Texts{"()"});
  ProcessOracle forked(command);
  StoredOracle(forked, file(), {"one", true}).ask(Texts{"(())"});

  ProcessOracle resumed(command, {.resumed = true});
  StoredOracle oracle(resumed, file(), {"one", true});
  EXPECT_THROW(oracle.ask(Texts{"()()()"}), AnswersWithdrawn);
  const std::uint64_t before = resumed.executions();
  EXPECT_EQ(oracle.ask(Texts{"()", "(())", "()()()"}), Verdicts(3, yes));
  EXPECT_EQ(resumed.executions() - before, 2);
}

// Every later release must read the stores of this one.
TEST_F(Store, ReadsFormatOne) {
  std::filesystem::copy(GRAMLEARN_SOURCE_DIR "/tests/unit/oracle/format_1.db", file());
  EXPECT_EQ(run({"a", "bb", "crash", "hang", "new"}, {"one", true, 1}), Texts{"new"});
}

}  // namespace
}  // namespace gramlearn
