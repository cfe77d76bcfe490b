#include "learn/structure/widen.hpp"

#include <algorithm>

#include "learn/structure/connect.hpp"

namespace gramlearn::learning {

std::size_t Widening::run(Study& study) {
  constexpr std::size_t several = 3;
  constexpr std::size_t min_alphabet = 26;
  Network& network = study.network;
  std::size_t added = 0;
  for (const EdgeId id : network.live_edges()) {
    const Edge edge = network.edge(id);
    const auto characters = std::ranges::count_if(
        edge.label.tokens, [&](Token token) { return has(candidates_, token); });
    const bool wide = static_cast<std::size_t>(characters) >= several ||
                      edge.label.tokens.find_first_of(wide_tokens_) != Sentence::npos;
    if (!wide || !network.usable(id) ||
        !done_.emplace(edge.from, edge.to, edge.label.tokens.size() < min_alphabet).second)
      continue;
    const Sentence rest = network.shortest(edge.to);
    // Digits, hexadecimal ones too, seldom share their place with punctuation.
    const bool narrow = study.flat && edge.label.tokens.size() < min_alphabet;
    Sentence tried;
    std::vector<Question> questions;
    for (const Token token : candidates_) {
      if (study.classes.leader(token) != token || has(network.state(edge.from).refused, token))
        continue;
      if (narrow && study.classes.members(token).size() < several) continue;
      Question question = study.question(edge.from, token + rest);
      if (study.explains(question)) continue;
      tried += token;
      questions.push_back(std::move(question));
    }
    const std::vector<bool> answers = study.means(questions);
    for (std::size_t at = 0; at < tried.size(); ++at) {
      if (!answers[at]) continue;
      ++added;
      network.add_edge(edge.from, {.tokens = with_class_members(study, edge.from, tried[at], rest)},
                       edge.to);
    }
  }
  return added;
}

}  // namespace gramlearn::learning
