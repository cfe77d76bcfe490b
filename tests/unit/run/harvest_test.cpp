#include "run/harvest/harvest.hpp"

#include <algorithm>
#include <filesystem>

#include "gramlearn/files.hpp"
#include "gramlearn/process_oracle.hpp"
#include "gramlearn/words.hpp"
#include "unit/oracle/fixtures.hpp"

namespace gramlearn {
namespace {

using Paths = std::vector<std::filesystem::path>;

// The size of the list if the word is missing.
std::size_t rank_in(const Texts& words, std::string_view word) {
  return std::ranges::find(words, word) - words.begin();
}

bool holds(const Texts& words, std::string_view word) {
  return rank_in(words, word) < words.size();
}

class Harvest : public InFolder {
 protected:
  Texts from_content(const std::string& content, const Texts& seeds) {
    write_file(path("parser"), content, Durability::cached);
    return harvest_words(Paths{path("parser")}, seeds);
  }

  static Texts from_command(Texts command, const ProcessOptions& options = {}) {
    ProcessOracle oracle(std::move(command), options);
    return harvest_words(oracle, Texts{"'onlyinseed'"});
  }
};

TEST_F(Harvest, WordsNearThoseOfTheSeedsComeFirst) {
  std::string filler;
  for (char first = 'a'; first <= 'z'; ++first) {
    for (char second = 'a'; second <= 'z'; ++second) {
      filler += std::string("'q") + first + second + "' ";
    }
  }
  const std::string script = filler + "'zork' 'blip' '<<=' 'frob' " + filler;
  EXPECT_GT(rank_in(from_content(script, {"other words"}), "blip"), 600);
  const Texts words = from_content(script, {"ZORK x; FROB y"});
  EXPECT_LT(rank_in(words, "blip"), 4);
  EXPECT_LT(rank_in(words, "<<="), 4);
}

TEST_F(Harvest, SuffixesFollowWholeWords) {
  EXPECT_EQ(from_content("'elif'", {}), (Texts{"elif", "lif", "if"}));
}

TEST_F(Harvest, ByteCodeGivesItsCountedStrings) {
  const Texts words = from_content(std::string("\0\xDA\x05queryZ\x08mutationr\0", 20), {});
  EXPECT_EQ(Texts(words.begin(), words.begin() + 2), (Texts{"query", "mutation"}));
}

TEST_F(Harvest, PointersTellWhereASharedSuffixStarts) {
  // These are nowhere in the file as strings of their own.
  const Texts words = find_keywords(read_file("/usr/bin/luac5.4"));
  EXPECT_TRUE(holds(words, "if"));
  EXPECT_TRUE(holds(words, "or"));
  EXPECT_FALSE(holds(words, "seif"));
}

TEST_F(Harvest, ALibrarysPackedTableIsTakenApart) {
  const Texts words = harvest_words(Paths{"/usr/bin/sqlite3"},
                                    Texts{"select a from t where b like c order by d limit 1"});
  for (const char* keyword : {"INSERT", "VACUUM", "UNBOUNDED", "ISNULL", "AUTOINCREMENT"}) {
    EXPECT_LT(rank_in(words, keyword), 6000) << keyword;
  }
  EXPECT_FALSE(holds(words, "LC_MESSAGES"));  // of the C library
}

TEST_F(Harvest, AWrapperLeadsToTheProgramThatItExecs) {
  EXPECT_LT(
      rank_in(from_content("#!/bin/sh\nexec luac5.4 -p -\n", {"while x do return end"}), "repeat"),
      30);
}

TEST_F(Harvest, FilesThatTheOracleReadsCountButNotItsInput) {
  write_file(path("table"), "'fromtable'");
  const Texts words = from_command(shell("cat $1 " + path("table") + " | tail -1"));
  EXPECT_TRUE(holds(words, "fromtable"));
  EXPECT_FALSE(holds(words, "onlyinseed"));
}

TEST_F(Harvest, TheFirstRunGivesWhatLaterRunsGive) {
  write_file(path("source"), "'cached' 'sourced'");
  const Texts command = shell("cd " + path("") + "; cat cache || head -c 8 source >cache");
  const Texts first = from_command(command);
  EXPECT_TRUE(holds(first, "cached"));
  EXPECT_EQ(first, from_command(command));
}

TEST_F(Harvest, AWorkerIsGivenItsInputByTheProtocol) {
  write_file(path("table"), "'fromtable'");
  const std::string script = "read count; read size; test $size = 12 && cat " + path("table");
  EXPECT_TRUE(holds(from_command({"sh", "-c", script}, {.driver = Driver::lines}), "fromtable"));
}

TEST_F(Harvest, ItHeedsTheBudgetOfTheRun) {
  ProcessOracle oracle(shell("true"), {});
  const Texts seeds{"if"};
  EXPECT_TRUE(holds(harvest_within({.max_seconds = 1e6}, oracle, seeds), "esac"));
  EXPECT_EQ(harvest_within({.max_seconds = 0}, oracle, seeds), Texts{});
  EXPECT_THROW(harvest_within({.interrupted = [] { return true; }}, oracle, seeds), Stopped);
}

TEST_F(Harvest, AnOracleThatHangsStillGivesItsWords) {
  EXPECT_TRUE(
      holds(from_command(shell("sleep 600 & sleep 600"), {.timeout_seconds = 0.1}), "esac"));
}

}  // namespace
}  // namespace gramlearn
