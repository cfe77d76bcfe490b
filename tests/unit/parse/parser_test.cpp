#include <fmt/core.h>
#include <gtest/gtest.h>

#include "gramlearn/budget.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "parse/chart.hpp"
#include "support/derivations.hpp"
#include "support/expect_error.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  while (times-- > 0) {
    text += piece;
  }
  return text;
}

// The grammar with rule `start` called from a new first rule.
Grammar started_at(Grammar grammar, RuleId start) {
  const std::string text = write_ebnf(grammar);
  return read_ebnf("top ::= " + grammar.rules[start].name + '\n' + text);
}

TEST(Parser, AgreesWithBruteForce) {
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    // NUL and characters beyond ASCII share one bit of lookahead.
    const std::u32string letters = round % 3 == 0 ? std::u32string{U'\0', U'é'} : U"ab";
    const Grammar grammar = small::random_grammar(random, letters);
    const auto start = static_cast<Symbol>(random() % grammar.rules.size());
    const small::Strings sentences = small::language(started_at(grammar, start), 5);
    Parser parser(to_bnf(grammar, round % 2 == 0 ? Recursion::left : Recursion::right));
    for (const std::u32string& text : small::all_strings(letters, 5)) {
      const std::string bytes = encode(text);
      const ParseResult result = parser.parse(bytes, {.start = start, .derivation = true});
      ASSERT_EQ(result.accepted, sentences.contains(text)) << write_ebnf(grammar) << quote(bytes);
      ASSERT_EQ(parser.accepts(text, start), result.accepted);
      ASSERT_EQ(derives(result.derivation, parser.bnf(), bytes, start), result.accepted)
          << write_ebnf(grammar) << quote(bytes);
    }
  }
}

TEST(Parser, StopsWhereNoSentenceGoesOn) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const Grammar grammar = small::random_grammar(random);
    const small::Strings sentences = small::language(grammar, 5);
    Parser parser(grammar);
    for (const std::u32string& sentence : sentences) {
      for (std::size_t cut = 0; cut < sentence.size(); ++cut) {
        const std::u32string prefix = sentence.substr(0, cut);
        const ParseResult result = parser.parse(prefix + U"?a");
        ASSERT_EQ(result.error_offset, cut) << write_ebnf(grammar);
        ASSERT_TRUE(result.expected.contains(sentence[cut]));
        ASSERT_EQ(result.expected_end, sentences.contains(prefix));
      }
    }
  }
}

TEST(Parser, DoesNotFollowDeadEnds) {
  const ParseResult result =
      Parser(read_ebnf(R"(s ::= "ab" dead | "ac"  dead ::= "x" dead)")).parse("abx");
  EXPECT_EQ(result.error_offset, 1U);
  EXPECT_EQ(result.expected, CharSet('c'));
}

TEST(Parser, DescribesRejections) {
  Parser parser(read_ebnf(R"(s ::= ([a-zé] | "\n")* ";")"));
  const auto message = [&](std::string_view text) {
    return describe_rejection(parser.parse(text), text, "in");
  };
  EXPECT_EQ(message("ab\néé\x1B!"),
            "in:2:3: unexpected \"\\x1B\"; expected [\\n;a-zé]\n  éé\uFFFD!\n    ^");
  EXPECT_MENTIONS(message("ab"), "in:1:3: unexpected end of input");
  EXPECT_MENTIONS(message(";\xFF"), R"(unexpected "\xFF"; expected the end of input)");
}

TEST(Parser, TellsRawBytesFromCharacters) {
  Parser parser(read_ebnf(R"(s ::= [^a] "\xE9")"));
  EXPECT_TRUE(parser.accepts("é\xE9"));
  EXPECT_FALSE(parser.accepts("éé"));
  EXPECT_FALSE(parser.accepts("\xE9\xE9"));
}

// Quadratic work would not finish, and recursion would overflow the stack.
TEST(Parser, DerivesLongListsAndDeepNesting) {
  constexpr std::size_t size = 100'000;
  const std::string list = repeated("a,", size) + "a";
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(s ::= s ",a" | "a")", list},
      {R"(s ::= "a," s | "a")", list},
      {R"(s ::= "a" ("," s)?)", list},
      {R"(s ::= list ",a"  list ::= "a" rest  rest ::= "," again | ""  again ::= list)", list},
      {R"(s ::= list ",a"  list ::= "a" | "a," list none  none ::= "")", list},
      {R"(s ::= [a,] s | "a" t  t ::= [a,] t | "")", list},
      {R"x(s ::= "(" s ")" | "")x", repeated("(", size) + repeated(")", size)}};
  for (const auto& [grammar, text] : cases) {
    Parser parser(read_ebnf(grammar));
    const ParseResult result = parser.parse(text, {.derivation = true});
    ASSERT_TRUE(derives(result.derivation, parser.bnf(), text)) << grammar;
  }
}

TEST(Parser, ShowsADeepDerivationInLinearSpace) {
  const std::string text = repeated("a", 100'000);
  Parser parser(read_ebnf(R"(s ::= "a" s | "")"));
  const Derivation derivation = parser.parse(text, {.derivation = true}).derivation;
  for (const DerivationFormat format : {DerivationFormat::tree, DerivationFormat::json}) {
    std::size_t size = 0;
    write_derivation(derivation, parser.bnf(), text, format,
                     [&](std::string_view piece) { size += piece.size(); });
    EXPECT_GT(size, text.size());
    EXPECT_LT(size, 200 * text.size());
  }
}

TEST(Parser, KeepsLittleForEachCharacter) {
  const Bnf bnf = to_bnf(load_grammar(GRAMLEARN_SOURCE_DIR "/tests/data/json.ebnf"));
  const earley::DottedRules rules(bnf);
  earley::Chart chart(bnf, rules);
  const std::string text = "[" + repeated(R"({"key": [1,2,"x"], "b": -1.5e3},)", 500) + "0]";
  const std::function<bool()> never;
  chart.begin(start_symbol, text.size(), false, never);
  for (const char32_t code : decode(text)) {
    ASSERT_TRUE(chart.advance(code));
  }
  EXPECT_TRUE(chart.end().accepted);
  EXPECT_LT(chart.bytes(), 25 * text.size());
}

TEST(Parser, WritesDerivationsWithoutHelpers) {
  Parser parser(read_ebnf(R"(s ::= "<" (word ","?)* gap ">"  word ::= [a"é]  gap ::= " "*)"));
  const std::string text = "<é,\">";
  const auto written = [&](DerivationFormat format) {
    std::string out;
    write_derivation(parser.parse(text, {.derivation = true}).derivation, parser.bnf(), text,
                     format, [&](std::string_view piece) { out += piece; });
    return out;
  };
  EXPECT_EQ(written(DerivationFormat::tree), R"(s
  "<"
  word "é"
  ","
  word "\""
  gap ""
  ">"
)");
  EXPECT_EQ(written(DerivationFormat::json),
            R"({"rule":"s","begin":0,"end":6,"children":[{"text":"<"},)"
            R"({"rule":"word","begin":1,"end":3,"children":[{"text":"\u00e9"}]},{"text":","},)"
            R"({"rule":"word","begin":4,"end":5,"children":[{"text":"\""}]},)"
            R"({"rule":"gap","begin":5,"end":5,"children":[]},{"text":">"}]})");
}

TEST(Parser, RefusesAnExponentialDerivationAtOnce) {
  std::string grammar;
  for (int level = 0; level < 80; ++level) {
    grammar += fmt::format("r{0} ::= r{1} r{1}\n", level, level + 1);
  }
  Parser parser(read_ebnf(grammar + R"(r80 ::= "")"));
  EXPECT_TRUE(parser.accepts(""));
  EXPECT_MENTIONS(message_of<InputError>([&] { parser.parse("", {.derivation = true}); }), "limit");
}

TEST(Parser, CanBeInterruptedAndUsedAgain) {
  Parser parser(read_ebnf(R"(s ::= s s | "a")"));
  EXPECT_THROW(parser.parse(repeated("a", 100'000), {.interrupted = [] { return true; }}), Stopped);
  EXPECT_TRUE(parser.accepts(repeated("a", 50)));
  EXPECT_THROW(parser.accepts("a", 7), InputError);
}

}  // namespace
}  // namespace gramlearn
