#include "gramlearn/export.hpp"

#include <gtest/gtest.h>

#include <array>
#include <filesystem>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/text.hpp"
#include "sentences.hpp"
#include "support/random_ebnf.hpp"

namespace gramlearn {
namespace {

struct RoundTrip {
  ExportFormat format;
  Grammar (*read)(std::string_view, std::string_view);
  std::string_view refused;  // the hard cases that the format cannot hold
};

constexpr std::array<RoundTrip, 5> round_trips{{
    {ExportFormat::abnf, read_abnf, ""},
    {ExportFormat::gbnf, read_gbnf, "bytes"},
    {ExportFormat::fuzzingbook, read_fuzzer_json, "any wide_class"},
    {ExportFormat::nautilus_json, read_fuzzer_json, "any bytes wide_class"},
    {ExportFormat::grammar_mutator, read_fuzzer_json, "any bytes non_ascii wide_class"},
}};

std::string refusal(std::string_view ebnf, ExportFormat format, const ExportOptions& options = {}) {
  try {
    return "not refused: " + export_grammar(read_ebnf(ebnf), format, options);
  } catch (const InputError& error) {
    return error.what();
  }
}

void expect_same_verdicts(const Grammar& source, const Grammar& other) {
  Parser parser(other);
  for (const bool invalid : {false, true}) {
    for (const std::string& input :
         generate(source, {.count = 60, .max_bytes = 80, .invalid = invalid})) {
      ASSERT_EQ(parser.accepts(input), !invalid) << quote(input);
    }
  }
}

TEST(Export, HardCasesComeBackWithTheirLanguage) {
  for (const auto& file :
       std::filesystem::directory_iterator(GRAMLEARN_SOURCE_DIR "/tests/data/export")) {
    const Grammar grammar = load_grammar(file.path());
    for (const auto& [format, read, refused] : round_trips) {
      SCOPED_TRACE(file.path().native() + " in format " + std::to_string(static_cast<int>(format)));
      if (refused.find(file.path().stem().native()) != std::string_view::npos) {
        EXPECT_THROW(export_grammar(grammar, format), InputError);
        continue;
      }
      const Grammar copy = read(export_grammar(grammar, format), "export");
      expect_same_verdicts(grammar, copy);
      expect_same_verdicts(copy, grammar);
    }
  }
}

TEST(Export, RandomGrammarsComeBackWithTheirLanguage) {
  for (std::uint64_t seed = 1000; seed < 1200; ++seed) {
    const Grammar grammar = testing::random_ebnf(seed);
    const RoundTrip& trip = round_trips[seed % round_trips.size()];
    const std::string text = export_grammar(grammar, trip.format);
    ASSERT_EQ(testing::short_sentences(trip.read(text, "export")),
              testing::short_sentences(grammar))
        << write_ebnf(grammar) << text;
  }
}

TEST(Export, AnAlphabetLeavesOutExactlyTheOtherSentences) {
  const Grammar grammar = read_ebnf(R"(s ::= [^b-z] | "xé" | "y" raw  raw ::= [\x80-\xFF])");
  EXPECT_EQ(export_grammar(grammar, ExportFormat::gbnf, {.alphabet = ExportAlphabet::ascii}),
            "root ::= s\ns ::= [\\u0000-a{-\\u007F]\n");
  EXPECT_EQ(export_grammar(grammar, ExportFormat::ebnf, {.alphabet = ExportAlphabet::unicode}),
            "s ::= [^b-z] | \"xé\"\n");
}

TEST(Export, RefusalsGiveTheReasonAndARemedy) {
  EXPECT_EQ(
      refusal(R"(s ::= "a" | t  t ::= "\xFF")", ExportFormat::gbnf),
      R"(rule "t" has "\xFF", but llama.cpp matches only valid UTF-8; add --alphabet unicode )"
      "to leave out the sentences that need such characters");
  EXPECT_TRUE(refusal("s ::= s", ExportFormat::lark).starts_with("the grammar has no sentence"));
  EXPECT_TRUE(refusal(R"(s ::= "")", ExportFormat::w3c_ebnf).starts_with("the only sentence is"));
  EXPECT_TRUE(
      refusal("s ::= [a-z]+", ExportFormat::dictionary).starts_with("the grammar has no fixed"));
  for (const char* name : {"my-json", "1", "", "grammar", "A; @header{}"}) {
    EXPECT_NE(refusal(R"(s ::= "a")", ExportFormat::antlr4, {.name = name}).find("cannot name"),
              std::string::npos);
  }
  EXPECT_THROW(export_format_named("yacc"), InputError);
}

TEST(Export, W3cEbnfHasNoEscapesAndNoEmptyString) {
  const Grammar grammar = read_ebnf(R"(s ::= "a\"'\\\n" e [!0-9é] | ""  e ::= "")");
  EXPECT_EQ(export_grammar(grammar, ExportFormat::w3c_ebnf),
            R"(s ::= ("a" '"' "'" #x5C #xA [0-9#x21#xE9])?)"
            "\n");
}

TEST(Export, ADictionaryHoldsEachTokenOnceWithinTheSizeLimit) {
  const std::string long_text(70, 'x');
  const Grammar grammar =
      read_ebnf(R"(s ::= "if" [ \n] s | "<" "="? | "\\" ["n] | [0-9]+ "if" | "\x00\xFF" | ")" +
                long_text + '"');
  EXPECT_EQ(export_grammar(grammar, ExportFormat::dictionary), R"(token_1="\x00\xFF"
token_2="\x0A"
token_3=" "
token_4="<"
token_5="<="
token_6="\\\""
token_7="\\n"
token_8="if"
token_9="xxxxxx"
token_10=")" + long_text.substr(6) + "\"\n");
}

}  // namespace
}  // namespace gramlearn
