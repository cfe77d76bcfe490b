#include "export/passes.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "export/expressions.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"
#include "sentences.hpp"
#include "support/random_ebnf.hpp"

namespace gramlearn::exporting {
namespace {

using testing::short_sentences;

// With loops recursing on the right, a nullable loop shows as left recursion too.
bool is_left_recursive(const Grammar& grammar) {
  const Bnf bnf = to_bnf(grammar, Recursion::right);
  const std::vector<bool> is_empty = nullable(bnf);
  std::vector<std::set<Symbol>> corners(bnf.nonterminals.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (const auto& [head, body] : bnf.productions) {
      for (auto symbol = body.begin(); symbol != body.end() && !is_terminal(*symbol); ++symbol) {
        if (*symbol == head || corners[*symbol].contains(head)) {
          return true;
        }
        const std::size_t before = corners[head].size();
        corners[head].insert(*symbol);
        corners[head].insert(corners[*symbol].begin(), corners[*symbol].end());
        grew |= corners[head].size() > before;
        if (!is_empty[*symbol]) {
          break;
        }
      }
    }
  }
  return false;
}

bool has_shared_prefix(const Grammar& grammar) {
  bool found = false;
  for (const Rule& rule : grammar.rules) {
    for_each_expr(rule.body, [&](const Expr& expr) {
      std::set<Expr, ExprOrder> firsts;
      for (const Expr& alternative : alternatives_of(expr)) {
        Expr first = is_empty_string(alternative) ? alternative : items_of(alternative)[0];
        first.text = first.text.substr(0, 1);
        found |= !firsts.insert(first).second;
      }
    });
  }
  return found;
}

std::size_t total_size(const Grammar& grammar) {
  std::size_t size = 0;
  for (const Rule& rule : grammar.rules) {
    size += size_of(rule.body);
  }
  return size;
}

std::string after(std::string_view ebnf, std::initializer_list<void (*)(Grammar&)> passes) {
  Grammar grammar = read_ebnf(ebnf);
  tidy(grammar);
  for (const auto pass : passes) {
    pass(grammar);
  }
  return write_ebnf(grammar);
}

TEST(ExportPasses, KeepTheLanguageAndReachTheirGoals) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Grammar grammar = testing::random_ebnf(seed);
    SCOPED_TRACE(write_ebnf(grammar));
    const std::vector<std::string> sentences = short_sentences(grammar);
    tidy(grammar);
    remove_nullable_loops(grammar);
    ASSERT_EQ(short_sentences(grammar), sentences);
    remove_left_recursion(grammar);
    ASSERT_EQ(short_sentences(grammar), sentences);
    ASSERT_FALSE(has_cycle(grammar));
    flatten_operators(grammar);
    expose_hidden_prefixes(grammar);
    left_factor(grammar);
    ASSERT_FALSE(has_shared_prefix(grammar)) << write_ebnf(grammar);
    split_large_rules(grammar);
    ASSERT_EQ(short_sentences(grammar), sentences);
    ASSERT_FALSE(is_left_recursive(grammar)) << write_ebnf(grammar);
  }
}

TEST(ExportPasses, TidyingDropsWhatAddsNothing) {
  EXPECT_EQ(after(R"(s ::= "a" e "b" | d | ""  e ::= e e | ""  d ::= "d" d  u ::= "u")", {}),
            "s ::= \"ab\"?\n");
}

TEST(ExportPasses, LeftRecursionBecomesALoop) {
  EXPECT_EQ(after(R"(p ::= v | c | "0"  v ::= p "." | "x"  c ::= p "!")", {remove_left_recursion}),
            "p ::= (\"0\" | \"x\") (\"!\" | \".\")*\n");
}

TEST(ExportPasses, OperatorsLoseTheirAmbiguity) {
  EXPECT_EQ(after(R"(e ::= e "+" e | "-" e | "1")", {remove_left_recursion, flatten_operators}),
            "e ::= e_operand (\"+\" e_operand)*\ne_operand ::= \"-\" e_operand | \"1\"\n");
}

TEST(ExportPasses, OnlyRecursivePrefixesAreTakenOutOfRules) {
  EXPECT_EQ(
      after(R"(s ::= p | q | m | n  p ::= "<" s ">x"  q ::= "<" s ">y"  m ::= "ab"  n ::= "ac")",
            {expose_hidden_prefixes, left_factor}),
      "s ::= \"<\" s \">\" (\"x\" | \"y\") | m | n\nm ::= \"ab\"\nn ::= \"ac\"\n");
}

TEST(ExportPasses, FindsCyclesBehindNullableRules) {
  EXPECT_TRUE(has_cycle(read_ebnf(R"(a ::= n b n | "x"  b ::= a  n ::= " "?)")));
  EXPECT_FALSE(has_cycle(read_ebnf(R"(a ::= n b "y" | "x"  b ::= a  n ::= " "?)")));
}

TEST(ExportPasses, ManyOptionalPartsAreNotMultipliedOut) {
  std::string options;
  for (int part = 0; part < 1000; ++part) {
    options += fmt::format(" \"{},\"?", part);
  }
  Grammar grammar = read_ebnf(fmt::format(R"(s ::= {} s "!" | "x")", options));
  const std::size_t before = total_size(grammar);
  remove_left_recursion(grammar);
  EXPECT_LT(total_size(grammar), 10 * before);
  EXPECT_TRUE(Parser(grammar).accepts("5,999,7,x!!!"));
  EXPECT_FALSE(Parser(grammar).accepts("5,999,7,x!"));
}

TEST(ExportPasses, ALongRingOfRulesStaysSmall) {
  constexpr int rules = 2000;
  std::string ring;
  for (int rule = 0; rule < rules; ++rule) {
    ring += fmt::format("r{} ::= r{} \"a\" | \"b\"\n", rule, (rule + 1) % rules);
  }
  Grammar grammar = read_ebnf(ring);
  const std::size_t before = total_size(grammar);
  remove_left_recursion(grammar);
  EXPECT_LT(total_size(grammar), 10 * before);
  EXPECT_EQ(short_sentences(grammar), (std::vector<std::string>{"b", "ba", "baa", "baaa"}));
}

TEST(ExportPasses, LargeAndDeepRulesAreSplit) {
  std::string ebnf = "s ::= \"" + std::string(2000, 'c') + '"';
  for (std::size_t length = 1; length <= 100; ++length) {
    ebnf += " | \"" + std::string(length, 'a') + "b\"";
  }
  Grammar grammar = read_ebnf(ebnf);
  left_factor(grammar);
  EXPECT_FALSE(has_shared_prefix(grammar));
  split_large_rules(grammar);
  for (const Rule& rule : grammar.rules) {
    EXPECT_LE(size_of(rule.body), 500U);
  }
  Parser parser(grammar);
  EXPECT_TRUE(parser.accepts(std::string(2000, 'c')));
  EXPECT_TRUE(parser.accepts(std::string(100, 'a') + 'b'));
  EXPECT_FALSE(parser.accepts(std::string(101, 'a') + 'b'));
}

TEST(ExportPasses, BytesSpellExactlyTheMembersOfAClass) {
  const CharSet chars = CharSet(0x41, 0x123) | CharSet(0x7F0, 0x1041) | CharSet(0xD7FE, 0xD7FF) |
                        CharSet(0xFFF0, 0x11001) | CharSet(0x3FFFE, 0x10FFFE);
  Grammar grammar{{{"s", one_of(chars)}}};
  spell_as_bytes(grammar);
  Parser parser(grammar);
  for (char32_t code = 0; code <= max_code_point; code += code < 0x1100 ? 1 : 63) {
    if (CharSet::unicode().contains(code)) {
      std::u32string bytes;
      for (const char byte : encode({&code, 1})) {
        bytes += decode({&byte, 1});
      }
      ASSERT_EQ(parser.accepts(std::u32string_view(bytes)), chars.contains(code))
          << std::uint32_t{code};
    }
  }
}

TEST(ExportPasses, NamesStayUnique) {
  Grammar grammar;
  for (const char* name : {"a_b", "A-b", "a_b_2", "Root", "root_rule", "é", "9", "__x__"}) {
    grammar.rules.push_back({name, {}});
  }
  mangle_names(grammar, {.separator = '-', .reserved = "root"});
  std::string names;
  for (const Rule& rule : grammar.rules) {
    names += rule.name + ' ';
  }
  EXPECT_EQ(names, "a-b a-b-2 a-b-2-2 root-rule root-rule-2 rule rule-9 x ");
}

}  // namespace
}  // namespace gramlearn::exporting
