#include "learn/propose/siblings.hpp"

#include "learn/core/absorb.hpp"
#include "learn/core/check.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// Sentences through the edge that go on as they do after its sibling.
std::vector<Sentence> borrowed(Study& study, const State& state, const Edge& edge,
                               const Edge& sibling) {
  const Network& network = study.network;
  std::vector<Sentence> sentences;
  if (edge.to == sibling.to || network[edge.to].exit.empty() ||
      !derives_after(network, sibling.to, network[edge.to].exit))
    return sentences;
  for (const Way& way : spread_of(ways_from(network, sibling.to, 8), 12)) {
    const Sentence rest = way.text(network);
    const Sentence phrase = join(state.access, edge.label.sample, rest);
    if (!derives_after(network, edge.to, rest) && !network.is_scoped(phrase))
      sentences.push_back(network.rule(state.owner).home.around(phrase));
  }
  return sentences;
}

}  // namespace

void level_siblings(Study& study, std::uint64_t allowance) {
  const std::uint64_t limit = study.informant.cost() + allowance;
  std::vector<std::vector<Sentence>> offers;
  for (const StateId id : study.network.live_states()) {
    const State& state = study.network[id];
    for (const Edge& edge : state.edges) {
      for (const Edge& sibling : state.edges)
        offers.push_back(borrowed(study, state, edge, sibling));
    }
  }
  for (const std::vector<Sentence>& sentences : offers) {
    int patience = 2;
    for (const Sentence& sentence : sentences) {
      if (patience == 0 || study.informant.cost() >= limit) break;
      if (!study.informant.is_normal(sentence) || study.explains(sentence)) continue;
      patience += study.valid(sentence) && learn_sentence(study, sentence) ? 1 : -1;
    }
    if (patience > 2) check_new_parts(study);
  }
}

}  // namespace gramlearn::learning
