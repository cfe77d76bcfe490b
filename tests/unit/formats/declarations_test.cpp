#include <gtest/gtest.h>

#include <string>

#include "gramlearn/export.hpp"
#include "gramlearn/formats.hpp"
#include "support/expect_error.hpp"

namespace gramlearn {
namespace {

std::string reading_error(std::string_view text) {
  return message_of<InputError>([&] { read_ebnf(text, "g"); });
}

TEST(Declarations, AreWrittenAsTheyAreRead) {
  const std::string text = R"x(%skip SPACE | "#" [^\n]*
%reserved "goto" "x"i
%soft "match"
%apart NAME "1" [.]
%touch ">" [>]
%glue NAME [(]
%newline NL or end
%continue after "," NAME
%continue with "\\\n"
%continue inside "(" ")" "[" "]"
%indent IN OUT
%scope "break" on s loop off body
s ::= "select"i [Aa] [Bb] loop
loop ::= IN body OUT
body ::= NAME
NAME ::= [a-z]+
SPACE ::= " "
NL ::= "\n"
%accept "a\nb"
%accept ""
)x";
  const Grammar grammar = read_ebnf(text);
  EXPECT_EQ(write_ebnf(grammar), text);
  EXPECT_EQ(export_grammar(grammar, ExportFormat::ebnf), text);
  EXPECT_EQ(grammar.rules[0].body.parts[0], any_case_literal(U"SELECT"));
  EXPECT_EQ(grammar.lexis->scopes, (std::vector<Scope>{{literal(U"break"), {0, 1}, {2}}}));
  EXPECT_EQ(grammar.lexis->newline, 5);
  EXPECT_TRUE(grammar.rules[3].token && !grammar.rules[2].token);
}

TEST(Declarations, MayStandAnywhereOnLinesOfTheirOwn) {
  EXPECT_EQ(write_ebnf(read_ebnf("s ::= A t\r\n  %skip # none\r\nA ::= 'a' t ::= '%'")),
            "%skip\ns ::= A t\nt ::= \"%\"\nA ::= \"a\"\n");
  EXPECT_FALSE(read_ebnf("S ::= '%' # %skip").lexis);
}

TEST(Declarations, NamesAreRespelledToShowTheirKind) {
  const Grammar grammar{{{"S", reference(1)}, {"_t1", literal(U"a"), true}, {"7", {}}}, Lexis{}};
  EXPECT_EQ(write_ebnf(grammar), "%skip\ns ::= _T1\nr7 ::= \"\"\n_T1 ::= \"a\"\n");
}

TEST(Declarations, MistakesHaveAPlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"%ignore A", "g:2:1: unknown declaration"},
      {"%skip space", "g:2:7: \"space\" is a syntax rule"},
      {"%skip B", "g:2:7: rule \"B\" is not defined"},
      {"%skip A |", "g:2:9: nothing follows this |"},
      {"%soft A", "g:2:7: this does not belong here"},
      {"%reserved 'a' | 'b'", "g:2:15: %reserved takes a plain list"},
      {"%apart A", "g:2:1: this is incomplete"},
      {"%accept A", "g:2:9: this does not belong here"},
      {"%accept 'a'i", "g:2:9: this does not belong here"},
      {"%newline A or", "g:2:1: this is incomplete"},
      {"%continue anywhere", "g:2:1: this needs lines"},
      {"%newline A\n%continue inside '('", "g:3:1: this is incomplete"},
      {"%newline A\n%indent A B", "is already defined"},
      {"%scope 'a' on A", "g:2:15: \"A\" is a token"},
      {"t ::= s %skip", "g:2:9: unexpected \"%\""}};
  for (const auto& [line, message] : cases) {
    EXPECT_MENTIONS(reading_error("s ::= A  A ::= 'a'\n" + line), message);
  }
}

TEST(W3cNotation, IsRefusedWhereItWouldBeMisread) {
  for (const char* text : {R"(s ::= "a" #x20 "b")", "s ::= 'a'\n #xA", "s ::= [#x9#xA]"}) {
    EXPECT_MENTIONS(reading_error(text), "W3C notation");
  }
  const Grammar backslash = read_ebnf(R"(s ::= "a\\n")");
  EXPECT_MENTIONS(reading_error(export_grammar(backslash, ExportFormat::w3c_ebnf)), "W3C notation");
  EXPECT_EQ(read_ebnf("#x1\ns ::= [#x] #xargs\n # x20"), read_ebnf("s ::= [x#]"));
}

}  // namespace
}  // namespace gramlearn
