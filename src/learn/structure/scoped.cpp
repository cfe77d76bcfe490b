#include "learn/structure/scoped.hpp"

#include <map>

#include "learn/network/chart.hpp"
#include "learn/structure/probes.hpp"

namespace gramlearn::learning {
namespace {

// For each nonterminal, the shortest way to wrap its phrases into one of `outer`, through brackets.
std::map<NonterminalId, Context> wrappers(const Study& study, NonterminalId outer) {
  const Network& network = study.network;
  std::map<std::pair<NonterminalId, bool>, Context> found{{{outer, false}, {}}};
  std::vector<std::pair<NonterminalId, bool>> order{{outer, false}};
  std::map<NonterminalId, Context> enclosed;
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Context around = found[order[at]];
    for (const EdgeId id : network.edges_of(order[at].first)) {
      const Edge& edge = network.edge(id);
      if (!edge.label.is_call() || !network.usable(id)) continue;
      const Sentence& access = network.state(edge.from).access;
      const std::pair next(edge.label.callee, order[at].second || study.classes.opens(access));
      if (!found
               .try_emplace(next,
                            Context{around.left + access, network.shortest(edge.to) + around.right})
               .second)
        continue;
      order.push_back(next);
      if (next.second) enclosed[next.first] = found[next];
    }
  }
  return enclosed;
}

// The word is to blame only if the same place takes the other phrases of its nonterminal.
bool all_else_fits(Study& study, const Edge& call, NonterminalId inner, const Context& wrapper,
                   Token word, Span tail) {
  constexpr std::size_t enough = 4;
  std::vector<Question> questions;
  for (const Sentence& probe : probes_of(study, inner)) {
    if (!has(probe, word) && study.means(inner, probe)) {
      questions.push_back(
          study.question(call.from, join(wrapper.left, probe, wrapper.right, tail)));
    }
  }
  return questions.size() >= enough && study.first_refused(questions) == none;
}

}  // namespace

bool find_scoped_word(Study& study, const Edge& call, Span phrase, Span tail) {
  Network& network = study.network;
  const NonterminalId callee = call.label.callee;
  const Chart chart(network, network.start(callee), phrase);
  if (!chart.accepted()) return false;
  const std::map<NonterminalId, Context> wrapped = wrappers(study, callee);
  std::map<std::pair<std::size_t, Token>, std::pair<Sentence, NonterminalId>> suspects;
  for (const Step& step : chart.derivation()) {
    const Edge& edge = network.edge(step.edge);
    const State& source = network.state(edge.from);
    const Token token = phrase[step.begin];
    const auto around = wrapped.find(source.owner);
    if (edge.label.is_call() || !has(study.keywords, token) || around == wrapped.end()) continue;
    const auto& [left, right] = around->second;
    const Sentence inner = join(source.access, token, network.shortest(edge.to));
    suspects.try_emplace({inner.size(), token}, join(left, inner, right), source.owner);
  }
  std::vector<Question> questions;
  for (const auto& entry : suspects)
    questions.push_back(study.question(call.from, join(entry.second.first, tail)));
  const std::vector<bool> answers = study.means(questions);
  std::size_t at = 0;
  for (const auto& [key, texts] : suspects) {
    const Question& refused = questions[at];
    if (answers[at++] || texts.first.find_first_of(network.rare_tokens()) != Sentence::npos ||
        !study.means(callee, texts.first) ||
        !all_else_fits(study, call, texts.second, wrapped.at(texts.second), key.second, tail)) {
      continue;
    }
    network.set_rare(key.second);
    std::size_t context = 0;
    while (study.valid(study.sentence(refused, context))) ++context;
    study.scoped_words.push_back(
        {key.second, study.sentence({callee, texts.first}), study.sentence(refused, context)});
    // What was refused because of the word deserves another try.
    study.refused_calls.clear();
    study.probes.clear();
    network.drop_tests_with(key.second);
    return true;
  }
  return false;
}

}  // namespace gramlearn::learning
