#include "gramlearn/words.hpp"

#include <algorithm>

#include "gramlearn/files.hpp"
#include "gramlearn/program.hpp"
#include "support/expect_error.hpp"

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

TEST(Words, ABadEntryIsLocated) {
  const auto refusal = [](std::string_view text) {
    return message_of<InputError>([&] { read_words(text, "w"); });
  };
  EXPECT_MENTIONS(refusal("\"a\"\nb=\"open\n"), "w:2:1: this is not a dictionary entry");
  EXPECT_MENTIONS(refusal("a=\"x\\n\""), "w:1:5: a dictionary has no such escape");
  EXPECT_MENTIONS(refusal("a=\"\\x4\""), "no such escape");
  EXPECT_MENTIONS(refusal("\xFF\xFEi"), "UTF-16");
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
