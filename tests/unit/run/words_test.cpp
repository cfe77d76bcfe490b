#include "gramlearn/words.hpp"

#include <algorithm>

#include "gramlearn/files.hpp"
#include "gramlearn/program.hpp"
#include "support/expect_error.hpp"
#include "unit/oracle/fixtures.hpp"

namespace gramlearn {
namespace {

using Words = std::vector<std::string>;

TEST(Words, ADictionaryHasLabelsLevelsAndEscapes) {
  EXPECT_EQ(read_words("#comment\n\nkw_if=\"if\"\n  \"a b\"  \ndeep@2 = \"\\\\\\\"\\x00\\xFf\"\n"
                       "again=\"if\"\nempty=\"\""),
            (Words{"if", "a b", std::string("\\\"\0\xff", 4)}));
}

TEST(Words, AListIsTakenLiterally) {
  EXPECT_EQ(read_words("\xEF\xBB\xBF# C words\r\n#include\r\n\twhile \r\n\r\n\\n\r\n\"\r\nnaïve"),
            (Words{"#include", "while", "\\n", "\"", "naïve"}));
}

TEST(Words, BadEntriesArePassedOverAsByAflFuzz) {
  Words warnings;
  const WordOptions options{
      .on_warning = [&](const std::string& text) { warnings.push_back(text); }};
  const std::string text = "b=\"open\n\"\\r\\n\"\nk[2]=\"\\x4\"\n\"" + std::string(129, 'x') + '"';
  EXPECT_EQ(read_words(text, "w", options), (Words{"rn", "x4"}));
  ASSERT_EQ(warnings.size(), 5);
  EXPECT_MENTIONS(warnings[0], "w:1:1: skipped, as this is not a dictionary entry");
  EXPECT_MENTIONS(warnings[1], "w:2:2: the backslash is dropped");
  EXPECT_MENTIONS(warnings[4], "w:4:1: skipped, as it is longer");
}

TEST(Words, Utf16IsRefused) {
  EXPECT_MENTIONS(message_of<InputError>([] { read_words("\xFF\xFEi"); }), "UTF-16");
}

using WordFiles = InFolder;

TEST_F(WordFiles, ALevelFollowsTheName) {
  write_file(path("d"), "a=\"zero\"\nb@1=\"one\"\nc@2=\"two\"\n");
  EXPECT_EQ(load_words(path("d@0")), (Words{"zero"}));
  EXPECT_EQ(load_words(path("d@1")), (Words{"zero", "one"}));
  write_file(path("d@1"), "itself");
  EXPECT_EQ(load_words(path("d@1")), (Words{"itself"}));
}

TEST_F(WordFiles, EachFileOfAFolderIsOneToken) {
  write_file(path("b"), "\"two\"\n");
  write_file(path(".a"), std::string("\0\xff", 2));
  write_file(path("empty"), "");
  write_file(path("README"), std::string(129, 'x'));
  make_folder(path("sub"));
  write_file(path("sub/c"), "below");
  EXPECT_EQ(load_words(path("")), (Words{std::string("\0\xff", 2), "\"two\"\n"}));
}

TEST(Words, AScriptGivesItsQuotedWords) {
  EXPECT_EQ(find_keywords("if word in ('until', \"goto\"): print(\"it's not a keyword\")\n"),
            (Words{"until", "goto"}));
}

TEST(Words, AProgramGivesItsConstantsButNotItsSymbols) {
  const Words found = load_words("/bin/dash");
  for (const char* keyword : {"elif", "esac", "until"}) {
    EXPECT_EQ(std::ranges::count(found, keyword), 1) << keyword;
  }
  EXPECT_EQ(std::ranges::count(found, "sigaction"), 0);
}

TEST(Words, ACutOffProgramIsStillSearched) {
  const std::string header = read_file("/bin/dash").substr(0, 64);
  EXPECT_EQ(find_keywords(header + std::string("\0while\0'<='\0", 12)), (Words{"<=", "while"}));
}

TEST(Seeds, OnlyASharedPlainExtensionIsASuffix) {
  EXPECT_EQ(common_suffix(Words{"a/1.json", "b.c/2.json"}), ".json");
  EXPECT_EQ(common_suffix(Words{"1.json", "2.txt"}), "");
  EXPECT_EQ(common_suffix(Words{"list.json[0]"}), "");
  EXPECT_EQ(common_suffix(Words{"1.a b"}), "");
}

}  // namespace
}  // namespace gramlearn
