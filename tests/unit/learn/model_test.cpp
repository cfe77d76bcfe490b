#include <gtest/gtest.h>

#include <map>
#include <set>

#include "classroom.hpp"
#include "learn/present/loops.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t longest_text = 5;

std::vector<Sentence> short_texts() {
  std::vector<Sentence> texts(1);
  for (std::size_t at = 0; texts[at].size() < longest_text; ++at) {
    for (const Token token : {U'a', U'b'}) texts.push_back(texts[at] + token);
  }
  return texts;
}

// With loops, ambiguity and recursion at either end.
Network tangle(const Alphabet& alphabet, std::uint64_t seed) {
  Random random(seed);
  Network network(alphabet);
  network.add_rule({Context{}});
  network.add_rule({Context{}});
  const std::vector<Label> labels{
      Label::of('a'), Label::of('b'), {none, U"ab", U"a"}, {1, {}, U"a"}, {2, {}, U"a"}};
  for (const NonterminalId id : {0U, 1U, 2U}) {
    std::vector<StateId> states{network.rule(id).start};
    for (int count = 0; count < 3; ++count) states.push_back(network.add_state(id, {}));
    for (int count = 0; count < 9; ++count) {
      const StateId from = random.pick(states);
      const Label& label = random.pick(labels);
      network.connect(from, label, states[1 + random.below(3)]);
    }
    network.connect(states[0], labels[0], states[1]);  // so that each sample is derived
    network.set_final(states[1], true);
    network.set_final(states[1 + random.below(3)], true);
  }
  network.settle();
  return network;
}

// The short sentences, as the least fixed point of what may follow each state.
std::set<Sentence> naive_language(const Network& network) {
  std::map<StateId, std::set<Sentence>> rests;
  for (const StateId id : network.live_states()) {
    if (network[id].final) rests[id] = {Sentence()};
  }
  for (bool grown = true; std::exchange(grown, false);) {
    for (const Move& move : network.live_moves()) {
      std::set<Sentence> heads;
      if (move.label.is_call()) heads = rests[network.rule(move.label.callee).start];
      for (const Token token : move.label.tokens) heads.insert({token});
      for (const Sentence& tail : std::set(rests[move.to])) {
        for (const Sentence& head : heads) {
          if (head.size() + tail.size() > longest_text) continue;
          grown = rests[move.from].insert(head + tail).second || grown;
        }
      }
    }
  }
  return rests[network.rule(Network::root).start];
}

std::set<Sentence> charted_language(const Network& network, bool backward = false) {
  std::set<Sentence> found;
  for (const Sentence& text : short_texts()) {
    if (backward ? Chart::backward(network, Network::root, text).accepted()
                 : derives(network, Network::root, text)) {
      found.insert(text);
    }
  }
  return found;
}

TEST(Chart, AgreesWithANaiveRecogniserFromEitherEnd) {
  const Alphabet alphabet = one_letter_tokens();
  std::set<std::set<Sentence>> languages;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Network network = tangle(alphabet, seed);
    const std::set<Sentence> language = naive_language(network);
    EXPECT_EQ(charted_language(network), language) << seed;
    EXPECT_EQ(charted_language(network, true), language) << seed;
    languages.insert(language);
  }
  EXPECT_GT(languages.size(), 20);
}

TEST(Chart, GivesAPathAlongEdgesThatSpellsTheText) {
  const Alphabet alphabet = one_letter_tokens();
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Network network = tangle(alphabet, seed);
    for (const Sentence& text : charted_language(network)) {
      StateId state = network.rule(Network::root).start;
      Sentence spelled;
      for (const Step& step : Chart(network, state, text).path()) {
        const Label& label = step.move.label;
        const Edge* edge = label.is_call() ? network.call(state, label.callee)
                                           : network.reader(state, step.text.front());
        ASSERT_NE(edge, nullptr) << seed;
        state = edge->to;
        spelled += step.text;
      }
      EXPECT_TRUE(network[state].final) << seed;
      EXPECT_EQ(spelled, text) << seed;
    }
  }
}

TEST(Network, RollsBackToTheEarlierLanguage) {
  const Alphabet alphabet = one_letter_tokens();
  Network network = tangle(alphabet, 0);
  const Network earlier = network;
  const StateId added = network.add_state(Network::root, U"b");
  network.set_final(added, true);
  network.connect(network.rule(Network::root).start, Label::of(U"ab", 'a'), added);
  network.set_final(network.rule(Network::root).start, true);
  network.settle();
  ASSERT_NE(charted_language(network), charted_language(earlier));
  network.roll_back(earlier);
  EXPECT_EQ(charted_language(network), charted_language(earlier));
  EXPECT_GT(network.add_state(Network::root, U"b"), added);
}

TEST(FindLoop, FindsAListOfStatementsAndNoneInASequence) {
  const char* list = R"(s ::= ("Pa;" | "Qa=b;" | "WaDb" "Ec"? | "RaUb" | "L" [ab] "," [ab])*)";
  const std::optional<Loop> loop = find_loop(Classroom(list, list).study.network, Network::root);
  EXPECT_EQ(loop.value_or(Loop()).firsts.size(), 5);
  const char* sequence = R"(s ::= "Pa;" | "Qa=b;" | "WaDb" "Ec"? | "RaUb" | "L" [ab] "," [ab])";
  EXPECT_FALSE(find_loop(Classroom(sequence, sequence).study.network, Network::root));
}

TEST(LoadGrammar, KeepsTheLanguageOfEmptyRecursiveAndBarrenRules) {
  const Alphabet alphabet = one_letter_tokens();
  for (const char* text : {
           R"(s ::= "" | "a" s "b" s)",
           R"(s ::= x y x  x ::= "a"?  y ::= (x "b")*)",
           R"(s ::= s "ab" | e+ "b" e  e ::= "")",
           R"(s ::= "a" never | "bb" never? [ab]  never ::= "a" never)",
           R"(s ::= t | "a"  t ::= s | "b" t t)",
       }) {
    const Grammar grammar = read_ebnf(text);
    Network network(alphabet);
    load_grammar(grammar, one_letter_labels, network);
    Parser parser(grammar);
    for (const Span sentence : short_texts()) {
      EXPECT_EQ(derives(network, Network::root, sentence), parser.accepts(sentence))
          << text << " on " << encode(sentence);
    }
  }
}

}  // namespace
}  // namespace gramlearn::learning
