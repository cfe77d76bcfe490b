#include <gtest/gtest.h>

#include <algorithm>

#include "subjects.hpp"

namespace gramlearn::subjects {
namespace {

constexpr const char* script_part = R"ebnf(
%skip SPACE
program ::= command*
command ::= "SET" NAME "=" sum ";" | "SHOW" sum ";"
sum ::= operand ("+" operand)*
operand ::= NUMBER | NAME | "(" sum ")"
NAME ::= [a-z] [a-z0-9]*
NUMBER ::= [0-9]+
SPACE ::= [ \n]+
)ebnf";

// The names of the rules that are no longer as they were written.
Seeds changed_rules(const Grammar& given, const Grammar& grown) {
  Seeds names;
  for (std::size_t at = 0; at < given.rules.size(); ++at) {
    EXPECT_EQ(grown.rules.at(at).name, given.rules[at].name);
    if (grown.rules[at] != given.rules[at]) names.push_back(given.rules[at].name);
  }
  return names;
}

TEST(Resume, ReturnsATokenGrammarThatParsesEverySeed) {
  const Grammar given = read_ebnf(script_part);
  EXPECT_EQ(learn_from({"SHOW 1 + x;"}, sentences_of(script), {.from = given}).grammar, given);
}

TEST(Resume, AddsAStatementToATokenGrammarAndTouchesNothingElse) {
  const Grammar given = read_ebnf(script_part);
  const Grammar grown =
      learn_from({"SHOW 1;", "SET a = 1; EMIT (a + 2);"}, sentences_of(script), {.from = given})
          .grammar;
  EXPECT_EQ(changed_rules(given, grown), Seeds{"command"}) << write_ebnf(grown);
  EXPECT_EQ(grown.lexis, given.lexis);
  expect_verdicts(grown, {"", "EMIT 1 + (x + y); EMIT z;"}, {"EMIT;", "EMIT 1"});
}

TEST(Resume, AddsStringsCommentsAndBlocksToATokenGrammar) {
  const Grammar grown =
      learn_from(script_seeds(), sentences_of(script), {.from = read_ebnf(script_part)}).grammar;
  EXPECT_TRUE(grown.lexis.has_value());
  expect_verdicts(grown, {"LOOP { LOOP { LOOP { SET x = \"q\" * 2 - y; SHOW 1; } } } # end\n"},
                  {"LOOP { SHOW 1;", "SHOW \"a;", "SHOW 1 *;"});
}

TEST(Resume, AddsSpellingsToATokenRule) {
  const char* decimals = R"(s ::= ws ("SHOW" " " ws [0-9]+ ("." [0-9]+)? ws ";" ws)*  ws ::= " "*)";
  const Grammar given = read_ebnf(script_part);
  const Grammar grown =
      learn_from({"SHOW 7; SHOW 2.5;"}, sentences_of(decimals), {.from = given}).grammar;
  EXPECT_EQ(changed_rules(given, grown), Seeds{"NUMBER"}) << write_ebnf(grown);
  expect_verdicts(grown, {"SHOW 31.0625;", "SHOW x;"}, {"SHOW 1.;"});
}

TEST(Resume, KeepsEmptyUnusedAndNonAsciiRules) {
  const Grammar given = read_ebnf(R"ebnf(
    list ::= "<" _marks item ("," item)* ">"
    _marks ::= "!"*
    item ::= [α-ω]+
    spare ::= "never" | "used"
  )ebnf");
  const auto oracle = sentences_of(R"(s ::= "<" [!?]* [α-ω]+ ("," [α-ω]+)* ">")");
  const Grammar grown = learn_from({"<!?!β,γδ>"}, oracle, {.from = given}).grammar;
  EXPECT_EQ(changed_rules(given, grown), Seeds{"_marks"}) << write_ebnf(grown);
  expect_verdicts(grown, {"<ω>", "<!?α,β>"}, {"<?>", "<é>"});
}

TEST(Resume, KeepsWhatStandsOnlyAtTheTopOutOfARecursiveStart) {
  const Grammar given = read_ebnf(R"ebnf(nest ::= "x" | "(" nest ")")ebnf");
  const auto oracle = sentences_of(R"ebnf(s ::= n "."?  n ::= "x" | "(" n ")")ebnf");
  expect_verdicts(learn_from({"(x)."}, oracle, {.from = given}).grammar, {"((x)).", "x"},
                  {"(x.)", "x.."});
}

TEST(Resume, AnyBudgetKeepsTheGivenLanguageAndTheSeeds) {
  const auto oracle = sentences_of(script);
  for (const std::uint64_t budget : {0, 40, 150}) {
    const Learned learned =
        learn_from(script_seeds(), oracle,
                   {.budget = {.max_queries = budget}, .from = read_ebnf(script_part)});
    EXPECT_EQ(learned.stats.stop, StopReason::query_budget);
    expect_verdicts(learned.grammar, script_seeds(), {"SHOW;"});
    expect_verdicts(learned.grammar, {"SET q = (1 + r);"}, {});
  }
}

}  // namespace
}  // namespace gramlearn::subjects
