#include <gtest/gtest.h>

#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "support/expect_error.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

std::string ebnf_error(std::string_view text) {
  return message_of<InputError>([&] { read_ebnf(text, "g"); });
}

std::string plain_json_error(std::string_view text) {
  return message_of<InputError>([&] { read_json(text, "g"); });
}

TEST(NativeFormats, KeepTheLanguageOfRandomGrammars) {
  const std::u32string awkward{U'"', U'\'', U'\\', U']',   U'^',   U'-',     U',',
                               U'#', U'\0', U'\n', 0xDCFF, 0x2028, 0x10FFFF, U'é'};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::u32string letters{awkward[random() % awkward.size()],
                                 awkward[random() % awkward.size()]};
    const Grammar grammar = small::random_grammar(random, letters);
    const small::Strings sentences = small::language(grammar, 4);
    ASSERT_EQ(small::language(read_ebnf(write_ebnf(grammar)), 4), sentences) << write_ebnf(grammar);
    ASSERT_EQ(small::language(read_json(write_json(grammar)), 4), sentences) << write_json(grammar);
  }
}

TEST(NativeFormats, RoundTripEveryKindOfClass) {
  const std::vector<CharSet> pieces{CharSet(0, 0x1F),    CharSet(' ', '+'),
                                    CharSet(','),        CharSet('-'),
                                    CharSet('.', '['),   CharSet('\\'),
                                    CharSet(']'),        CharSet('^'),
                                    CharSet('_', 0x7F),  CharSet::unicode() - CharSet(0, 0x7F),
                                    CharSet::raw_bytes()};
  for (unsigned chosen = 0; chosen < 1U << pieces.size(); ++chosen) {
    CharSet chars;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      chars |= (chosen >> piece & 1U) != 0 ? pieces[piece] : CharSet();
    }
    const Grammar grammar{{{"s", zero_or_more(one_of(chars))}}};
    ASSERT_EQ(read_ebnf(write_ebnf(grammar)), grammar) << write_ebnf(grammar);
  }
  EXPECT_EQ(write_chars(CharSet::unicode() - CharSet('"') - CharSet('\\')), R"([^"\\])");
  EXPECT_EQ(write_chars(CharSet::any() - CharSet('"')), R"(~["])");
}

TEST(NativeFormats, SpellWordsInAnyCase) {
  const Grammar grammar = read_ebnf(R"(s ::= "If-"i+ "x"in  in ::= [Oo] [nN] [Zz]?)");
  EXPECT_EQ(write_ebnf(grammar), "s ::= (\"if\"i [-])+ \"x\" in\nin ::= \"on\"i [Zz]?\n");
  EXPECT_EQ(read_ebnf(write_ebnf(grammar)), grammar);
  EXPECT_TRUE(small::language(grammar, 6).contains(U"iF-xOn"));
}

TEST(NativeFormats, WrapLongRulesWithoutPadding) {
  const std::string text =
      R"(statement ::= "if" condition "then" statement ("else" statement)?
  | "while" condition "do" statement
  | "for" condition "in" condition "where" condition "ordered" "by" condition
    ("limit" condition | "offset" condition)*
condition ::= "alpha" | "bravo" | "charlie" | "delta" | "echo" | "foxtrot" | "golf" | "hotel"
  | "india" | "juliett"
)";
  EXPECT_EQ(write_ebnf(read_ebnf(text)), text);
}

TEST(NativeFormats, RespellNamesThatTheyCannotHold) {
  const Grammar grammar{{{"<a b>", sequence({reference(1), reference(2), reference(3)})},
                         {"a_b", literal(U"1")},
                         {"a_b", literal(U"2")},
                         {"", literal(U"3")}}};
  EXPECT_MENTIONS(write_ebnf(grammar), "a_b_2 ::= a_b a_b_3 rule\n");
  EXPECT_EQ(small::language(read_json(write_json(grammar)), 3), small::Strings{U"123"});
}

TEST(NativeFormats, ReadFilesAsPeopleSaveThem) {
  const Grammar clean = read_ebnf("größe ::= 数 \"é\"\n  | \"#\"\n数 ::= [0-9]\n");
  for (const std::string_view text : {
           "\xEF\xBB\xBFgröße ::= 数 \"é\"\r\n  | \"#\"\r\n\r\n数 ::= [0-9]\r\n",
           "größe\t::=\t数\t'é'\n\t|\t'#'\n数::=[0-9]",
           "# Gr\xF6\xDF in Latin-1\rgröße\r::= 数 \"\\u00E9\" # why\r| \"\\x23\"\r数 ::= [0-9] # "
           "end",
       }) {
    EXPECT_EQ(read_ebnf(text), clean) << text;
  }
  EXPECT_EQ(read_json("\xEF\xBB\xBF{\r\n\t\"rules\": {\"b\": [[]], \"a\": [[{\"text\": "
                      "\"\\udcff\\ud83d\\ude00\"},\r\n"
                      "{\"rule\": \"b\"}]]}, \"start\": \"a\"}"),
            read_ebnf(R"(a ::= "\xFF😀" b  b ::= "")"));
}

TEST(NativeFormats, LocateMistakesInEbnf) {
  EXPECT_EQ(ebnf_error("a ::= b\nb ::= \"é\" valeu\n"),
            "g:2:11: rule \"valeu\" is not defined; define it, or correct the name\n"
            "  b ::= \"é\" valeu\n"
            "            ^");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"# nothing\n", "g:1:1: the grammar has no rules"},
      {"a ::= \"x\"\na ::= \"y\"", "g:2:1: rule \"a\" is already defined on line 1"},
      {"a = \"x\"", "g:1:1: expected a rule"},
      {"a ::= \"x\"\nb = a", "g:2:3: a rule is a name, then ::="},
      {"a ::= \"x\nb ::= \"y\"", "g:1:7: this \" is not closed"},
      {"a ::= \"x\\\"", "g:1:7: this \" is not closed"},
      {"a ::= [x", "g:1:7: this [ is not closed"},
      {"a ::= (a\nb ::= a", "g:1:7: this ( is not closed"},
      {"a ::= a)", "g:1:8: this ) closes nothing"},
      {"a ::= a |\nb ::= a", "g:1:9: nothing follows this |"},
      {"a ::=", "g:1:3: nothing follows this ::="},
      {"a ::= * a", "g:1:7: * follows nothing"},
      {"a ::= [z-a]", "g:1:8: this range runs backwards"},
      {R"(a ::= [\x00-\xFF])", "g:1:8: this range mixes"},
      {R"(a ::= "\d")", "g:1:8: unknown escape"},
      {R"(a ::= "\x4")", "g:1:8: malformed escape"},
      {R"(a ::= "\u{41")", "g:1:8: malformed escape"},
      {R"(a ::= "\uD800")", "g:1:8: this is not a Unicode scalar value"},
      {"a ::= \"\xE9\"", "g:1:8: this byte is not valid UTF-8"},
      {"a ::= “x”", "g:1:7: unexpected \"“\"; put text in straight quotes"},
      {"{\"start\": 1}", "g:1:1: this looks like JSON"},
      {"\xFF\xFE", "g: the file is in UTF-16"}};
  for (const auto& [text, message] : cases) {
    EXPECT_MENTIONS(ebnf_error(text), message);
  }
}

TEST(NativeFormats, LocateMistakesInJson) {
  const std::string head = "{\"start\": \"s\", \"rules\": {\"s\":\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"([[{"rule": "t"}]]}})", "g:2:12: rule \"t\" is not defined"},
      {R"([[{"chars": [[2, 1]]}]]}})", "g:2:14: a range is"},
      {R"([[{"chars": [[1, 1114112]]}]]}})", "g:2:14: a range is"},
      {R"([[{"text": "a", "rule": "s"}]]}})", "g:2:17: a symbol has one key"},
      {R"([[{"text": "\ud800"}]]}})", "g:2:13: half a surrogate pair"},
      {R"([["a"]]}})", "g:2:3: expected '{'"},
      {"[[]]}} x", "g:2:8: expected the end of the file"},
      {std::string(100'000, '['), "g:2:3: expected '{'"}};
  for (const auto& [text, message] : cases) {
    EXPECT_MENTIONS(plain_json_error(head + text), message);
  }
  EXPECT_MENTIONS(plain_json_error(R"({"rules": {}})"), "\"start\" is missing");
}

TEST(NativeFormats, RefuseWhatIsBeyondTheLimits) {
  const auto nested = [](std::size_t depth) {
    std::string text = "s ::= ";
    for (std::size_t level = 0; level < depth; ++level) {
      text += level % 2 == 0 ? "(s " : "(s | ";
    }
    return text + "s" + std::string(depth, ')');
  };
  const Grammar deepest = read_ebnf(nested(limits::grammar_nesting));
  EXPECT_EQ(read_ebnf(write_ebnf(deepest)), deepest);
  EXPECT_MENTIONS(ebnf_error(nested(limits::grammar_nesting + 1)), "nested deeper than the limit");
  EXPECT_MENTIONS(ebnf_error(nested(100'000)), "nested deeper than the limit");
  EXPECT_MENTIONS(ebnf_error("s ::= s" + std::string(100'000, '?')),
                  "nested deeper than the limit");
  EXPECT_MENTIONS(ebnf_error(std::string(limits::grammar_bytes + 1, ' ')), "limit of 32 MiB");
}

}  // namespace
}  // namespace gramlearn
