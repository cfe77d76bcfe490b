#include "learn/structure/news.hpp"

#include "learn/network/chart.hpp"

namespace gramlearn::learning {

bool is_known(const Study& study, const Question& guess) {
  const Network& network = study.network;
  const bool shared =
      !study.permissive && network.nonterminal(guess.nonterminal).contexts.size() > 1;
  return shared ? derives(network, network.start(guess.nonterminal), guess.phrase)
                : study.explains(guess);
}

bool is_news(Study& study, const Question& guess) {
  constexpr std::size_t max_callers = 4;
  if (!study.explains(guess)) return true;
  if (is_known(study, guess)) return false;
  const Network& network = study.network;
  std::vector<Question> elsewhere;
  for (const EdgeId id : network.live_edges()) {
    const Edge& edge = network.edge(id);
    if (edge.label.callee != guess.nonterminal || elsewhere.size() == max_callers) continue;
    Question there = study.question(edge.from, guess.phrase + network.shortest(edge.to));
    if (!study.explains(there)) elsewhere.push_back(std::move(there));
  }
  return !elsewhere.empty() && study.first_refused(elsewhere) == none;
}

}  // namespace gramlearn::learning
