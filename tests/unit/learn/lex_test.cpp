#include <gtest/gtest.h>

#include "gramlearn/text.hpp"
#include "learn/lex/reader.hpp"
#include "subjects.hpp"

namespace gramlearn::learning {
namespace {

using subjects::expect_verdicts;
using subjects::learn_from;
using subjects::Seeds;
using subjects::sentences_of;

// Strings in bars that double them, and comments of two unusual kinds.
constexpr const char* odd_quotes = R"ebnf(
%skip SPACE | REMARK | ASIDE
s ::= (NAME ":=" (NAME | TEXT) ";")*
NAME ::= [a-z]+
TEXT ::= "|" ([^|\n] | "||")* "|"
SPACE ::= [ \n]+
REMARK ::= "!!" [^\n]*
ASIDE ::= "(*" ([^*] | "*"+ [^*)])* "*"+ ")"
)ebnf";

TEST(Cutter, FindsUnusualStringsCommentsAndSigns) {
  FunctionOracle oracle(sentences_of(odd_quotes));
  Questioner questioner(oracle, {});
  Lexicon lexicon;
  lexicon.free_layout = true;
  lexicon.blanks = CharSet(' ');
  Cutter cutter(questioner, lexicon);
  const Text seed = U"ab:=|one; two|; (* x := y *) c := d; !! the end\n";
  cutter.cut(seed);
  cutter.settle_comments();
  const std::optional<Pieces> pieces = cutter.cut(seed);
  ASSERT_TRUE(pieces.has_value());
  Seeds texts;
  for (const Piece& piece : *pieces) {
    if (piece.kind == Piece::Kind::plain) texts.push_back(encode(piece.text));
    if (piece.kind == Piece::Kind::quoted) texts.emplace_back("string");
  }
  EXPECT_EQ(texts, (Seeds{"ab", ":=", "string", ";", "c", ":=", "d", ";"}));
  Seeds quotes;
  for (const Quote& quote : lexicon.quotes) {
    quotes.push_back(encode(join(quote.open, quote.comment ? U"comment" : U"text", quote.close)));
  }
  EXPECT_EQ(quotes, (Seeds{"|text|", "(*comment*)", "!!comment"}));
}

TEST(Quotes, HoldWhatTheParserAllowsAndEndAtTheirCloser) {
  const Seeds seeds{"a := b;", "ab := |one two|; (* why *) c := d;", "x := |y|; !! note\nz := x;"};
  expect_verdicts(learn_from(seeds, sentences_of(odd_quotes)).grammar,
                  {"q := |a||b (* é|;", "(* * ) **) q := r;", "q := !! | \n r;"},
                  {"q := |a|b|;", "q := |a\nb|;", "(* a *) *) q := r;", "q := r !! ;"});
}

// Learns assignments whose values may also be a TEXT, as `more` defines it.
Grammar learn_values(const std::string& more, const Seeds& seeds) {
  const std::string ebnf = R"x(
%skip SPACE
s ::= (NAME "=" value ";" | other)*
value ::= NAME | TEXT | "(" value ")"
NAME ::= [a-z]+
SPACE ::= [ \n]+
)x" + more + (more.find("other ::=") == std::string::npos ? "\nother ::= []" : "");
  return learn_from(seeds, sentences_of(ebnf.c_str())).grammar;
}

TEST(Quotes, AreFoundAfterPlacesThatAllowOnlyFixedOnes) {
  const Grammar grammar =
      learn_values("%soft \"'one'\"\nother ::= 'version' \"'one'\" ';'  TEXT ::= \"'\" [^']* \"'\"",
                   {"version 'one';", "version 'one'; a = 'b c';"});
  expect_verdicts(grammar, {"x = '; (';", "x = 'one';"}, {"version 'two';"});
  EXPECT_TRUE(grammar.lexis->accepted.empty());
}

TEST(Quotes, MayHoldOneCharacter) {
  expect_verdicts(learn_values(R"(TEXT ::= "'" ([^'\\] | "\\" [n'\\]) "'")", {"a = 'b';"}),
                  {"a = ' ';", "a = ';';", R"(a = '\'';)", "a = 'é';"},
                  {"a = '';", "a = 'ab';", R"(a = '\q';)"});
}

TEST(Quotes, MayNeedTheirBracketsToMatch) {
  const char* pattern = R"x(TEXT ::= "/" ITEM+ "/"
ITEM ::= [^/()[\]\n] | "(" ITEM+ ")" | "[" [^\]\n]+ "]")x";
  expect_verdicts(learn_values(pattern, {"a = /b[/]c/;"}), {"a = /x ((y); z)/;", "a = /[(]/;"},
                  {"a = //;", "a = /(/;", "a = /x)/;"});
}

TEST(Quotes, HaveOpenersWithWordsAndClosersWithSpares) {
  expect_verdicts(learn_values(R"(TEXT ::= "%w{" [^}]* "}")", {"a = %w{b c};"}), {"a = %w{;(};"},
                  {"a = %v{b};", "a = % w{b};"});
  expect_verdicts(
      learn_values(R"(TEXT ::= "'''" ("'"? "'"? [^'])* "'"? "'"? "'''")", {"a = '''b''';"}),
      {"a = '''b'''';", "a = '''b''''';"}, {"a = '''b'''''';"});
}

TEST(Quotes, HaveNumericEscapesWithTheirRanges) {
  const char* escapes = R"(TEXT ::= '"' ([^"\\] | "\\" ESCAPE)* '"'
ESCAPE ::= ["\\] | [0-3] [0-7] [0-7] | "u" ([0-9a-cef] H | "d" [0-7]) H H  H ::= [0-9a-f])";
  expect_verdicts(learn_values(escapes, {R"(a = "b";)"}), {R"(a = "\377\ud7ff\ue000";)"},
                  {R"(a = "\400";)", R"(a = "\18";)", R"(a = "\ud800";)", R"(a = "\uD7FF";)"});
}

TEST(Quotes, HoldPhrasesWithFlagsAndFormats) {
  const char* formats =
      R"x(TEXT ::= '"' ([^"{}] | "{" value ("!" [rs])? (":" [^"{}]*)? "}")* '"')x";
  expect_verdicts(learn_values(formats, {R"(a = "b";)", "a = (b);", "a = ((c));"}),
                  {R"x(a = "x {(y)!s:>3} {z}";)x"}, {R"(a = "{y!q}";)", R"(a = "{;}";)"});
}

TEST(Quotes, AreNarrowerWhereTheirPlaceIs) {
  const char* paths =
      R"(other ::= "use" PATH ";"  PATH ::= '"' [a-z/]+ '"'  TEXT ::= '"' [^"]* '"')";
  expect_verdicts(learn_values(paths, {R"(a = "b";)", R"(use "c/d";)"}),
                  {R"(use "x/y/z";)", R"(a = "x y";)"}, {R"(use "x y";)", R"(use "";)"});
}

TEST(Quotes, TakeSuffixesThatMustTouch) {
  const char* tagged = R"(
%skip " "
%glue TEXT [@]
s ::= (NAME "=" TEXT TAG? ";")*
NAME ::= [a-z]+  TAG ::= "@" [a-z]+  TEXT ::= '"' [^"]* '"')";
  expect_verdicts(learn_from({R"(a = "b"; c = "d";)"}, sentences_of(tagged)).grammar,
                  {R"(a = "b"@en;)"}, {R"(a = "b" @en;)"});
}

TEST(Quotes, MayNotBeginAsACommentDoes) {
  const char* patterns = R"(
%skip " " | ASIDE
s ::= (NAME "=" (NAME | PATTERN) ";")*
NAME ::= [a-z]+  PATTERN ::= "|" [^|*] [^|]* "|"  ASIDE ::= "|*" [^*]* "*")";
  const Seeds seeds{"a = |b*|; c = d;", "e = |f g|;", "h |* one * = i; |* two *"};
  expect_verdicts(learn_from(seeds, sentences_of(patterns)).grammar, {"a = |+*|;"}, {"a = |*|;"});
}

TEST(Words, HoldSignsInALanguageOfCommands) {
  const char* commands = R"(
%skip " "
%newline NEWLINE
s ::= (WORD+ ("|" WORD+)* NEWLINE)*
WORD ::= [-+./=a-z]+  NEWLINE ::= "\n")";
  const Seeds seeds{"ls -l /tmp\ncp a b c\n", "cat x.y | wc\nrm d e\n", "tar f g ./h\nmv i j\n"};
  const Grammar grammar = learn_from(seeds, sentences_of(commands)).grammar;
  expect_verdicts(grammar, {"./run --to=+a/b. | less\n"}, {"a | | b\n"});
  EXPECT_EQ(write_ebnf(grammar).find(R"("/")"), std::string::npos) << write_ebnf(grammar);
}

TEST(Lines, MayStandForATerminatorWhereTheyAreOptional) {
  const char* statements = R"(
%skip " "
%newline NEWLINE
%continue anywhere
s ::= (NAME "=" NAME ("," NAME)* (";" | NEWLINE))*
NAME ::= [a-z]+  NEWLINE ::= "\n")";
  const Seeds seeds{"a = b\nc = d, e\n", "f = g; h = i\nj = k;", "l = m,\n n\no = p\n"};
  expect_verdicts(learn_from(seeds, sentences_of(statements)).grammar,
                  {"x\n= y\n, z\nu = v; w = t\n"}, {"x = y u = v;"});
}

TEST(Lines, AreJoinedEvenIfMostSeedsAreOneToken) {
  const char* notes = R"(
%skip " "
%newline NEWLINE
%continue with "\\\n"
s ::= ((TEXT | NAME "=" NAME) NEWLINE)*
NAME ::= [a-z]+  TEXT ::= '"' [^"\n]* '"'  NEWLINE ::= "\n")";
  const Seeds seeds{"a = b\n", "\"one note\"\n", "\"a longer note\"\n"};
  const Grammar grammar = learn_from(seeds, sentences_of(notes)).grammar;
  ASSERT_TRUE(grammar.lexis.has_value());
  EXPECT_EQ(grammar.lexis->line_joiners.size(), 1);
}

TEST(Spellings, OfNumbersHaveFractionsWhereOperandsMayBeNeighbours) {
  const char* rows = R"(
%skip " "
s ::= ("row" NUMBER+ ";")*
NUMBER ::= [0-9]+ ("." [0-9]*)? | "." [0-9]+)";
  expect_verdicts(learn_from({"row 1 20;", "row 3; row 4 5 6;"}, sentences_of(rows)).grammar,
                  {"row 0.25;"}, {"row . ;"});
}

TEST(Comments, MayNeedSomeText) {
  const char* remarks = R"(
%skip " " | "\n" | REMARK
s ::= (NAME "=" NAME ";")*
NAME ::= [a-z]+  REMARK ::= "#" [^\n]+ "\n")";
  const Seeds seeds{"a = b; # one\n", "# two\nc = d;\ne = f;"};
  expect_verdicts(learn_from(seeds, sentences_of(remarks)).grammar, {"a = #x\n b;"},
                  {"a = #\n b;"});
}

TEST(Layout, IsNotFreeWhereAllIsText) {
  const char* templates = R"(s ::= ([^%] | "%" [0-9]* "l"? [dsu])*)";
  expect_verdicts(learn_from({"%d items", "x=%lu", "%5s|"}, sentences_of(templates)).grammar,
                  {"^ %12ld?"}, {"% d", "%l"});
}

TEST(Comments, AreToldFromStringsThatMayStandAlmostAnywhereAndMayNest) {
  const char* lists = R"x(
%skip " " | ASIDE
s ::= item*
item ::= NAME | TEXT | "(" item* ")" | "(" item "." item ")"
NAME ::= [a-z]+  TEXT ::= '"' [^"]* '"'
ASIDE ::= "#|" ([^#|] | "#"+ [^#|] | "|"+ [^#|] | ASIDE)* "|#")x";
  const Seeds seeds{R"((a "b" c))", "(a #| b |# c)", "(a . b)"};
  expect_verdicts(learn_from(seeds, sentences_of(lists)).grammar,
                  {R"((a . "b"))", "(a . #| x #| y |# z |# b)"},
                  {R"((a . "b" c))", "(a . #| x |#)", "(a #| x #| y |#)"});
}

TEST(Comments, MayHaveALongerOpenerThatNoSeedShows) {
  const char* asides = R"x(%skip REMARK | ASIDE
TEXT ::= []  REMARK ::= "#" ([^[\n] [^\n]*)?  ASIDE ::= "#[[" ([^\]] | "]" [^\]])* "]]")x";
  expect_verdicts(learn_values(asides, {"a = b; # c\n"}), {"a = #[[ ;\n( ]] b;"},
                  {"a = b; #[[ c\n"});
}

TEST(Comments, DoNotEndWithTheLineOnceABlockIsOpen) {
  const char* asides = R"x(%skip REMARK | ASIDE
TEXT ::= []  REMARK ::= "--" ([^[\n] [^\n]*)?  ASIDE ::= "--[" [^\]]* "]")x";
  expect_verdicts(learn_values(asides, {"a = b; -- c\n", "a = --[ c\n ] b;"}),
                  {"a = b; --\n", "a = b; -- [c\n"}, {"a = b; --[ c\n"});
}

TEST(Spellings, OfSignedNumbersHaveTheNotationsOfOthers) {
  const char* numbers = R"(TEXT ::= "-"? [0-9]+ ("." [0-9]+)? ("e" "-"? [0-9]+)?)";
  expect_verdicts(learn_values(numbers, {"a = 1;", "b = -20;"}), {"a = -2.5e-3;"}, {"a = -2e;"});
}

TEST(Contacts, KeepANumberFromEveryLetterThoughSomeContinueIt) {
  const char* doses = R"x(%skip " "
%apart NUMBER [a-z]
s ::= ("take" NUMBER ("each" | "once"))+  NUMBER ::= [0-9]+ "." ("e" [0-9]+)?)x";
  const Seeds seeds{"take 1. each", "take 20.e3 once take 4. each"};
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    expect_verdicts(learn_from(seeds, sentences_of(doses), {.seed = seed}).grammar,
                    {"take 5. once"}, {"take 5.once", "take 5.each"});
  }
}

TEST(Cutter, LeavesOutFreeTextOfNoKnownForm) {
  const std::string odd = "a = <<END\n one; two\nEND;\nb = ((c));\n";
  const Grammar grammar = learn_values(R"(TEXT ::= "<<END\n" ([^\nE] [^\n]* "\n")* "END")",
                                       {"a = b;\n", "a = b;\nc = d;\n", odd});
  expect_verdicts(grammar, {odd, "x = (((y)));"}, {});
  ASSERT_TRUE(grammar.lexis.has_value());
  EXPECT_TRUE(grammar.lexis->accepted == std::vector{decode(odd)});
  const auto also_brackets = sentences_of(R"x(
%skip [ \n]
s ::= (NAME "=" value ";")*  value ::= NAME | "(" value ")" | "[" value "]"  NAME ::= [a-z]+)x");
  const Grammar grown = learn_from({"a = [b];"}, also_brackets, {.from = grammar}).grammar;
  expect_verdicts(grown, {odd, "x = [y];"}, {});
  EXPECT_TRUE(grown.lexis == grammar.lexis);
}

TEST(Preamble, EndsAtABlank) {
  const auto code = sentences_of("%skip [ \\n]\ns ::= (NAME ';' | '{' s '}')*  NAME ::= [a-z]+");
  const auto page = [&](const std::string& text) {
    const std::size_t mark = text.find("<%go");
    if (mark == std::string::npos) return true;
    const std::string rest = text.substr(mark + 4);
    return (rest.empty() || rest[0] == ' ' || rest[0] == '\n') && code(rest);
  };
  expect_verdicts(learn_from({"<%go a;\n", "<%go\n{ b; c; }\n"}, page).grammar, {"<%go {{x;}}"},
                  {"<%go{}", "<%goa;"});
}

TEST(Markup, HasRunningTextBetweenItsTags) {
  const char* markup = R"(
s ::= element [ \n]*
element ::= "<" name (" "+ name " "* "=" " "* '"' ([^"<&] | entity)* '"')* " "*
    ("/>" | ">" ([^<&] | entity | element)* "</" name " "* ">")
entity ::= "&lt;"
name ::= [a-z]+)";
  const Seeds seeds{"<a/>", "<a>one, two</a>", R"(<a b="c d"><e>1 &lt; 2</e>f<g/></a>)",
                    "<a>\n<b c=\"\"/>\n<d/>\n</a>"};
  const Grammar grammar = learn_from(seeds, sentences_of(markup)).grammar;
  ASSERT_TRUE(grammar.lexis.has_value());
  expect_verdicts(grammar, {R"(<p q="&lt;">x = "(y"<r/>60</p>)"},
                  {"< a/>", "<a>&</a>", "<a b>c</a>", "<a/>text"});
}

TEST(Lines, GoOnAfterKeywordsAndJoiners) {
  const char* lines = R"(
%skip " "
%newline NEWLINE or end
%continue after "let" "="
%continue with "\\\n"
s ::= ("let" NAME "=" NAME NEWLINE | "stop" NAME? NEWLINE)*
NAME ::= [a-z]+  NEWLINE ::= "\n")";
  const Seeds seeds{"let a = b\nstop\n", "stop a\nlet c = d\n", "let e = f\nlet g = h\n"};
  expect_verdicts(learn_from(seeds, sentences_of(lines)).grammar,
                  {"let\na =\nb\n", "let a \\\n = b\n", "stop\nstop\n"},
                  {"let a\n= b\n", "stop\na\n", "stop \\\n"});
}

constexpr const char* outlines = R"ebnf(
%skip SPACE
%newline NEWLINE or end
%continue inside "(" ")"
%indent INDENT DEDENT
%reserved "goto"
s ::= statement*
statement ::= "say" value NEWLINE | "when" value ":" NEWLINE INDENT statement+ DEDENT
value ::= NAME | "(" value ("," value)* ")"
NAME ::= [a-z]+
SPACE ::= " "+
NEWLINE ::= "\n"
)ebnf";

Seeds outline_seeds() {
  return {"say hi\n", "say (a, b)\nsay c\n", "when x:\n  say y\n  say (z)\nsay w\n",
          "when a:\n    when (b, c):\n        say d\n    say e\n"};
}

TEST(Lines, AreFoundWithTheirMarginsAndContinuations) {
  FunctionOracle oracle(sentences_of(outlines));
  Questioner questioner(oracle, {});
  std::vector<Text> seeds;
  for (const std::string& seed : outline_seeds()) seeds.push_back(decode(seed));
  const Reader reader(questioner, seeds);
  const Lines& lines = reader.lexicon.lines;
  EXPECT_EQ(reader.seeds.size(), seeds.size());
  EXPECT_TRUE(lines.significant && lines.indented && lines.implied_at_end);
  EXPECT_FALSE(lines.optional);
  EXPECT_EQ(lines.skipped_inside, U"(");
}

TEST(Lines, NestBeyondTheSeedsAndReservedWordsAreNoNames) {
  const Grammar grammar =
      learn_from(outline_seeds(), sentences_of(outlines), {.vocabulary = {"total", "goto"}})
          .grammar;
  expect_verdicts(grammar, {"when a:\n when b:\n  when c:\n   say (d,\ne)\nsay f"},
                  {"when a:\nsay b\n", "say a\n say b\n", "say a say b\n", "say\na\n"});
  expect_verdicts(grammar, {"say total\n", "say gotos\n", "say whenever\n"},
                  {"say goto\n", "say when\n", "sayhi\n"});
}

TEST(Quotes, MayHaveAnyEscapeCharacter) {
  const Grammar grammar =
      learn_values(R"x(TEXT ::= '"' ([^">\n] | ">" [">n])* '"')x",
                   {"a = b;", R"(c = "one >" two"; d = (e);)", R"(f = "x>ny"; g = "plain";)"});
  expect_verdicts(grammar, {R"(q = ">>>"\";)"}, {R"(q = ">";)", R"(q = "a>zb";)"});
}

TEST(Heading, ThatTheParserSkipsIsNoSyntax) {
  const auto body = sentences_of(R"x(
%skip SPACE
s ::= (NAME "=" value ";")*
value ::= NAME | "#" value | "(" value ")"
NAME ::= [a-z]+
SPACE ::= [ \n]+
)x");
  const Learned learned = learn_from(
      {"#!/bin/tool\na = b;", "c = #d; e = (f);", "g = (#h);\ni = j;", "k = l;"},
      [&](const std::string& text) {
        return body(text.starts_with('#') ? text.substr(std::min(text.find('\n'), text.size()))
                                          : text);
      });
  expect_verdicts(learned.grammar, {"x = ##(y); z = x;"}, {"#\nx", " # x = y;", "#\n= ="});
  EXPECT_EQ(learned.stats.precision, 1.0);
}

TEST(Contacts, KeepACallsBracketOnItsName) {
  const Learned learned =
      learn_from({"a = f(b);", "c = g(h(d)); e = (k);", "m = n ;\np = q( r );"}, sentences_of(R"x(
s ::= w (name w "=" w value w ";" w)*
value ::= name | name? "(" w value w ")"
name ::= [a-z]+
w ::= [ \n]*
)x"));
  expect_verdicts(learned.grammar, {"x = ( y(( z )) );"}, {"x = y (z);"});
}

}  // namespace
}  // namespace gramlearn::learning
