#include "gramlearn/passes.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

Bnf bnf_of(std::string_view text) { return to_bnf(read_ebnf(text)); }
std::string text_of(const Bnf& bnf) { return write_ebnf(to_grammar(bnf)); }
bool is_anonymous(const Nonterminal& nonterminal) { return nonterminal.name.starts_with('_'); }

TEST(Passes, KeepTheLanguage) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Grammar grammar = small::random_grammar(random);
    const small::Strings sentences = small::language(grammar, 4);
    const Bnf bnf = to_bnf(grammar, round % 2 == 0 ? Recursion::left : Recursion::right);
    for (const Bnf& changed : {bnf, trim(bnf), inline_rules(bnf), merge_rules(bnf)}) {
      ASSERT_EQ(small::language(to_grammar(changed), 4), sentences) << write_ebnf(grammar);
    }
    ASSERT_EQ(nullable(bnf)[start_symbol], sentences.contains(U""));
    if (!sentences.empty()) {
      ASSERT_EQ(shortest_derivations(bnf).cost[start_symbol],
                std::ranges::min(sentences, {}, &std::u32string::size).size());
    }
  }
}

TEST(Passes, LoweringNamesItsHelpersApart) {
  EXPECT_EQ(text_of(bnf_of(R"(s ::= "a"* s_2  s_2 ::= "b")")),
            "s ::= s_3 s_2\ns_2 ::= \"b\"\ns_3 ::= \"\" | s_3 \"a\"\n");
  EXPECT_THROW(to_bnf({}), InputError);
  EXPECT_THROW(to_bnf({{{"s", reference(1)}}}), InputError);
}

TEST(Passes, TrimDropsWhatIsUseless) {
  EXPECT_EQ(text_of(trim(bnf_of(R"(s ::= s | a | a | b c  a ::= "a"  b ::= b "b"  c ::= "c")"))),
            "s ::= a\na ::= \"a\"\n");
  EXPECT_EQ(text_of(trim(bnf_of(R"(s ::= s "a")"))), "s ::= []\n");
}

TEST(Passes, InlineNeverCopiesALongBody) {
  EXPECT_EQ(text_of(inline_rules(
                bnf_of(R"(s ::= a a once  a ::= b  b ::= "xy"  once ::= "z" e  e ::= "")"))),
            "s ::= b b \"z\"\nb ::= \"xy\"\n");
}

TEST(Passes, MergeSeesThroughCyclesAndSplitClasses) {
  EXPECT_EQ(
      text_of(merge_rules(bnf_of(R"(s ::= _1 x y  _1 ::= "a" _2 | "b" _1 | ""  _2 ::= [ab] _1 | ""
                                          x ::= [ab] x | ""  y ::= [ab] y | "")"),
                          is_anonymous)),
      "s ::= x x y\nx ::= [ab] x | \"\"\ny ::= [ab] y | \"\"\n");
}

TEST(Passes, HandleChainsOf30000Rules) {
  constexpr int size = 30'000;
  Bnf bnf{.terminals = {CharSet('a')}};
  for (Symbol head = 0; head < size; ++head) {
    bnf.nonterminals.push_back({fmt::format("r{}", head)});
    bnf.productions.push_back({head, {terminal_symbol(0), head + 1}});
  }
  bnf.productions.back().body.pop_back();
  EXPECT_EQ(merge_rules(bnf).nonterminals.size(), size);
  EXPECT_EQ(inline_rules(bnf).productions.at(0).body.size(), size);
}

}  // namespace
}  // namespace gramlearn
