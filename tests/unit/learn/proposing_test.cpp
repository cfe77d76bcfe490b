#include <gtest/gtest.h>

#include "classroom.hpp"
#include "learn/lex/wording.hpp"
#include "learn/propose/analogies.hpp"
#include "learn/propose/fields.hpp"
#include "learn/propose/finish.hpp"
#include "learn/propose/queue.hpp"
#include "learn/propose/siblings.hpp"

namespace gramlearn::learning {
namespace {

Place place_after(const Network& network, const Sentence& prefix) {
  return {chart_of(network, prefix).states_at(prefix.size()).at(0), prefix};
}

TEST(Wording, LeavesOutWhatIsQuotedOrEchoed) {
  const Wording one(U"near 'x': UNION must come first", U"a union b");
  const Wording other(U"near \"yz\": EXCEPT must come first", U"a except b");
  EXPECT_EQ(one.key(), other.key());
  EXPECT_NE(one.key(), Wording(U"near 'x': syntax error", U"a union b").key());
  EXPECT_EQ(other.quoted, std::vector<Text>{U"yz"});
  EXPECT_EQ(Wording(U"3: 'x'", U"").key(), 0);
}

TEST(Analogies, SuggestWhatFollowsTheSameKeywordElsewhere) {
  const char* queries = R"(s ::= "SbFa" ("Wa" | "La")? ";" | "DFa!" | "Ua#")";
  Classroom room(queries, queries);
  room.speaks = true;
  const Analogies analogies(room.study);
  const std::vector<double> after_from = analogies.at(place_after(room.study.network, U"DFa"));
  EXPECT_GT(after_from['W'], 0);
  EXPECT_EQ(after_from['U'], 0);
  EXPECT_EQ(analogies.at(place_after(room.study.network, U"Ua"))['W'], 0);
}

TEST(Finish, FindsItsWayThroughANewConstruct) {
  Classroom room(R"(s ::= ("Pa;" | "Xa,aWa:a;")*)", R"(s ::= "Pa;"*)");
  room.speaks = true;
  const Place start = place_after(room.study.network, U"");
  const Finished rationed = finish(room.study, start, 'X', 5);
  EXPECT_FALSE(rationed.sentence.has_value());
  EXPECT_TRUE(rationed.cut_short);
  EXPECT_EQ(encode(finish(room.study, start, 'X', none).sentence.value_or(U"")), "Xa,aWa:a;");
}

TEST(Finish, GivesUpAtAnObjectionThatHasEndedEarlierSearches) {
  Classroom room(R"(s ::= ("Pa;" | "Xa" ("+a")* "?")*)", R"(s ::= "Pa;"*)");
  room.speaks = true;
  room.objects_to = 'X';
  const Place start = place_after(room.study.network, U"");
  std::vector<std::uint64_t> costs;
  for (int search = 0; search < 3; ++search) {
    const std::uint64_t before = room.cost();
    EXPECT_TRUE(finish(room.study, start, 'X', none).objected);
    costs.push_back(room.cost() - before);
  }
  EXPECT_LT(5 * costs[2], costs[0]);
}

TEST(Queue, RevisitsTheTokensThatPruningHasTakenAway) {
  Classroom room(R"(s ::= "P" ("a" | "-aa") ";")", R"(s ::= "P" ("a" | "-a") ";")");
  room.speaks = true;
  Network& network = room.study.network;
  const Network wider = network;
  network.disconnect(place_after(network, U"P").state, Label::of('-'));
  network.sweep();
  EXPECT_TRUE(Queue(room.study).revisit(wider, 2000));
  room.expect({U"P-aa;", U"Pa;"}, {U"P-a;"});
}

TEST(Places, InSeedsLieAfterWholeConstructs) {
  const char* conditions = R"(s ::= ("Ia" | "P;")*)";
  Classroom room(conditions, conditions);
  room.study.note_seed(U"IaP;");
  const std::vector<Place> places = places_in_seeds(room.study);
  EXPECT_EQ(std::ranges::count(places, U"IaP;", &Place::access), 1);
}

TEST(Fields, AreOfferedInEachOthersPlace) {
  Classroom room(R"(s ::= f "," f "," f  f ::= "a" | "b-b!")", R"(s ::= "a,a,b-b!")");
  room.study.note_seed(U"a,a,b-b!");
  rotate_fields(room.study);
  room.expect({U"a,b-b!,a", U"b-b!,a,a"}, {U"a,b-b!"});
}

TEST(Siblings, GetEachOthersWaysOnWhereTheOracleAgrees) {
  Classroom room(R"(s ::= "S" [=:] "a" ("W" "b")? | "Sza")",
                 R"(s ::= "S" ([=z] "a" | ":a" ("W" "b")?))");
  level_siblings(room.study, 1000);
  room.expect({U"S=aWb", U"S:aWb", U"Sza"}, {U"SzaWb"});
}

}  // namespace
}  // namespace gramlearn::learning
