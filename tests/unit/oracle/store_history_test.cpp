// What a store keeps from one run, and from one format, to the next.

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <future>

#include "fixtures.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/stored_oracle.hpp"
#include "oracle/digest.hpp"
#include "oracle/format_1.hpp"

namespace gramlearn {
namespace {

class History : public InFolder {
 protected:
  // What a resumed run has to ask, which must end with the right answers and messages.
  Texts resume(const Texts& inputs) {
    EvenLength inner;
    EXPECT_EQ(StoredOracle(inner.oracle, file(), {"one", true, 1}).ask_with_messages(inputs),
              EvenLength().oracle.ask_with_messages(inputs));
    return inner.asked;
  }

  void run_unfinished(Oracle& inner, const Texts& inputs) {
    StoredOracle(inner, file(), {"one"}).ask(inputs);
  }

  void run_and_fail(Oracle& inner, const Texts& inputs) {
    const auto run = [&] {
      StoredOracle oracle(inner, file(), {"one"});
      oracle.ask(inputs);
      throw OracleError("the run fails");
    };
    EXPECT_THROW(run(), OracleError);
  }

  void start_from(const std::string& fixture) {
    std::filesystem::copy(GRAMLEARN_SOURCE_DIR "/tests/unit/oracle/" + fixture, file());
  }

  [[nodiscard]] std::string file() const { return path("answers.db"); }

  EvenLength even_;
  FunctionOracle broken_{[](const std::string&) { return false; }};
};

TEST_F(History, MessagesAreKeptEvenIfTheRunWantedNone) {
  run_unfinished(even_.oracle, {"a", "bb", "crash"});
  EXPECT_EQ(resume({"a", "bb", "crash", "ccc"}), Texts{"ccc"});
}

TEST_F(History, ADamagedMessageIsNoticed) {
  run_unfinished(even_.oracle, {"a"});
  std::string content = read_file(file());
  content.at(content.find("odd: a")) = 'x';
  write_file(file(), content);
  EXPECT_MENTIONS(message_of<InputError>([&] { resume({"a"}); }), "damaged");
}

TEST_F(History, RunsThatDoNotFinishLoseNoAnswer) {
  run_unfinished(even_.oracle, {"a", "bb", "c"});
  run_unfinished(even_.oracle, {"a", "d"});
  run_unfinished(even_.oracle, {"a", "e"});
  EXPECT_EQ(even_.asked.size(), 7);
  EXPECT_EQ(resume({"a", "bb", "c", "d", "e"}), Texts{});
}

TEST_F(History, AFailedRunNeitherLosesNorSpoilsAnswers) {
  run_unfinished(even_.oracle, {"a", "bb", "cc"});
  run_and_fail(broken_, {"bb", "dd"});
  run_and_fail(broken_, {"ee"});
  run_and_fail(even_.oracle, {"f", "gg"});
  EXPECT_EQ(resume({"a", "bb", "cc", "dd", "ee", "f", "gg"}), (Texts{"dd", "ee"}));
}

TEST_F(History, OfTwoFailedRunsTheBrokenOneIsNotResumed) {
  run_and_fail(even_.oracle, {"a", "bb"});
  run_and_fail(broken_, {"a", "bb"});
  EXPECT_EQ(resume({"a", "bb"}), Texts{});
}

TEST_F(History, AnOracleThatHasChangedIsResumedWithoutItsOldAnswers) {
  run_unfinished(broken_, {"aa", "bb"});
  run_unfinished(even_.oracle, {"aa"});
  EXPECT_EQ(resume({"aa", "bb"}), Texts{"bb"});
}

TEST_F(History, FormatOneIsAskedAgainOnlyForMessages) {
  start_from("format_1.db");
  EXPECT_EQ(resume({"a", "bb", "crash", "hang"}), (Texts{"a", "crash"}));
  EXPECT_EQ(resume({"a", "bb", "crash", "hang"}), Texts{});
}

// The second repeat of "AB12CDE" had the digest of this.
const std::string lookalike = "CB12CDG";

TEST_F(History, ARepeatIsNoOtherQuestion) {
  ASSERT_EQ(digest_of("AB12CDE", 2), digest_of(lookalike));
  FunctionOracle inner([](const std::string& input) { return input == "AB12CDE"; });
  for (const bool resumed : {false, true}) {
    StoredOracle oracle(inner, file(), {"one", resumed});
    EXPECT_EQ(oracle.ask(Texts{lookalike}), Verdicts{no});
    EXPECT_EQ(oracle.ask_again(Texts(4, "AB12CDE")), Verdicts(4, yes));
    EXPECT_EQ(oracle.ask(Texts{lookalike}), Verdicts{no});
  }
}

// Release 0.1.0 wrote this store: it accepted "AB12CDE", four times again, and rejected "abcdefg".
TEST_F(History, ARepeatInFormatOneAnswersNoOtherQuestion) {
  start_from("format_1_repeats.db");
  Texts asked;
  FunctionOracle inner(
      [&](const std::string& text) { return asked.emplace_back(text) == "AB12CDE"; });
  StoredOracle oracle(inner, file(), {"one", true});
  EXPECT_EQ(oracle.ask(Texts{"AB12CDE", lookalike, "abcdefg"}), (Verdicts{yes, no, no}));
  // Either of the two could be the other's repeat.
  EXPECT_EQ(asked, (Texts{"AB12CDE", lookalike}));
}

// Against a search over the bytes in which the seed can act.
TEST(FormatOne, EveryShortAliasIsFound) {
  int aliases = 0;
  for (std::size_t size = 1; size <= 16; ++size) {
    const std::string repeated = std::string("some longer text").substr(0, size);
    for (std::uint64_t repeat = 1; repeat <= 2; ++repeat) {
      const Digest digest = digest_of(repeated, repeat);
      for (int flips = 0; flips < 1 << 16; ++flips) {
        std::string input = repeated;
        input[0] ^= static_cast<char>(flips);
        input[size > 8 ? size - 8 : size - 1] ^= static_cast<char>(flips >> 8);
        if (digest_of(input) == digest) {
          ++aliases;
          EXPECT_EQ(std::ranges::count(inputs_whose_repeats_alias(input), repeated), 1) << size;
        }
      }
    }
  }
  EXPECT_GE(aliases, 10);
}

// Makes the locks of the calling thread fail, as they do on some network file systems.
void break_file_locks(int error) {
  std::array<sock_filter, 6> filter{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, F_SETLK, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | static_cast<unsigned>(error)),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{filter.size(), filter.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

TEST_F(History, AFileSystemWithoutLocksIsNamedAsTheCause) {
  for (const int error : {ENOLCK, ENOSYS, EOPNOTSUPP}) {
    const std::string message = std::async(std::launch::async, [&] {
                                  break_file_locks(error);
                                  return message_of<InputError>([&] { resume({"a"}); });
                                }).get();
    EXPECT_MENTIONS(message, std::generic_category().message(error));
    EXPECT_MENTIONS(message, "on a local disk with --store");
  }
}

}  // namespace
}  // namespace gramlearn
