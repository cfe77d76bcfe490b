#include "gramlearn/readable.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "support/networks.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

std::string readable_text(std::string_view raw) {
  return write_ebnf(make_readable(read_ebnf(raw)));
}

void expect_same_short_sentences(const Grammar& raw, std::size_t length) {
  const std::string text = write_ebnf(make_readable(raw));
  ASSERT_EQ(small::language(read_ebnf(text), length), small::language(raw, length))
      << write_ebnf(raw) << "became\n"
      << text;
}

void expect_samples_parse(const Grammar& from, const Grammar& with) {
  Parser parser(with);
  for (const std::string& text : generate(from, {.count = 30, .max_bytes = 40, .cover = true})) {
    ASSERT_TRUE(parser.accepts(text)) << text << " of\n"
                                      << write_ebnf(from) << "with\n"
                                      << write_ebnf(with);
  }
}

TEST(Readable, KeepsTheLanguageOfRandomGrammars) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const bool brackets = round % 4 == 0;
    Grammar raw = small::random_grammar(random, brackets ? U"(a)" : U"ab");
    for (Rule& rule : raw.rules) {
      rule.name = random() % 5 == 0 ? rule.name : '_' + rule.name;
    }
    ASSERT_NO_FATAL_FAILURE(expect_same_short_sentences(raw, brackets ? 3 : 5));
  }
}

TEST(Readable, KeepsTheLanguageOfRandomNetworks) {
  std::mt19937 random(2);
  for (int round = 0; round < 60; ++round) {
    const Grammar raw = random_network(random, 3 + random() % 40);
    const Grammar readable = read_ebnf(write_ebnf(make_readable(raw)));
    ASSERT_NO_FATAL_FAILURE(expect_samples_parse(raw, readable));
    ASSERT_NO_FATAL_FAILURE(expect_samples_parse(readable, raw));
    EXPECT_EQ(write_ebnf(make_readable(raw)), write_ebnf(readable));
  }
}

TEST(Readable, WritesListsAndOptions) {
  EXPECT_EQ(readable_text(R"(
    array ::= "[" _1    _1 ::= "]" _4 | name _2    _2 ::= "," _3 | "]" _4    _3 ::= name _2
    _4 ::= ""           name ::= [a-z] _5          _5 ::= [a-z] _5 | "")"),
            "array ::= \"[\" (name (\",\" name)*)? \"]\"\nname ::= [a-z]+\n");
}

TEST(Readable, RestoresAChainOfOptions) {
  EXPECT_EQ(readable_text(R"(
    s ::= "aa" _1 | "bb" _2 | "cc" _3 | "end"    _1 ::= "bb" _2 | "cc" _3 | "end"
    _2 ::= "cc" _3 | "end"                       _3 ::= "end")"),
            "s ::= \"aa\"? \"bb\"? \"cc\"? \"end\"\n");
}

TEST(Readable, MergesClassesAndLoops) {
  EXPECT_EQ(readable_text(R"(
    string ::= '"' _1
    _1 ::= [a-m] _3 | [n-z] _1 | "\\" _2 | '"'    _3 ::= [a-z] _1 | "\\" _2 | '"'
    _2 ::= "n" _1 | "t" _1)"),
            R"(string ::= '"' ([a-z] | "\\" [nt])* '"')"
            "\n");
}

TEST(Readable, KeepsKeywordsWholeAndBracketsTogether) {
  EXPECT_EQ(readable_text(R"x(s ::= "else" | "elseif")x"), "s ::= \"else\" | \"elseif\"\n");
  EXPECT_EQ(readable_text(R"x(s ::= "(" s ")" | "call" s "(" s s ")" | "x")x"),
            "s ::= \"(\" s \")\" | \"call\" s \"(\" s s \")\" | \"x\"\n");
}

TEST(Readable, KeepsNestedStatementsRecursive) {
  const std::string text =
      R"(s ::= "while" name s | "{" s* "}" | "print" name ";" | name "=" name ";" | "return;"
name ::= [a-z]
)";
  EXPECT_FALSE(readable_text(text).starts_with("s ::= (")) << readable_text(text);
}

TEST(Readable, NamesRepeatedPhrasesFromTheirContent) {
  const std::string text = readable_text(R"x(
    s ::= "aa" _1 "1" | "bb" _2 "2" | "cc" _1 "3" _4 "5" | "dd" _2 "4" _4 "6" _4
    _1 ::= name _3    _2 ::= name _3    _3 ::= "," ws name _3 | ""
    _4 ::= "unless" ws name ws "then" ws name
    name ::= [a-z]    ws ::= " "*)x");
  EXPECT_NE(text.find("\nnames ::= name (\",\" ws name)*\n"), std::string::npos) << text;
  EXPECT_NE(text.find("\nunless_clause ::= \"unless\""), std::string::npos) << text;
}

TEST(Readable, HandlesTheEmptyLanguageAndTheEmptyString) {
  EXPECT_EQ(readable_text("_s ::= _s \"a\""), "start ::= []\n");
  EXPECT_EQ(readable_text("_s ::= _s | \"\""), "start ::= \"\"\n");
}

// The regular expressions of these automata are exponentially long.
TEST(Readable, DoesNotBlowUp) {
  constexpr int states = 128;
  std::string raw;
  for (int state = 0; state < states; ++state) {
    raw += fmt::format("_{} ::= \"a\" _{} | \"b\" _{}{}\n", state, (2 * state + 1) % states,
                       2 * state % states, 2 * state >= states ? " | \"\"" : "");
  }
  EXPECT_LT(readable_text(raw).size(), 2 * raw.size());
  expect_same_short_sentences(read_ebnf(raw), 8);
}

TEST(Readable, KeepsALongChainWithinTheNestingLimit) {
  constexpr int states = 3000;
  std::string raw;
  for (int state = 0; state < states; ++state) {
    raw += fmt::format("_{} ::= \"k{}\" _{} | \"\"\n", state, state, state + 1);
  }
  const Grammar readable = read_ebnf(readable_text(raw + fmt::format("_{} ::= \"\"", states)));
  std::string text;
  for (int state = 0; state < states; ++state) {
    text += fmt::format("k{}", state);
  }
  EXPECT_TRUE(Parser(readable).accepts(text));
  EXPECT_FALSE(Parser(readable).accepts(text + "k0"));
}

}  // namespace
}  // namespace gramlearn
