#include "gramlearn/compare.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "support/random_targets.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

Comparison compare_texts(const std::string& first, const std::string& second,
                         const CompareOptions& options = {}) {
  return compare(read_ebnf(first), read_ebnf(second), options);
}

TEST(Compare, FindsTheShortestWitnessThatEnumerationFinds) {
  constexpr std::size_t bound = 7;
  std::mt19937 random(1);
  std::set<std::size_t> lengths;
  for (int round = 0; round < 300; ++round) {
    const Grammar first = support::random_plain_grammar(random, 4, 3);
    Grammar second = first;
    second.rules[1 + round % 3] = support::random_plain_grammar(random, 4, 3).rules[1 + round % 3];
    const small::Strings words = small::language(first, bound);
    std::vector<std::u32string> differing;
    std::ranges::set_symmetric_difference(words, small::language(second, bound),
                                          std::back_inserter(differing));

    const Comparison found =
        compare(first, second, {.max_length = bound, .samples_per_alternative = 1, .samples = 10});
    SCOPED_TRACE(write_ebnf(first) + "\n" + write_ebnf(second));
    if (differing.empty()) {
      EXPECT_EQ(found.agree_below, bound + 1);
      continue;
    }
    ASSERT_TRUE(found.witness);
    EXPECT_EQ(found.witness->length, std::ranges::min(differing, {}, &std::u32string::size).size());
    EXPECT_TRUE(std::ranges::binary_search(differing, found.witness->text));
    EXPECT_EQ(found.witness->in_first, words.contains(found.witness->text));
    EXPECT_TRUE(found.witness->shortest);
    lengths.insert(found.witness->length);
  }
  EXPECT_GE(lengths.size(), bound);
}

TEST(Compare, SaysWhatItCheckedWhenItFindsNothing) {
  const Comparison found = compare_texts(R"-(s ::= "" | "(" s ")" s)-",
                                         R"-(s ::= "" | s s | "(" s ")")-", {.samples = 100});
  EXPECT_FALSE(found.witness);
  EXPECT_EQ(found.agree_below, 17U);
  EXPECT_GT(found.longest_sample, 50U);
  EXPECT_TRUE(describe_checks(found).starts_with("every string of up to 16 characters, and "));
}

TEST(Compare, TellsUnicodeClassesApartByOneCharacter) {
  const Comparison found =
      compare_texts(R"(s ::= "'" [^']* "'")", R"(s ::= "'" [^'\u{1F600}]* "'")");
  ASSERT_TRUE(found.witness);
  EXPECT_EQ(found.witness->text, U"'\U0001F600'");
  EXPECT_TRUE(found.witness->in_first);
  EXPECT_FALSE(compare_texts("s ::= [a-z]+", "s ::= ([a-m] | [k-z]) [a-z]*").witness);
}

TEST(Compare, TriesEveryLetterOfADeepClass) {
  const std::string prefix = "s ::= \"abcdefghijklmnopqrstuvwxyz\" ";
  const Comparison found = compare_texts(prefix + "[a-z]", prefix + "[a-pr-z]",
                                         {.samples_per_alternative = 0, .samples = 0});
  ASSERT_TRUE(found.witness);
  EXPECT_EQ(found.witness->text.back(), U'q');
  EXPECT_FALSE(found.witness->shortest);
}

TEST(Compare, SamplesBeyondTheExhaustiveLength) {
  const std::string unbounded = R"-(s ::= "x" | "(" s ")")-";
  std::string bounded;
  for (int depth = 0; depth < 6; ++depth) {
    bounded += "s" + std::to_string(depth) + " ::= \"x\" | \"(\" s" + std::to_string(depth + 1) +
               " \")\"\n";
  }
  const Comparison found = compare_texts(bounded + "s6 ::= \"x\"", unbounded, {.max_length = 4});
  ASSERT_TRUE(found.witness);
  EXPECT_FALSE(found.witness->in_first);
  EXPECT_FALSE(found.witness->shortest);
  EXPECT_GE(found.witness->length, 15U);
  EXPECT_TRUE(Parser(read_ebnf(unbounded)).accepts(found.witness->text));
}

TEST(Compare, StopsAtItsWorkLimitAndSaysSo) {
  const std::string palindromes = R"(s ::= "" | "a" s "a" | "b" s "b" | "c" s "c")";
  const Comparison found = compare_texts(palindromes, palindromes,
                                         {.max_length = 1000, .max_work = 50'000, .samples = 10});
  EXPECT_FALSE(found.witness);
  EXPECT_TRUE(found.out_of_work);
  EXPECT_LT(found.agree_below, 30U);
  EXPECT_NE(describe_checks(found).find("work limit"), std::string::npos);
}

TEST(Compare, HandlesEmptyLanguagesAndAstronomicalWords) {
  std::string doubling;
  for (int level = 0; level < 80; ++level) {
    const std::string next = " s" + std::to_string(level + 1);
    doubling.append("s" + std::to_string(level)).append(" ::=").append(next).append(next) += '\n';
  }
  const Comparison found = compare_texts(doubling + "s80 ::= \"a\"", "s ::= s");
  EXPECT_FALSE(found.witness);
  EXPECT_EQ(describe_checks(found), "every string of up to 16 characters, and no longer string");
  EXPECT_EQ(compare_texts("s ::= s", R"(s ::= "")").witness.value().length, 0U);
}

TEST(Compare, CountsTokensAsLetters) {
  const std::string first = R"(s ::= "if" "x")";
  const std::string second = R"(s ::= "i" "fx")";
  EXPECT_FALSE(compare_texts(first, second).witness);
  const Witness witness =
      compare_texts(first, second, {.unit = LetterUnit::tokens}).witness.value();
  EXPECT_EQ(witness.text, witness.in_first ? U"if x" : U"i fx");
  EXPECT_EQ(witness.length, 2U);
}

TEST(Compare, RefusesHugeOptionsAndCanBeInterrupted) {
  EXPECT_THROW(compare_texts("s ::= [a]", "s ::= [a]", {.max_length = 100'000}), InputError);
  EXPECT_THROW(compare_texts("s ::= [a]", "s ::= [a]", {.interrupted = [] { return true; }}),
               Stopped);
}

TEST(Alphabet, KeepsApartExactlyWhatTheGrammarDoes) {
  const Grammar grammar = read_ebnf(R"(s ::= [a-z] [m-z0-9] "x" | "let" [\u{F0000}])");
  const Alphabet characters = Alphabet::of_grammars(std::array{&grammar}, LetterUnit::characters);
  EXPECT_EQ(characters.letters(), U"0aelmtx\U000F0000");
  EXPECT_EQ(characters.read(U"b7z"), U"a0m");
  EXPECT_FALSE(characters.read(U"!"));

  const Alphabet tokens = Alphabet::of_grammars(std::array{&grammar}, LetterUnit::tokens);
  EXPECT_EQ(tokens.letters().size(), 6U);
  EXPECT_EQ(tokens.spell(tokens.read(U" let\tx ").value()), U"let x");
  for (const Alphabet& alphabet : {characters, tokens}) {
    EXPECT_EQ(small::language(alphabet.from_letters(alphabet.to_letters(grammar)), 4),
              small::language(grammar, 4));
  }
}

}  // namespace
}  // namespace gramlearn
