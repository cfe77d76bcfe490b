#include "gramlearn/standard_form.hpp"

#include <gtest/gtest.h>

#include "gramlearn/errors.hpp"
#include "targets.hpp"

namespace gramlearn::support {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

TEST(StandardForm, KeepsTheLanguage) {
  std::vector<Grammar> grammars{read_ebnf(R"(s ::= ([a-c] "x"?)+ | "long literal")")};
  for (const Target& target : targets) {
    grammars.push_back(read_ebnf(target.text));
  }
  std::mt19937 random(8);
  for (std::size_t round = 0; round < 60; ++round) {
    grammars.push_back(random_plain_grammar(random, 1 + round % 3, 3));
  }
  for (const Grammar& grammar : grammars) {
    const Grammar standard = to_two_standard_form(grammar);
    expect_two_standard_form(standard);
    EXPECT_TRUE(small::language(standard, 5) == small::language(grammar, 5)) << write_ebnf(grammar);
  }
}

TEST(StandardForm, RefusesToGrowPastItsLimit) {
  EXPECT_THROW(to_two_standard_form(target_named("Arithmetic"), LetterUnit::characters, 10),
               InputError);
}

TEST(CharacteristicGraph, MatchesThePapersExample) {
  const std::string dot = characteristic_graph(target_named("Example"));
  EXPECT_EQ(occurrences(dot, " -> "), 11U);
  EXPECT_EQ(occurrences(dot, "[label="), 10U + 11U);
  EXPECT_EQ(occurrences(dot, "doublecircle"), 1U);
  EXPECT_EQ(occurrences(dot, R"([label="A B D"])"), 1U);
}

TEST(CharacteristicGraph, EscapesLabelsAndBoundsItsSize) {
  const std::string dot = characteristic_graph(read_ebnf(R"(s ::= "\"" | "&" | "\\")"));
  EXPECT_EQ(occurrences(dot, R"([label="\"\\\\\""])"), 1U) << dot;
  EXPECT_EQ(occurrences(dot, R"([label="'\"'"])"), 1U) << dot;
  EXPECT_EQ(occurrences(dot, "&amp;"), 1U);
  EXPECT_THROW(characteristic_graph(target_named("Example"), LetterUnit::characters, 9),
               InputError);
}

}  // namespace
}  // namespace gramlearn::support
