#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <string>

#include "gramlearn/budget.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/readable.hpp"
#include "gramlearn/text.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

using Samples = std::initializer_list<std::string>;

void expect_language(const Grammar& grammar, Samples accepted, Samples rejected) {
  for (const Grammar& form : {grammar, lower(grammar), read_ebnf(write_ebnf(grammar))}) {
    Parser parser(form);
    for (const std::string& text : accepted) EXPECT_TRUE(parser.accepts(text)) << quote(text);
    for (const std::string& text : rejected) EXPECT_FALSE(parser.accepts(text)) << quote(text);
  }
}

void expect_language(std::string_view grammar, Samples accepted, Samples rejected) {
  expect_language(read_ebnf(grammar), accepted, rejected);
}

Grammar example(const std::string& name) {
  return load_grammar(GRAMLEARN_SOURCE_DIR "/examples/grammars/" + name + ".ebnf");
}

std::string refusal(std::string_view grammar) {
  return message_of<InputError>([&] { lower(read_ebnf(grammar)); });
}

TEST(Lower, AcceptsWholeInputsOnlyAsTheyAreAndAtTheTop) {
  const char* text = "%skip ' '\n%accept 'a b!' ''\ns ::= NAME | '(' s ')'  NAME ::= [a-z]+";
  for (const Grammar& grammar : {read_ebnf(text), make_readable(read_ebnf(text))}) {
    expect_language(grammar, {"a b!", "", "( a )"}, {"a  b!", " a b!", "(a b!)", "()"});
  }
}

TEST(Lower, SkipsNothingBetweenGluedTokens) {
  expect_language(R"(
%skip " "
%glue TEXT [@]
s ::= (TEXT tag? | "." tag)*
tag ::= "@" NAME | "#" NAME
TEXT ::= "'" [a-z]* "'"
NAME ::= [a-z]+)",
                  {"'a'@en", "'a'@ en 'b' ", "'a' #en", ". @en"}, {"'a' @en"});
}

TEST(Lower, JoinsLinesOnlyBetweenTwoTokens) {
  expect_language(R"(
%skip " "
%newline NL or end
%continue with "\\\n"
%indent IN OUT
s ::= (NAME+ NL (IN s OUT)?)*
NAME ::= [a-z]+
NL ::= "\n")",
                  {"a \\\n   b\n", "a\\\n\\\nb\n c \\\nd"},
                  {"a \\\n", "a \\\n\nb\n", "a\n\\\nb\n", "a \\ b\n"});
}

TEST(Lower, LeavesAGrammarOverCharactersAlone) {
  const Grammar grammar = read_ebnf(R"(s ::= "a"i (S | [b-d])*  S ::= "x" s)");
  EXPECT_EQ(lower(grammar), grammar);
  const Grammar built{{{"s", sequence({any_case_literal(U"If"), literal(U"x")})}}};
  EXPECT_EQ(lower(built), read_ebnf(R"(s ::= "if"i "x")"));
}

TEST(Lower, Lua) {
  expect_language(
      example("lua"),
      {"", " --c", "return(1)", "if(x)then end", "a=b- -c", "a=b--c", "iff=ends", "a=--[[x]]1",
       "a=1 .. 2", "a=b[ [[x]] ]", "while a do if b then break end end", "return...",
       "f=function(...)return ... end"},
      {"ifx then end", "end=1", "a=--1", "a=1..2", "a=1b=2", "break", "a=b[[[x]]]",
       "while a do f=function()break end end", "f=function()return ... end", "local a<b>=1"});
}

TEST(Lower, Python) {
  const std::string deepest = "if a:\n" + std::string(40, ' ') + "b\n";
  expect_language(example("python"),
                  {"", "a", "\n  # c\n\na\n \n", "if a:\n  b\n\n # c\n  c\nelse:\n\td",
                   "a=(1,\n     2\n)\n", deepest, "def f():\n while a:\n   break\n return\n"},
                  {" a\n", "if a:\nb\n", "if a:\n  b\n c\n", "if a:\n  b\n   c\n", "a=1+\n2\n",
                   "if a:\n", "return\n", "while a:\n def f():\n  break\n", "try\n"});
}

TEST(Lower, ReservesLiteralsUnlessTheyAreSoft) {
  expect_language(R"(%skip " "
                     %reserved "goto"i
                     %soft "match"
                     s ::= ("select"i | "If" | "match") NAME  NAME ::= [A-Za-z]+)",
                  {"SeLect if", "If match", "match selects", "If got"},
                  {"If SELECT", "If If", "if a", "If GoTo", "matcha"});
}

TEST(Lower, TouchAndApartChangeWhatMayFollow) {
  constexpr std::string_view rules = R"(s ::= (">" | ">>" "!" | NUMBER | "x")+ NUMBER ::= [0-9]+)";
  expect_language("%skip ' '\n" + std::string(rules), {"> >", "1x", "1 1"}, {">>"});
  expect_language("%skip ' '\n%touch '>' [>]\n%apart NUMBER [x]\n" + std::string(rules),
                  {">>", "1 x"}, {"1x"});
  expect_language("%skip ' '\n%apart '+' [x]\ns ::= [+*] 'x'", {"*x", "+ x"}, {"+x"});
}

TEST(Lower, GivesTheContinuationsOfTokens) {
  const Grammar grammar = read_ebnf(R"(%skip "--" [^\n]*
      s ::= NAME | LEFT | NESTED | "if" | "<" | "<=" | "-"
      NAME ::= [a-z] [0-9a-z]*  LEFT ::= LEFT? [A-C]  NESTED ::= "{" (NESTED | [x])* "}")");
  const CharSet word = CharSet('0', '9') | CharSet('a', 'z');
  EXPECT_EQ(continuations(grammar, {reference(1), literal(U"if"), literal(U"unused"),
                                    literal(U"ABCABCABC"), reference(3), literal(U"<")}),
            (std::vector{word, word, word, CharSet('A', 'C'), CharSet(), CharSet('=')}));
  EXPECT_EQ(continuations(grammar, literal(U"-")), CharSet('-'));
}

TEST(Lower, OneRuleMayHoldLineAndBlockComments) {
  expect_language(R"(%skip [\n ] | COMMENT
                     s ::= "a" "b"
                     COMMENT ::= "//" [^\n]* | NESTED
                     NESTED ::= "{" (NESTED | [a-z])* "}")",
                  {"a{x}b", "a//x\nb//", "a{{{{{{{x}}}}}}}b"}, {"a//xb", "a{{x}b"});
}

TEST(Lower, TokensMayHoldPhrases) {
  expect_language(R"(%skip [\n ] | "#" [^\n]*
                     sum ::= (NAME | STRING) ("+" sum)?
                     NAME ::= [a-z]+
                     STRING ::= "'" ([a-z] | "${" sum "}")* "'")",
                  {"'a${ b + '${c}' }d'", "'${a#c\n}'"},
                  {"'a b'", "'${a b}'", "'${a#c}'", "'${}'"});
}

TEST(Lower, TheStartMayBeAToken) {
  expect_language("%skip ' '\nWORD ::= [a-z]+", {" ab "}, {"a b", ""});
}

TEST(Lower, BracketsMayPairAcrossGroups) {
  expect_language(R"x(%newline NL
                     %continue inside "(" ")"
                     s ::= "(" ("a" ")" | ")" "b") NL  NL ::= "\n")x",
                  {"(\na\n)\n", "(\n)b\n"}, {"()\nb\n"});
}

TEST(Lower, ExplainsDeclarationsThatDoNotFit) {
  const std::string head = "%newline NL\n%continue inside '(' ')'\n%indent IN OUT\n";
  EXPECT_MENTIONS(refusal(head + "s ::= '(' t  t ::= ')'  NL ::= [\\n]"),
                  R"x(rule "t" has ")" without its partner)x");
  EXPECT_MENTIONS(refusal(head + "s ::= ('a' | IN*) OUT  NL ::= [\\n]"),
                  R"(rule "s" has IN without its partner)");
  EXPECT_MENTIONS(refusal("%skip\ns ::= NAME  NAME ::= letter+  letter ::= [a-z]"),
                  R"(token "NAME" starts with the syntax rule "letter")");
  Grammar grammar = read_ebnf("%skip\ns ::= 'a'");
  grammar.lexis->newline = 7;
  EXPECT_MENTIONS(message_of<InputError>([&] { lower(grammar); }), "rule number 7");
}

TEST(Lower, DerivationsShowTheAuthorsNames) {
  Parser parser(read_ebnf("%skip ' '\nlist ::= item+  item ::= NAME | 'if'  NAME ::= [a-z]+"));
  const std::string text = "if i";
  std::string shown;
  write_derivation(parser.parse(text, {.derivation = true}).derivation, parser.bnf(), text,
                   DerivationFormat::tree, [&](std::string_view piece) { shown += piece; });
  EXPECT_EQ(shown, "list\n  item \"if\"\n  item\n    \" \"\n    NAME \"i\"\n");
  EXPECT_TRUE(parser.accepts(" if ", 1));
  EXPECT_FALSE(parser.accepts("a b", 1));
  EXPECT_TRUE(parser.accepts("ab", 2));
}

TEST(Lower, GeneratesWhatItParses) {
  for (const char* name : {"lua", "python"}) {
    const Grammar grammar = example(name);
    Parser parser(lower(grammar));
    for (const std::string& text : generate(grammar, {.count = 50})) {
      EXPECT_TRUE(parser.accepts(text)) << quote(text);
      EXPECT_TRUE(std::ranges::none_of(decode(text), is_raw_byte));
    }
  }
}

TEST(Lower, HeedsAnInterruption) {
  const Grammar grammar = read_ebnf("%skip \" \"\ns ::= NAME+  NAME ::= [a-z]+");
  EXPECT_THROW(to_bnf(grammar, Recursion::left, [] { return true; }), Stopped);
  EXPECT_FALSE(to_bnf(grammar, Recursion::left, [] { return false; }).productions.empty());
}

}  // namespace
}  // namespace gramlearn
