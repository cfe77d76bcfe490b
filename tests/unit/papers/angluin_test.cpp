#include <gtest/gtest.h>

#include <set>

#include "support/long_counterexamples.hpp"
#include "targets.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::support {
namespace {

// Learns the target, and asserts the bounds of the proof on the way.
ExactlyLearned learn_within_bounds(const Grammar& target, const LearnerChoice& choice,
                                   Teacher* teacher = nullptr) {
  const exact::PlainGrammar hidden = exact::to_plain(target);
  std::set<std::string> hidden_rules;
  for (const exact::PlainRule& rule : hidden.rules) {
    hidden_rules.insert(exact::show_rule(rule, hidden.names, Alphabet()));
  }
  std::size_t added = 0;
  std::set<std::string> questions;
  ExactOptions options{.learner = choice};
  options.on_event = [&](const Event& event) {
    added += event.kind == Event::Kind::rule_added ? 1 : 0;
    if (event.kind == Event::Kind::rule_refuted) {
      EXPECT_FALSE(hidden_rules.contains(event.subject)) << to_string(event);
    } else if (event.kind == Event::Kind::membership && !choice.as_published) {
      EXPECT_TRUE(questions.insert(event.subject).second) << "asked twice: " << event.subject;
    }
  };
  ExactlyLearned learned =
      teacher != nullptr ? learn_exactly(*teacher, options) : learn_from(target, options);
  const ExactStats& stats = learned.stats;
  EXPECT_LE(stats.positive_counterexamples, stats.positive_steps);
  EXPECT_LE(stats.positive_steps, hidden_rules.size()) << write_ebnf(target);
  EXPECT_LE(stats.negative_steps, added);
  EXPECT_LE(stats.equivalence_queries,
            stats.positive_steps + stats.negative_steps + stats.pruning_queries + 1);
  return learned;
}

TEST(Angluin, LearnsEveryTargetWithItsOwnK) {
  for (const Target& target : targets) {
    SCOPED_TRACE(target.name);
    const Grammar grammar = read_ebnf(target.text);
    EXPECT_EQ(grammar_teacher(grammar)->vocabulary().k, target.k);
    expect_learned(learn_within_bounds(grammar, {}), grammar, 9);
  }
}

TEST(Angluin, LearnsSmallTargetsAsPublished) {
  for (const char* name :
       {"OneLetter", "PrefixTerms", "AnBn", "Dyck", "Cycles", "OddPalindromes"}) {
    SCOPED_TRACE(name);
    const Grammar grammar = target_named(name);
    const ExactlyLearned learned = learn_within_bounds(grammar, {.as_published = true});
    expect_learned(learned, grammar, 7);
    EXPECT_EQ(learned.stats.negative_steps, learned.stats.negative_counterexamples);
  }
}

TEST(Angluin, AsPublishedAddsEveryCandidateOfAWord) {
  std::set<std::string> candidates;
  ExactOptions options{.learner = {.as_published = true, .k = 1}, .max_equivalence_queries = 1};
  options.on_event = [&](const Event& event) {
    if (event.kind == Event::Kind::rule_added) {
      candidates.insert(event.subject);
    }
  };
  learn_from(read_ebnf(R"(S ::= "ab")"), options);
  // Four substrings, and a hole alone, beside a, b or ab, or between a and b.
  EXPECT_EQ(candidates.size(), 12U);
}

TEST(Angluin, NeedsAHundredTimesFewerEquivalenceQueriesThanAsPublished) {
  const Grammar arithmetic = target_named("Arithmetic");
  const std::uint64_t refined = learn_from(arithmetic, {}).stats.equivalence_queries;
  const ExactlyLearned published = learn_from(
      arithmetic, {.learner = {.as_published = true}, .max_equivalence_queries = 100 * refined});
  EXPECT_EQ(published.stats.stop, StopReason::query_budget);
  EXPECT_EQ(published.stats.equivalence_queries, 100 * refined);
}

TEST(Angluin, LearnsRandomGrammars) {
  std::mt19937 random(3);
  for (std::size_t round = 0; round < 100; ++round) {
    const Grammar grammar = random_plain_grammar(random, 1 + round % 5, 1 + round % 3);
    expect_learned(learn_within_bounds(grammar, {.all_empty_holes = round % 2 == 0}), grammar, 6);
  }
}

TEST(Angluin, LearnsRandomAutomata) {
  std::mt19937 random(4);
  for (std::size_t round = 0; round < 30; ++round) {
    const Grammar grammar = random_automaton(random, 1 + round % 6);
    expect_learned(learn_within_bounds(grammar, {}), grammar, 7);
  }
}

TEST(Angluin, FullEquivalenceGetsEveryNonterminalRight) {
  std::mt19937 random(5);
  for (std::size_t round = 0; round < 30; ++round) {
    const Grammar grammar = random_plain_grammar(random, 4, 2);
    const ExactlyLearned learned = learn_within_bounds(grammar, {.equivalence = Equivalence::full});
    EXPECT_TRUE(small::languages(learned.grammar, 6) == small::languages(grammar, 6))
        << write_ebnf(grammar);
  }
}

TEST(Angluin, LearnsFromLongCounterexamples) {
  const Grammar arithmetic = target_named("Arithmetic");
  LongCounterexamples teacher(arithmetic, 25);
  const ExactlyLearned learned = learn_within_bounds(arithmetic, {}, &teacher);
  expect_learned(learned, arithmetic, 7);
  EXPECT_GE(learned.stats.longest_counterexample, 25U);
}

TEST(Angluin, OneNonterminalNeedsOnlyPlainQueries) {
  const Grammar dyck = read_ebnf("S ::= P* \n P ::= [a] S [b]");
  ExactOptions options{.learner = {.one_nonterminal = true}};
  options.on_event = [](const Event& event) {
    EXPECT_TRUE(event.kind != Event::Kind::membership || event.subject.ends_with(" in S"));
  };
  const ExactlyLearned learned = learn_from(dyck, options);
  expect_learned(learned, dyck, 10);
  EXPECT_EQ(learned.grammar.rules.size(), 1U);
}

TEST(Angluin, KeepsOnlyTheMostGeneralRules) {
  EXPECT_EQ(to_bnf(learn_from(target_named("AnBn"), {}).grammar).productions.size(), 2U);
  EXPECT_LE(
      to_bnf(learn_from(target_named("Dyck"), {.learner = {.k = 4}}).grammar).productions.size(),
      3U);
}

TEST(Angluin, PruningDropsRulesThatAreRightButRedundant) {
  const Grammar arithmetic = target_named("Arithmetic");
  const ExactlyLearned whole = learn_from(arithmetic, {.learner = {.prune = false}});
  const ExactlyLearned part = learn_from(arithmetic, {});
  EXPECT_EQ(whole.stats.pruning_queries, 0U);
  EXPECT_EQ(part.stats.equivalence_queries, whole.stats.equivalence_queries + 1);
  EXPECT_LT(to_bnf(part.grammar).productions.size(), to_bnf(whole.grammar).productions.size());
}

// Every gap of the shortest word takes several empty holes, in many orders.
TEST(Angluin, CopesWithManyNullableNonterminals) {
  const Grammar target =
      read_ebnf(R"(s ::= "<" x? y* z? ">" x* y?  x ::= [ab]  y ::= [bc]  z ::= [ac] s)");
  const ExactlyLearned learned = learn_from(target, {});
  expect_learned(learned, target, 7);
  EXPECT_LE(learned.stats.positive_steps, 32 * to_bnf(target).productions.size());
}

TEST(Angluin, LearnsTokensClassesAndOperators) {
  const Grammar json = load_grammar(GRAMLEARN_SOURCE_DIR "/bench/exact/json.ebnf");
  CompareOptions checks = light_checks;
  checks.unit = LetterUnit::tokens;
  const Grammar learned = learn_exactly(*grammar_teacher(json, checks)).grammar;
  EXPECT_FALSE(compare(json, learned, {.unit = LetterUnit::tokens, .samples = 50}).witness);

  const Grammar text = read_ebnf(R"(list ::= item ("," item)* item ::= [0-9]+ | "'" [^']* "'")");
  EXPECT_FALSE(compare(text, learn_from(text, {}).grammar, {.samples = 50}).witness);
}

}  // namespace
}  // namespace gramlearn::support
