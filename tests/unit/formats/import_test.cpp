#include "gramlearn/import.hpp"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"

namespace gramlearn {
namespace {

using Importer = Grammar (*)(std::string_view, std::string_view);

// Checks how the first line of the message starts.
void expect_import_error(Importer read, const std::string& text, std::string_view start) {
  try {
    read(text, "g");
    ADD_FAILURE() << "accepted: " << text;
  } catch (const InputError& error) {
    EXPECT_EQ(std::string_view(error.what()).substr(0, start.size()), start);
  }
}

TEST(ImportGbnf, ReadsEveryConstruct) {
  EXPECT_EQ(write_ebnf(read_gbnf(R"(# comment
ws ::= | " " # nothing or a space
root ::= (
    item-1 ws # inside
  )+ "\x41\u00e9\U0001F600\"#" |
  .
item-1 ::= [^a-c\]-] [+-] "x"{2} "y"{1,} "z"{ 0 , 2 })")),
            R"(root ::= (item-1 ws)+ 'Aé😀"#' | [^]
ws ::= "" | " "
item-1 ::= [^\]a-c-] [+-] "x" "x" "y"+ ("z" "z"?)?
)");
}

TEST(ImportGbnf, CountsAreExact) {
  Parser parser(read_gbnf(R"(root ::= ("a" | "b"){3,30} "!"{2}{2})"));
  for (std::size_t count = 0; count < 35; ++count) {
    EXPECT_EQ(parser.accepts(std::string(count, 'a') + "!!!!"), count >= 3 && count <= 30);
  }
  EXPECT_FALSE(parser.accepts("aaa!!!"));
}

TEST(ImportGbnf, MistakesHaveAPlace) {
  expect_import_error(read_gbnf, "a ::= \"x\"", "g:1:1: GBNF starts at the rule");
  expect_import_error(read_gbnf, "root ::= a\n", "g:1:10: rule \"a\" is not defined");
  expect_import_error(read_gbnf, "\nroot ::= \"é\\q\"", "g:2:12: bad escape");
  expect_import_error(read_gbnf, "root ::= \"\\x4\"", "g:1:11: bad escape");
  expect_import_error(read_gbnf, "root ::= [a", "g:1:10: this [ is not closed");
  expect_import_error(read_gbnf, "root ::= (\"a\"\nb ::= \"\"", "g:1:10: this ( is not closed");
  expect_import_error(read_gbnf, "root ::= \"a\")", "g:1:13: unexpected \")\"");
  expect_import_error(read_gbnf, "root ::= <think>", "g:1:10: this token");
  expect_import_error(read_gbnf, "root ::= .{,3}", "g:1:12: unexpected \",\"");
  expect_import_error(read_gbnf, "root ::= .{3,2}", "g:1:11: the lower bound");
  expect_import_error(read_gbnf, "root ::= .{4000000000}", "g:1:11: the counts");
  expect_import_error(read_gbnf, "root ::= " + std::string(100'000, '('), "g:1:210: nested deeper");
}

TEST(ImportGbnf, TheNativeFormatHoldsTheDeepestImport) {
  std::string text = "root ::= " + std::string(200, '(') + "\"a\"";
  for (int level = 0; level < 200; ++level) {
    text += " \"b\")*?";
  }
  EXPECT_TRUE(Parser(read_ebnf(write_ebnf(read_gbnf(text)))).accepts(""));
}

TEST(ImportAbnf, ReadsEveryConstruct) {
  EXPECT_EQ(write_ebnf(read_abnf("\xEF\xBB\xBF"
                                 R"(
   ; indented, as in an RFC
   Top = "a1" %s"Bc" %i"d" [ item ] ; comment
         / 2*3ITEM 0<prose>
   item = %d13.10 / %b1000001-1000011 / *( digit WSP )
   top =/ 2%x21)")),
            R"(Top ::= [Aa] "1" "Bc" [Dd] item? | item item item? | "!" "!"
item ::= "\r\n" | [A-C] | (digit WSP)*
WSP ::= SP | HTAB
digit ::= [0-9]
HTAB ::= "\t"
SP ::= " "
)");
}

TEST(ImportAbnf, AFileMayRedefineACoreRule) {
  Parser parser(read_abnf("a = 1*DIGIT\r\nDIGIT = \"0\" / \"1\"\r\n"));
  EXPECT_TRUE(parser.accepts("01"));
  EXPECT_FALSE(parser.accepts("2"));
}

TEST(ImportAbnf, AWideRangeHoldsNoRawBytes) {
  Parser parser(read_abnf("a = %x20-10FFFF"));
  EXPECT_TRUE(parser.accepts("é"));
  EXPECT_FALSE(parser.accepts("\xE9"));
}

TEST(ImportAbnf, RulesThatNeedProseAreDroppedIfTheStartDoesNotNeedThem) {
  EXPECT_EQ(write_ebnf(read_abnf(R"(a = b
uses-prose = b / 2(prose)
prose = <any CHAR except ";", see
   [RFC2616]>
list = 1#3b / #( b )
foreign = defined-elsewhere
b = %x62
spare = b)")),
            "a ::= b\nb ::= \"b\"\nspare ::= b\n");
  expect_import_error(read_abnf, "a = b\nc = <one>\nb = [<two>]", "g:3:6: this is prose");
}

TEST(ImportAbnf, OctetOrACommentMakesValuesBytes) {
  EXPECT_TRUE(Parser(read_abnf("a = OCTET")).accepts("\xE9"));
  EXPECT_FALSE(Parser(read_abnf("a = OCTET")).accepts("é"));
  EXPECT_TRUE(Parser(read_abnf("; values: code points\na = OCTET")).accepts("é"));
  EXPECT_TRUE(Parser(read_abnf("a = %xE9\nunused = OCTET")).accepts("é"));
  EXPECT_TRUE(Parser(read_abnf("; values: octets\r\na = %xE9 \"é\"")).accepts("\xE9é"));
  expect_import_error(read_abnf, "; values: octets\na = %x100", "g:2:5: this file says");
}

TEST(ImportAbnf, OctetsMatchWhetherOrNotTheyFormCharacters) {
  using Judge = bool (*)(const std::string&);
  const std::vector<std::pair<std::string, Judge>> cases{
      {"a = *OCTET", [](const std::string&) { return true; }},
      {"a = 3OCTET", [](const std::string& text) { return text.size() == 3; }},
      {"a = *OCTET b *OCTET\nb = %xA9.80 / %x61.F0",
       [](const std::string& text) {
         return text.find("\xA9\x80") != text.npos || text.find("a\xF0") != text.npos;
       }},
      {"a = OCTET a %x80 / \"\"", [](const std::string& text) {
         return text.size() % 2 == 0 && text.ends_with(std::string(text.size() / 2, '\x80'));
       }}};
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; texts[i].size() < 4; ++i) {
    for (const char byte : std::string("a\x80\xA9\xC3\xE0\xED\xF0\xFF")) {
      texts.push_back(texts[i] + byte);
    }
  }
  for (const auto& [abnf, is_valid] : cases) {
    Parser parser(read_ebnf(write_ebnf(read_abnf(abnf))));
    for (const std::string& text : texts) {
      ASSERT_EQ(parser.accepts(text), is_valid(text)) << abnf << ::testing::PrintToString(text);
    }
  }
}

TEST(ImportAbnf, MistakesHaveAPlace) {
  expect_import_error(read_abnf, "; nothing", "g:1:1: the grammar has no rules");
  expect_import_error(read_abnf, "a = b\r\n", "g:1:5: rule \"b\" is not defined");
  expect_import_error(read_abnf, "a = \"x\"\nA = \"y\"", "g:2:1: rule \"a\" is already defined");
  expect_import_error(read_abnf, "a =/ \"x\"", "g:1:1: =/ adds");
  expect_import_error(read_abnf, "a = <any text>", "g:1:5: this is prose");
  expect_import_error(read_abnf, "a = 1#a", "g:1:6: lists with #");
  expect_import_error(read_abnf, "a = \"x\n\"", "g:1:5: this \" is not closed");
  expect_import_error(read_abnf, "a = %x110000", "g:1:5: bad value");
  expect_import_error(read_abnf, "a = %", "g:1:5: bad value");
  expect_import_error(read_abnf, "a = a / \nb = a", "g:1:8: an alternative is missing");
  expect_import_error(read_abnf, "a = a | a", "g:1:7: unexpected \"|\"");
  expect_import_error(read_abnf, "a = [a)", "g:1:5: this [ is not closed");
  expect_import_error(read_abnf, "a = 3", "g:1:6: unexpected end");
}

TEST(ImportFuzzerJson, ReadsGrammarMutator) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"({"<A>": [["<b>", "<c>", "\u00ff"], []],
                                            "<b>": [["0"], ["1"], ["2"], ["\u00c3", "\u00a9!"]]})")),
            "A ::= b \"<c>\\xFF\" | \"\"\nb ::= \"é!\" | [0-2]\n");
}

TEST(ImportFuzzerJson, ReadsTheFuzzingBook) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"({"<x>": ["é", ""], "<start>": ["<<x>> < 1 >"]})")),
            "start ::= \"<\" x \"> < 1 >\"\nx ::= \"é\" | \"\"\n");
}

TEST(ImportFuzzerJson, ReadsNautilus) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"([["A", "\\{{B:x}\\}\\n\\"], ["B", "b"], ["A", ""]])")),
            "A ::= \"{\" B \"}\\\\n\\\\\" | \"\"\nB ::= \"b\"\n");
}

TEST(ImportFuzzerJson, NautilusPassesOverABraceThatStartsNoRule) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"([["A", "{}"], ["A", "ab{"], ["A", "{c\\}{A}", "x"]])")),
            "A ::= \"}\" | \"ab\" | \"c}\" A\n");
}

TEST(ImportFuzzerJson, NautilusAddsTheFirstRuleToStart) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"([["A", "a"], ["START", "b"]])")),
            "START ::= \"b\" | A\nA ::= \"a\"\n");
  EXPECT_TRUE(Parser(read_fuzzer_json(R"([["A", "a"], ["A", "b{START}"]])")).accepts("bba"));
}

TEST(ImportFuzzerJson, GrammarMutatorStartsAtTheFirstKey) {
  Parser parser(read_fuzzer_json(R"({"<a>": [["a"]], "<start>": [["b", "<a>"]]})"));
  EXPECT_TRUE(parser.accepts("a"));
  EXPECT_FALSE(parser.accepts("ba"));
}

TEST(ImportFuzzerJson, ReadsGramatron) {
  EXPECT_EQ(write_ebnf(read_fuzzer_json(R"({"ARGS": ["VAR"], "VAR": ["'a'"], "Start": ["ARGS"]})")),
            "Start ::= ARGS\nARGS ::= VAR\nVAR ::= \"a\"\n");
  Parser parser(read_fuzzer_json(
      R"({"V": ["'a b'", "'\\n'", "'\\t<'", "'it's' V"], "P": ["V", "V ','P", "'\"' V '\"'"]})"));
  for (const char* text : {"a b", "\n,\\t<", "it'sa b", "\"a b\""}) {
    EXPECT_TRUE(parser.accepts(text)) << text;
  }
  EXPECT_FALSE(parser.accepts("V"));
  EXPECT_FALSE(parser.accepts("a b ,a b"));
  EXPECT_EQ(read_fuzzer_json(R"({"A": ["'a'"], "PROGRAM": ["'b'"]})").rules[0].name, "PROGRAM");
}

TEST(ImportFuzzerJson, IsToldFromThePlainFormat) {
  EXPECT_TRUE(is_fuzzer_json(R"( [["A", ""]])"));
  EXPECT_TRUE(is_fuzzer_json(R"({"start": [["rules"]], "rules": [[]]})"));
  EXPECT_FALSE(is_fuzzer_json(R"({"start": "[", "rules": {"[": [[]]}})"));
  EXPECT_FALSE(is_fuzzer_json(R"({"rules": {"S": [[]]}, "start": "S"})"));
}

TEST(ImportFuzzerJson, MistakesHaveAPlace) {
  expect_import_error(read_fuzzer_json, "{\"<start>\":\n [\"<a>\"]}", "g:2:3: rule \"<a>\" is not");
  expect_import_error(read_fuzzer_json, R"({"<a>": [[1]]})", "g:1:11: expected a string");
  expect_import_error(read_fuzzer_json, R"([["A", "{ }"]])", "g:1:8: rule \" \" is not defined");
  expect_import_error(read_fuzzer_json, R"({"A": ["text"]})", "g:1:8: \"text\" is no rule");
  expect_import_error(read_fuzzer_json, R"({"A": ["A 'a"]})", "g:1:8: a ' in this string");
  expect_import_error(read_fuzzer_json, R"({"A": ["'a'"], "B": ["'b'"]})", "g:1:1: this Gramatron");
  expect_import_error(read_fuzzer_json, R"([["A"]])", "g:1:6: expected ','");
  expect_import_error(read_fuzzer_json, "[]", "g:1:1: the grammar has no rules");
  expect_import_error(read_fuzzer_json, std::string(100'000, '['), "g:1:3: expected a string");
}

}  // namespace
}  // namespace gramlearn
