#include <gtest/gtest.h>

#include "classroom.hpp"
#include "learn/core/absorb.hpp"
#include "learn/core/blame.hpp"
#include "learn/core/operand.hpp"
#include "learn/core/prune.hpp"
#include "learn/core/traffic.hpp"
#include "learn/present/fallback.hpp"

namespace gramlearn::learning {
namespace {

constexpr const char* commands = R"(s ::= ("P" [ab] "!"? ";" | "Q" [ab] ";" | "R;")*)";
constexpr const char* leaky = R"(s ::= ([PQ] [ab] "!"? ";" | "R;")*)";

void note_seeds(Classroom& room, std::initializer_list<Span> seeds) {
  for (const Span seed : seeds) room.study.note_seed(seed);
}

TEST(Traffic, FollowsTheSeedsAndLeavesAShareToWhatTheyLack) {
  Classroom room(commands, commands);
  note_seeds(room, {U"Pa;Pb;Pa;", U"Pb;Pb;Qa;", U"Pa;Pa;"});
  const Network& network = room.study.network;
  const SeedCounts counts(room.study);
  const Traffic traffic(room.study, network, counts);
  const StateId start = network.rule(Network::root).start;
  EXPECT_GT(traffic.chance(start, Label::of('P')), traffic.chance(start, Label::of('Q')));
  EXPECT_GT(traffic.chance(start, Label::of('Q')), traffic.chance(start, Label::of('R')));
  EXPECT_GT(traffic.chance(start, Label::of('R')), 0);
  for (int count = 0; count < 50; ++count) {
    const Sentence drawn = traffic.draw(room.study.random);
    EXPECT_TRUE(room.study.explains(drawn)) << encode(drawn);
  }
}

TEST(Blame, NamesTheChoiceThatARefusalNeedsAndNoneBesideIt) {
  Classroom room(commands, leaky);
  const std::vector<Move> moves =
      choices_at_fault(room.study, U"Pa;R;Qb!;Pb;",
                       [&](const Sentence& sentence) { return room.study.valid(sentence); });
  Sentence blamed;
  for (const Move& move : moves) blamed += move.label.sample;
  EXPECT_TRUE(has(blamed, '!')) << encode(blamed);
  EXPECT_EQ(blamed.find_first_of(U"PR"), Sentence::npos) << encode(blamed);
}

TEST(Pruner, MendsALeakAndKeepsWhatIsValidBesideIt) {
  Classroom room(commands, leaky);
  note_seeds(room, {U"Qa;Pb!;", U"R;Pa;"});
  Pruner pruner(room.study);
  pruner.repair({U"R;Qa!;", U"Qb!;Pa;"}, 4);
  room.expect({U"Qb;Pa!;R;Pb;"}, {U"Qa!;", U"R;Qb!;"});
}

TEST(Blame, EndsWhereTwoRulesAreEachAllOfTheOther) {
  Classroom room(R"(s ::= "Pa;")", R"(s ::= "P" x ";"  x ::= y | "a"  y ::= x | "b" | "a")");
  const Judge valid = [&](const Sentence& sentence) { return room.study.valid(sentence); };
  EXPECT_FALSE(choices_at_fault(room.study, U"Pb;", valid).empty());
}

TEST(Pruner, DropsAHarmfulWayWhoseValidPhrasesOthersDerive) {
  Classroom room(R"(s ::= ("Pa;" | "Qa;")*)", R"(s ::= ("P" x ";" | "Pa;" | "Qa;")*  x ::= [a-f])");
  note_seeds(room, {U"Qa;Qa;"});
  Pruner pruner(room.study);
  pruner.repair({U"Pb;", U"Pc;", U"Pd;", U"Qa;Pe;"}, 20);
  room.expect({U"Pa;Qa;"}, {U"Pb;", U"Pf;"});
}

TEST(Pruner, SuspectsOnlyUnseenTokensThatSpoilTheirSamples) {
  Classroom room(commands, R"(s ::= ([PQX] [ab] "!"? ";" | "R;")*)");
  note_seeds(room, {U"Pa;Qb;"});
  std::vector<Sentence> valid;
  std::vector<Sentence> refused;
  for (Sentence lead; lead.size() < 60; lead += U"Pa;") {
    valid.push_back(lead + U"R;");
    valid.push_back(lead + U"Qb;");
    refused.push_back(lead + U"Xb;");
  }
  EXPECT_EQ(encode(spoilers(room.study, valid, refused)), "X");
}

TEST(Operand, TakesNoItemThatIsValidOnlyWithItsSeparator) {
  const char* tuples = R"ebnf(
    s ::= (("P" | "Q" | "R" | "S") l ";" | ("W" | "I") e ";")*
    l ::= e | (i ",")+ i?
    i ::= "*"? e
    e ::= t ("+" t)*
    t ::= [abc] | "(" l ")"
  )ebnf";
  Classroom room(tuples, R"(s ::= "")");
  const std::vector<Sentence> seeds{U"Pa;Q(a)+b;", U"Rb+c;Wa;Sc;", U"Ia+b;Pc;"};
  for (const Span seed : seeds) room.study.note_seed(seed);
  find_operand(room.study, seeds, U"(");
  for (const Sentence& seed : seeds) learn_sentence(room.study, seed);
  const std::vector<NonterminalId> rules = room.study.network.live_rules();
  const auto operand = std::ranges::find_if(
      rules, [&](NonterminalId rule) { return !room.study.network.rule(rule).voters.empty(); });
  ASSERT_NE(operand, rules.end());
  Nonterminal& notes = room.study.network.rule_notes(*operand);
  notes.separators = U",";
  notes.voters = {{U"P(", U");"}, {U"P", U";"}, {U"Q", U";"}, {U"R", U";"}, {U"W", U";"}};
  EXPECT_TRUE(is_operand(room.study, *operand, U"(*a,)"));
  EXPECT_FALSE(is_operand(room.study, *operand, U"*a,"));
}

TEST(Fallback, UndoesARoundThatCostsMuchPrecisionAndKeepsOneThatCostsLittle) {
  Classroom room(commands, commands);
  Fallback fallback(room.study);
  EXPECT_TRUE(fallback.admits(0.95));
  Network& network = room.study.network;
  const StateId start = network.rule(Network::root).start;
  network.connect(start, Label::of('!'), start);
  network.settle();
  EXPECT_TRUE(fallback.admits(0.93));
  room.expect({U"!R;"}, {});
  EXPECT_FALSE(fallback.admits(0.6));
  room.expect({U"R;Pa!;"}, {U"!R;"});
}

}  // namespace
}  // namespace gramlearn::learning
