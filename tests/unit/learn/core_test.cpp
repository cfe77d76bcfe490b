#include <gtest/gtest.h>

#include "classroom.hpp"
#include "learn/core/absorb.hpp"
#include "learn/core/block.hpp"
#include "learn/core/check.hpp"
#include "learn/core/factor.hpp"
#include "learn/core/operand.hpp"
#include "learn/core/refute.hpp"
#include "learn/core/shrink.hpp"
#include "learn/core/spread.hpp"

namespace gramlearn::learning {
namespace {

constexpr const char* statements = R"ebnf(
  s ::= ("P" e ";" | "W" e "D" e ";")*
  e ::= t ([-+*/] t)*
  t ::= [abc] "!"? | "(" e ")"
)ebnf";
constexpr const char* prints = R"ebnf(
  s ::= ("P" e ";")*
  e ::= t ([-+*/] t)*
  t ::= [abc] | "(" e ")"
)ebnf";

TEST(Shrink, LeavesOneNewThingInPlainSurroundings) {
  Classroom room(statements, prints);
  const Sentence seed = U"Pa+b;P(a*b)-c;P(b+c)/a!*b;Pc;P(a);";
  room.study.note_neighbours(seed);
  const Sentence example = shrink(room.study, seed);
  EXPECT_TRUE(room.study.valid(example));
  EXPECT_FALSE(room.study.explains(example));
  EXPECT_EQ(example.size(), 4) << encode(example);
}

TEST(Absorb, ClosesAGapInTheInnermostNonterminal) {
  Classroom room(statements, prints);
  learn_example(room.study, U"Pa!;");
  check_new_parts(room.study);
  room.expect({U"P(a!+b!)*c!;"}, {U"P(a)!;", U"Pa!!;"});
}

TEST(Absorb, CallsAKnownNonterminalFromANewConstruct) {
  Classroom room(statements, prints);
  learn_example(room.study, U"WaDa;");
  room.expect({U"Wa+bD(c)*a;Pa;"}, {U"Wa;", U"PaDa;"});
}

TEST(Absorb, TurnsARepetitionIntoALoop) {
  Classroom room(R"(s ::= "a" ("," "a")*)", R"(s ::= "a")");
  EXPECT_TRUE(learn_sentence(room.study, U"a,a,a"));
  room.expect({U"a,a,a,a,a,a"}, {U"a,", U"aa"});
  EXPECT_FALSE(learn_sentence(room.study, U"a,a,a,a"));
}

TEST(Absorb, KeepsAWayOutOfTheLoopThatAMergeMakes) {
  Classroom room(R"x(s ::= "[" e ("," e)* "]"  e ::= [abc])x",
                 R"x(s ::= "[" e "," e "]"  e ::= [abc])x");
  consolidate(room.study);
  room.expect({U"[a,b]", U"[a,b,c]"}, {U"[a,]"});
}

TEST(Absorb, KeepsAWayOutOfALoopOfOneEdge) {
  Classroom room(R"x(s ::= "[" e* "]"  e ::= [abc])x", R"x(s ::= "[" e e "]"  e ::= [abc])x");
  consolidate(room.study);
  room.expect({U"[ab]"}, {U"[a"});
}

TEST(Operand, IsFoundWhereANameMayStandInBrackets) {
  Classroom room(statements, R"(s ::= "")");
  const std::vector<Sentence> seeds{U"Pa+b;", U"Wb*cDa-c;", U"P(a)+c/b;WaDb;"};
  room.study.evidence.seeds = seeds;
  for (const Span seed : seeds) room.study.note_seed(seed);
  find_operand(room.study, seeds, U"(");
  consolidate(room.study);
  learn_sentence(room.study, U"WaDb;");
  room.expect({U"Wa*(b-c)Dc/a+b;"}, {U"Wa*Db;", U"W(aDb;"});
}

TEST(Factor, MakesANonterminalOfWhatTwoPlacesShare) {
  const char* twice = R"(
    s ::= "P" "~"* [abcde] ("!" | ".X")? ([-+*/<>] "~"* [abcde] ("!" | ".X")?)* ";"
      | "W" "~"* [abcde] ("!" | ".X")? ([-+*/<>] "~"* [abcde] ("!" | ".X")?)* "D")";
  Classroom room(twice, twice);
  consolidate(room.study);
  ASSERT_TRUE(factor(room.study));
  EXPECT_EQ(room.study.network.live_rules().size(), 2);
  room.expect({U"Wb*c!<~dD", U"Pe/a.X;"}, {U"Wa;", U"PaD"});
}

TEST(Factor, LeavesPlacesApartThatShareOnePhraseByChance) {
  const char* apart = R"(s ::= "P" [abcde] ([-+*/<>] [abcde])* ";" | "W" ("a" | "a+a") "D")";
  Classroom room(apart, apart);
  EXPECT_FALSE(factor(room.study));
  EXPECT_EQ(room.study.network.live_rules().size(), 1);
}

TEST(Factor, FindsRecursionBetweenTwoLayers) {
  Classroom room(R"(s ::= "a" | "B" s "E")", R"(s ::= "a" | "BaE" | "BBaEE")");
  consolidate(room.study);
  ASSERT_TRUE(factor(room.study));
  room.expect({U"BBBBaEEEE"}, {U"BBBaEE", U"BaEE"});
}

TEST(Spread, OffersAWayOnToTheStatesThatResembleItsOwn) {
  Classroom room(R"(s ::= ("P" | "QQ") ("ab" | "cd" | "!") | "R" ("ab" | "cd"))",
                 R"(s ::= "P" ("ab" | "cd" | "!") | "QQ" ("ab" | "cd") | "R" ("ab" | "cd"))");
  for (bool changed = true; changed;) changed = spread(room.study);
  room.expect({U"QQ!", U"Rcd"}, {U"R!"});
}

TEST(Refute, KeepsTheTokensThatAreNotAtFault) {
  Classroom room(R"(s ::= "P" [abc] | "Q" [ab])", R"(s ::= [PQ] [abc])");
  EXPECT_TRUE(refute(room.study, Network::root, U"Qc"));
  consolidate(room.study);
  room.expect({U"Pa", U"Pb", U"Pc", U"Qa", U"Qb"}, {U"Qc"});
}

TEST(Refute, SplitsAStateThatTwoConstructsShare) {
  Classroom room(R"(s ::= "PaX" | "Qa" [XY])", R"(s ::= [PQ] "a" [XY])");
  room.study.evidence.examples = {{U"PaX"}, {U"QaY"}};
  EXPECT_TRUE(refute(room.study, Network::root, U"PaY"));
  replay(room.study);
  room.expect({U"PaX", U"QaY"}, {U"PaY"});
}

TEST(Refute, FindsAFaultInsideACallee) {
  Classroom room(prints, R"ebnf(
    s ::= ("P" e ";")*
    e ::= t ([-+*/] t)*
    t ::= [abc] "?"? | "(" e ")"
  )ebnf");
  EXPECT_TRUE(refute(room.study, Network::root, U"Pa;Pb*(c+a?);"));
  consolidate(room.study);
  room.expect({U"Pa;Pb*(c+a);"}, {U"Pa?;"});
}

TEST(Check, FindsALeakBetweenTwoConstructsAtRandom) {
  Classroom room(R"(s ::= "P" "a" ";" | "W" "a" "D")", R"(s ::= ("P" | "W") "a" (";" | "D"))");
  room.study.evidence.examples = {{U"Pa;"}, {U"WaD"}};
  EXPECT_LT(check_at_random(room.study, 40), 1);
  room.expect({U"Pa;", U"WaD"}, {U"PaD", U"Wa;"});
  EXPECT_EQ(check_at_random(room.study, 40), 1);
}

TEST(Check, FindsALeakBetweenNeighboursAndAsksNothingTwice) {
  Classroom room(R"(s ::= "P" [abc] | "Q" [ab])", R"(s ::= ("Q" | "P") [abc])");
  room.study.evidence.examples = {{U"Pc"}};
  check_new_parts(room.study);
  room.expect({U"Pc", U"Qb"}, {U"Qc"});
  const std::uint64_t cost = room.cost();
  check_new_parts(room.study);
  EXPECT_EQ(room.cost(), cost);
}

TEST(Block, IsOneListOfStatementsForTheRootAndForBraces) {
  const char* blocks = R"ebnf(
    s ::= (e ";" | "P" e ";" | "B;" | "W" e "{" s "}")*
    e ::= t ("+" t)*
    t ::= [abc] | "(" e ")"
  )ebnf";
  Classroom room(blocks, R"(s ::= "")");
  const std::vector<Sentence> seeds{U"Wa{P(b+c);}", U"P(a);Wb+a{a;B;}", U"c;Wc{Pa;Pb;}",
                                    U"Wa{B;Pc;}"};
  for (const Span seed : seeds) room.study.note_seed(seed);
  find_operand(room.study, seeds, U"({");
  check_new_parts(room.study);
  find_block(room.study, seeds, {});
  for (const Sentence& seed : seeds) {
    learn_sentence(room.study, seed);
    check_new_parts(room.study);
  }
  EXPECT_TRUE(std::ranges::any_of(room.study.network.live_rules(), [&](NonterminalId rule) {
    return !room.study.network.rule(rule).witnesses.empty();
  }));
  room.expect({U"B;Wa{Wb{Wc{B;a;}}Pa;}"}, {U"Wa{a}", U"P{a;};"});
}

}  // namespace
}  // namespace gramlearn::learning
