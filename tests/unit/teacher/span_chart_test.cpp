#include "teacher/span_chart.hpp"

#include <gtest/gtest.h>

#include "gramlearn/formats.hpp"
#include "support/random_targets.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn::exact {
namespace {

// Each node's rule, with the yields of its children filled in, must give the node's own yield.
void expect_valid(const ParseDag& dag, const SpanChart& chart, const Word& word) {
  const auto yield = [&](std::size_t node) {
    return word.substr(dag.nodes[node].begin, dag.nodes[node].end - dag.nodes[node].begin);
  };
  EXPECT_EQ(yield(0), word);
  for (std::size_t node = 0; node < dag.nodes.size(); ++node) {
    Word filled;
    std::size_t next = 0;
    for (const char32_t symbol : chart.rules()[dag.nodes[node].rule].right) {
      if (!is_nonterminal(symbol)) {
        filled += symbol;
        continue;
      }
      const std::size_t child = dag.children[node].at(next++);
      EXPECT_EQ(chart.rules()[dag.nodes[child].rule].left, nonterminal_of(symbol));
      filled += yield(child);
    }
    EXPECT_EQ(filled, yield(node));
  }
}

TEST(SpanChart, AgreesWithEnumerationOnEverySpan) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const Grammar grammar = support::random_plain_grammar(random, 4, 3);
    const std::vector<small::Strings> words = small::languages(grammar, 6);
    SpanChart chart(to_plain(grammar));
    for (std::size_t length = 0; length <= 6; ++length) {
      Word word;
      std::generate_n(std::back_inserter(word), length, [&] { return U"ab"[random() % 2]; });
      chart.parse(word);
      for (RuleId rule = 0; rule < words.size(); ++rule) {
        for (std::size_t end = 0; end <= length; ++end) {
          for (std::size_t begin = 0; begin <= end; ++begin) {
            ASSERT_EQ(chart.derives(rule, begin, end),
                      words[rule].contains(word.substr(begin, end - begin)));
          }
        }
        if (chart.derives(rule)) {
          expect_valid(chart.derivation(rule), chart, word);
        }
      }
    }
  }
}

TEST(SpanChart, SharesTheNodesOfAnExponentialTree) {
  SpanChart chart(61);
  for (RuleId level = 0; level < 60; ++level) {
    chart.add({level, Form(2, symbol_of(level + 1))});
  }
  chart.add({60, {}});
  chart.parse({});
  ASSERT_TRUE(chart.derives(0));
  EXPECT_EQ(chart.derivation(0).nodes.size(), 61U);
}

TEST(SpanChart, ParsesSententialFormsWithTheEnabledRules) {
  SpanChart chart(to_plain(read_ebnf(R"(s ::= "" | "a" s "b" s)")));
  const Form form{'a', symbol_of(0), 'b'};
  chart.parse(form);
  EXPECT_TRUE(chart.derives(0));
  chart.enable(0, false);
  chart.parse(form);
  EXPECT_FALSE(chart.derives(0));
}

}  // namespace
}  // namespace gramlearn::exact
