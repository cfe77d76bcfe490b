#include <gtest/gtest.h>

#include "classroom.hpp"
#include "learn/core/absorb.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/factor.hpp"
#include "learn/core/operand.hpp"
#include "learn/core/split.hpp"

namespace gramlearn::learning {
namespace {

StateId state_after(const Network& network, Span prefix) {
  return chart_of(network, prefix).states_at(prefix.size()).at(0);
}

NonterminalId callee_after(const Network& network, Span prefix) {
  for (const Edge& edge : network[state_after(network, prefix)].edges) {
    if (edge.label.is_call()) return edge.label.callee;
  }
  return none;
}

TEST(Factor, TakesWhatBeginsWithTheSameKeywordsThoughEachPlaceHasMore) {
  const char* types = R"(
    s ::= "V" ("M!a" | "F,a" | "S.a" | "T:b" | "U?b" | "=a" | "+b" | "-b") ";"
        | "C" ("M!a" | "F,a" | "S.a" | "T:b" | "U?b" | "<a" | ">b" | "~b") "#")";
  Classroom room(types, types);
  consolidate(room.study);
  ASSERT_TRUE(factor(room.study));
  const NonterminalId type = callee_after(room.study.network, U"V");
  EXPECT_NE(type, none);
  EXPECT_EQ(callee_after(room.study.network, U"C"), type);
  room.expect({U"VT:b;", U"CM!a#", U"V=a;", U"C<a#"}, {U"V<a;", U"C=a#", U"VM!a#"});
}

TEST(Share, CallsAfterANameWhereKeywordsAgree) {
  const char* type = R"(t ::= "M" [ab] | "F" [ab] [ab] | "S" | "*" [ab] | "&" [ab] "!")";
  const std::string target = std::string(R"(s ::= "P" t ";" | "Va" t "#"  )") + type;
  const std::string known = std::string(R"(s ::= "P" t ";" | "Va" ("Ma" | "Faa") "#"  )") + type;
  Classroom room(target.c_str(), known.c_str());
  EXPECT_TRUE(share_calls(room.study));
  room.expect({U"VaS#", U"Va&b!#"}, {U"VaS;"});
}

TEST(Calls, ThatGoWrongAreDroppedIfOthersDeriveWhatIsRight) {
  const char* rules = R"(  e ::= [abc] ("+" [abc])* | "-" [abc]  f ::= [abc] ("+" [abc])? | "!")";
  const std::string target = std::string(R"(s ::= "P" e ";" | "Q" f ";")") + rules;
  const std::string known = std::string(R"(s ::= "P" (e | f) ";" | "Q" f ";")") + rules;
  Classroom room(target.c_str(), known.c_str());
  const Network& network = room.study.network;
  const NonterminalId wrong = callee_after(network, U"Q");
  for (const Span prefix : {U"Q", U"P"}) {
    const StateId from = state_after(network, prefix);
    const Edge edge = *network.call(from, wrong);
    EXPECT_EQ(drop_if_needless(room.study, {from, edge.label, edge.to}), prefix == U"P");
  }
  room.expect({U"Pa+b;", U"Q!;"}, {U"P!;"});
}

TEST(Calls, OfAListAreNoLoop) {
  const char* list = R"(  b ::= "X"+ "R"? | "R")";
  const std::string target = std::string(R"(s ::= "D" b? "E")") + list;
  const std::string known = std::string(R"(s ::= "D" b* "E")") + list;
  Classroom room(target.c_str(), known.c_str());
  Network& network = room.study.network;
  const StateId inside = state_after(network, U"D");
  network.connect(inside, {callee_after(network, U"D"), {}, U"X"}, inside);
  network.sweep();
  room.expect({U"DRXE"}, {});
  EXPECT_TRUE(straighten_list_call(room.study));
  room.expect({U"DE", U"DXXRE"}, {U"DRXE"});
  EXPECT_FALSE(straighten_list_call(room.study));
}

TEST(Operand, LosesASeparatorThatTwoPlacesRefuse) {
  Classroom room(R"(s ::= "L" e ("," e)* ";" | "W" e "D" | "I" e "T"  e ::= "a" ([-+*/<>] "a")*)",
                 R"(s ::= "L" e ";" | "W" e "D" | "I" e "T"  e ::= "a")");
  Network& network = room.study.network;
  const NonterminalId rule = callee_after(network, U"L");
  const StateId start = network.rule(rule).start;
  network.connect(network.reader(start, 'a')->to, Label::of(U"*+,-/<>", '+'), start);
  network.rule_notes(rule).plain = U"a";
  network.settle();
  std::vector<Move> refusing = network.callers(rule);
  const auto lists = std::ranges::stable_partition(
      refusing, [&](const Move& call) { return network[call.from].access != U"L"; });
  const std::vector<Move> taking(lists.begin(), lists.end());
  refusing.erase(lists.begin(), lists.end());
  EXPECT_FALSE(demote_separator(room.study, rule, U"a+a", refusing, taking));
  ASSERT_TRUE(demote_separator(room.study, rule, U"a,a", refusing, taking));
  network.settle();
  consolidate(room.study);
  room.expect({U"La,a+a;", U"Wa<aD"}, {U"Wa,aD", U"Ia,aT"});
}

TEST(Statements, StayOneListThoughOneRulesOutAnother) {
  // No export follows a return.
  Classroom room(R"(s ::= ("P;" | "Q;" | "E;")* ("R;" ("P;" | "Q;" | "R;")*)?)",
                 R"(s ::= ("P;" | "Q!"? "Q;" | "E;")*)");
  Network& network = room.study.network;
  const StateId between = state_after(network, U"P;");
  EXPECT_FALSE(may_enter(room.study, U"R;", between));
  network.rule_notes(Network::root).witnesses = {U"P;"};
  EXPECT_TRUE(may_enter(room.study, U"R;", between));
}

}  // namespace
}  // namespace gramlearn::learning
