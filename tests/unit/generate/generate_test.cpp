#include "gramlearn/generate.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "support/derivations.hpp"
#include "support/expect_error.hpp"
#include "support/json_grammar.hpp"
#include "support/small_grammars.hpp"

namespace gramlearn {
namespace {

using testing::json_grammar;

TEST(Generator, DerivesStringsOfAnyNonterminalWithinTheBound) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Bnf bnf = to_bnf(small::random_grammar(random, U"a€"));
    Generator generator(bnf, round);
    Parser parser(bnf);
    for (Symbol symbol = 0; symbol < static_cast<Symbol>(bnf.nonterminals.size()); ++symbol) {
      const std::size_t bound = random() % 16;
      const bool fits = generator.min_bytes(symbol).value_or(99) <= bound;
      std::string plain;
      std::string traced;
      Derivation derivation;
      ASSERT_EQ(generator.append(symbol, bound, plain), fits);
      ASSERT_EQ(generator.append(symbol, bound, traced, &derivation), fits);
      ASSERT_LE(std::max(plain.size(), traced.size()), bound);
      ASSERT_EQ(parser.accepts(plain, symbol), fits);
      ASSERT_EQ(derives(derivation, bnf, traced, symbol), fits);
    }
  }
}

TEST(Generator, SteersThroughEachProduction) {
  const Bnf bnf = to_bnf(json_grammar());
  Generator generator(bnf);
  for (ProductionId production = 0; production < bnf.productions.size(); ++production) {
    std::string text;
    Derivation derivation;
    ASSERT_TRUE(generator.append_through(production, 20, text, &derivation));
    EXPECT_LE(text.size(), 20U);
    EXPECT_TRUE(derives(derivation, bnf, text));
    EXPECT_GT(std::ranges::count(derivation, production, &DerivationNode::production), 0);
  }
}

TEST(Generate, FindsAllOfASmallLanguageAndNothingElse) {
  std::mt19937 random(2);
  for (int round = 0; round < 15; ++round) {
    const Grammar grammar = small::random_grammar(random);
    const small::Strings sentences = small::language(grammar, 3);
    if (sentences.empty()) {
      EXPECT_THROW(generate(grammar, {.max_bytes = 3}), InputError);
      continue;
    }
    small::Strings found;
    for (const std::string& text : generate(grammar, {.count = sentences.size(), .max_bytes = 3})) {
      found.insert(decode(text));
    }
    EXPECT_EQ(found, sentences) << write_ebnf(grammar);
  }
  EXPECT_EQ(generate(read_ebnf("s ::= [ab]"), {.count = 100}).size(), 2U);
}

TEST(Generate, CoversEveryAlternative) {
  std::string text = "s ::= r0\n";
  for (int level = 0; level < 50; ++level) {  // Chance alone would never get to the end.
    text += fmt::format("r{0} ::= \"<{0}>\" | \"-\" r{1}\n", level, level + 1);
  }
  std::string corpus;
  const GenerateStats stats =
      generate(read_ebnf(text + "r50 ::= \"<50>\""), {.count = 1, .cover = true},
               [&](std::string_view input) { corpus += input; });
  EXPECT_EQ(stats.covered, stats.alternatives);
  for (int level = 0; level <= 50; ++level) {
    EXPECT_MENTIONS(corpus, fmt::format("<{}>", level));
  }
}

TEST(Generate, DependsOnlyOnTheSeed) {
  const std::vector<std::string> corpus = generate(json_grammar(), {.count = 200, .seed = 7});
  EXPECT_EQ(std::set(corpus.begin(), corpus.end()).size(), 200U);
  EXPECT_EQ(generate(json_grammar(), {.count = 200, .seed = 7}), corpus);
  EXPECT_NE(generate(json_grammar(), {.count = 200, .seed = 8}), corpus);
}

TEST(Generate, WritesNearMissesThatTheGrammarRejects) {
  Parser parser(json_grammar());
  const auto misses = generate(json_grammar(), {.count = 300, .max_bytes = 30, .invalid = true});
  EXPECT_EQ(misses.size(), 300U);
  for (const std::string& text : misses) {
    EXPECT_FALSE(parser.accepts(text)) << text;
    EXPECT_LE(text.size(), 30U);
  }
}

TEST(Generate, EndsOnRulesThatGrowWithoutWriting) {
  std::string doubling = "s ::= s s s s | r0 | \"a\"\n";
  for (int level = 0; level < 80; ++level) {
    doubling += fmt::format("r{0} ::= r{1} r{1}\n", level, level + 1);
  }
  const Grammar grammar = read_ebnf(doubling + R"(r80 ::= "")");
  std::string text;
  EXPECT_TRUE(Generator(to_bnf(grammar)).append(start_symbol, 100, text));
  EXPECT_EQ(text.find_first_not_of('a'), std::string::npos);
  const GenerateStats stats = generate(grammar, {.cover = true}, [](std::string_view) {});
  EXPECT_EQ(stats.covered, stats.alternatives);
}

TEST(Generate, FollowsADerivation100000Deep) {
  constexpr Symbol depth = 100'000;
  Bnf bnf{.nonterminals = std::vector<Nonterminal>(depth + 1), .terminals = {CharSet('a')}};
  for (Symbol head = 0; head < depth; ++head) {
    bnf.productions.push_back({head, {head + 1, terminal_symbol(0)}});
  }
  bnf.productions.push_back({depth, {}});
  Generator generator(bnf);
  std::string text;
  Derivation derivation;
  ASSERT_TRUE(generator.append_through(depth, depth, text, &derivation));
  EXPECT_TRUE(derives(derivation, bnf, text));
  ASSERT_TRUE(generator.append(start_symbol, depth, text));
  EXPECT_EQ(text, std::string(2 * std::size_t{depth}, 'a'));
}

TEST(Generate, SaysWhyThereIsNoSentence) {
  EXPECT_MENTIONS(message_of<InputError>([] { generate(read_ebnf("s ::= s \"a\"")); }),
                  "no sentences");
  EXPECT_MENTIONS(
      message_of<InputError>([] { generate(read_ebnf("s ::= \"€€\""), {.max_bytes = 5}); }),
      "at least 6 bytes");
}

}  // namespace
}  // namespace gramlearn
