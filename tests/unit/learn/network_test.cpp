#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>

#include <map>
#include <set>

#include "learn/network/chart.hpp"
#include "learn/network/walk.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t longest_listed = 5;

// Any wiring at all: cycles of calls, left recursion, dead ends and nullable callees.
Network random_network(Random& random) {
  Network network;
  for (std::size_t extra = random.below(3); extra > 0; --extra)
    network.add_nonterminal({Context{}});
  for (const NonterminalId id : network.live_nonterminals()) {
    for (std::size_t extra = random.below(4); extra > 0; --extra) network.add_state(id, {});
    const std::vector<StateId> states = network.nonterminal(id).states;
    for (const StateId state : states) {
      network.set_final(state, random.below(3) == 0);
      for (std::size_t edges = random.below(4); edges > 0; --edges) {
        const Label call{.callee =
                             static_cast<NonterminalId>(random.below(network.nonterminal_count()))};
        const Label token{.tokens = {static_cast<Token>(random.below(2))}};
        network.add_edge(state, random.below(3) == 0 ? call : token, random.pick(states));
      }
    }
  }
  return network;
}

// The short sentences of each state, by applying the edges until nothing is new.
std::map<StateId, std::set<Sentence>> short_sentences(const Network& network) {
  std::map<StateId, std::set<Sentence>> known;
  for (const StateId id : network.live_states()) {
    if (network.state(id).final) known[id].emplace();
  }
  for (bool grown = true; grown;) {
    grown = false;
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      std::set<Sentence> heads;
      if (edge.label.is_call()) heads = known[network.start(edge.label.callee)];
      for (const Token token : edge.label.tokens) heads.insert({token});
      for (const Sentence& head : heads) {
        for (const Sentence& tail : std::set(known[edge.to])) {
          if (head.empty() || head.size() + tail.size() > longest_listed) continue;
          grown = known[edge.from].insert(head + tail).second || grown;
        }
      }
    }
  }
  return known;
}

std::vector<Sentence> all_short_texts() {
  std::vector<Sentence> texts{{}};
  for (std::size_t at = 0; texts[at].size() < longest_listed; ++at) {
    texts.push_back(texts[at] + Token{0});
    texts.push_back(texts[at] + Token{1});
  }
  return texts;
}

void expect_sound_steps(const Network& network, const Derivation& steps, Span text) {
  for (const Step& step : steps) {
    const Edge& edge = network.edge(step.edge);
    const bool read =
        edge.label.is_call()
            ? network.edge(steps[step.inner].edge).from == network.start(edge.label.callee) &&
                  steps[step.inner].begin == step.begin && steps[step.inner].end == step.split
            : step.split == step.begin + 1 && edge.reads(text[step.begin]);
    const bool followed = step.next == none ? step.split == step.end && network.state(edge.to).final
                                            : network.edge(steps[step.next].edge).from == edge.to &&
                                                  steps[step.next].begin == step.split;
    EXPECT_TRUE(read && followed);
  }
}

TEST(LearnerChart, AgreesWithEnumeration) {
  Random random(1);
  std::size_t accepted = 0;
  for (int round = 0; round < 150; ++round) {
    const Network network = random_network(random);
    const std::set<Sentence> expected = short_sentences(network)[network.start()];
    for (const Sentence& text : all_short_texts()) {
      const Chart chart(network, network.start(), text);
      ASSERT_EQ(chart.accepted(), expected.contains(text)) << "round " << round;
      if (chart.accepted()) expect_sound_steps(network, chart.derivation(), text);
      accepted += chart.accepted() ? 1 : 0;
    }
  }
  EXPECT_GT(accepted, 500);
}

TEST(LearnerNetwork, ShortestWaysAndWalksAreDerived) {
  Random random(2);
  int walked = 0;
  for (int round = 0; round < 150; ++round) {
    const Network network = random_network(random);
    auto sentences = short_sentences(network);
    for (const StateId id : network.live_states()) {
      if (sentences[id].empty()) continue;
      ASSERT_TRUE(network.completes(id));
      EXPECT_EQ(network.shortest(id).size(),
                std::ranges::min(sentences[id], {}, &Sentence::size).size());
      EXPECT_TRUE(derives(network, id, walk_from(network, id, 6, random)));
      ++walked;
    }
  }
  EXPECT_GT(walked, 200);
}

}  // namespace
}  // namespace gramlearn::learning
