#include "learn/structure/retract.hpp"

#include <algorithm>

#include "learn/network/chart.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_shrinking_cost = 32;
constexpr std::size_t max_retracted_callee =
    7;  // edges; a larger one is worth more than its faults

// The text with something simpler at or after the step.
std::vector<Sentence> simpler_texts(const Network& network, const Derivation& steps, std::size_t at,
                                    const Sentence& text) {
  const Step& step = steps[at];
  const Edge& edge = network.edge(step.edge);
  std::vector<Sentence> texts;
  const auto offer = [&](std::size_t begin, std::size_t end, Span replacement) {
    if (replacement.size() < end - begin)
      texts.push_back(join(text.substr(0, begin), replacement, text.substr(end)));
  };
  offer(step.split, step.end, network.shortest(edge.to));
  for (std::uint32_t later = step.next; later != none; later = steps[later].next) {
    if (network.edge(steps[later].edge).from == edge.from)
      offer(step.begin, steps[later].begin, {});
  }
  if (edge.label.is_call()) offer(step.begin, step.split, network.sample(edge.label));
  return texts;
}

Sentence shrunk(Study& study, StateId from, Sentence text) {
  const std::size_t limit = study.cost() + max_shrinking_cost;
  Derivation steps = Chart(study.network, from, text).derivation();
  for (std::size_t at = 0; at < steps.size() && study.cost() < limit; ++at) {
    for (Sentence& simpler : simpler_texts(study.network, steps, at, text)) {
      const Chart chart(study.network, from, simpler);
      if (!chart.accepted() || study.accepts(from, simpler)) continue;
      steps = chart.derivation();
      text = std::move(simpler);
      at -= at > 0 ? 1 : 0;
      break;
    }
  }
  return text;
}

bool backed_by_seed(const Study& study, Use use) {
  return std::ranges::any_of(study.examples, [&](const Example& example) {
    return example.seed && std::ranges::binary_search(example.uses, use);
  });
}

void forget_guesses(Study& study, Use use) {
  std::erase_if(study.examples, [&](const Example& example) {
    return !example.seed && std::ranges::binary_search(example.uses, use);
  });
}

}  // namespace

bool retract_token(Study& study, Span sentence, std::size_t position) {
  Network& network = study.network;
  const Chart chart(network, network.start(), sentence);
  for (const Step& step : chart.accepted() ? chart.derivation() : Derivation{}) {
    Edge edge = network.edge(step.edge);
    if (step.begin != position || edge.label.is_call() ||
        backed_by_seed(study, use_of(edge, sentence[position])))
      continue;
    forget_guesses(study, use_of(edge, sentence[position]));
    network.remove_edge(step.edge);
    std::erase(edge.label.tokens, sentence[position]);
    if (!edge.label.tokens.empty()) network.add_edge(edge.from, edge.label, edge.to);
    return true;
  }
  return false;
}

bool retract_guess(Study& study, StateId from, Sentence& text) {
  Network& network = study.network;
  text = shrunk(study, from, text);
  const Derivation steps = Chart(network, from, text).derivation();
  // A step off the shortest way survived shrinking for a reason; a token is the least to lose.
  const auto rank = [&](const Step& step) {
    const Edge& edge = network.edge(step.edge);
    const bool usual = network.way_out(edge.from) == step.edge &&
                       (edge.label.is_call() || edge.label.tokens[0] == text[step.begin]);
    const bool weighty =
        edge.label.is_call() && network.edges_of(edge.label.callee).size() > max_retracted_callee;
    return std::tuple(!weighty && !backed_by_seed(study, use_of(edge, text[step.begin])), !usual,
                      !edge.label.is_call(), step.begin);
  };
  // A token is innocent if one that the seeds show there fails just the same.
  const auto guilty = [&](const Step& step) {
    if (!std::get<0>(rank(step)) || !std::get<1>(rank(step))) return false;
    const Edge& edge = network.edge(step.edge);
    const auto backed = std::ranges::find_if(
        edge.label.tokens, [&](Token token) { return backed_by_seed(study, use_of(edge, token)); });
    return backed == edge.label.tokens.end() ||
           study.accepts(from, join(text.substr(0, step.begin), *backed, text.substr(step.split)));
  };
  Derivation suspects = steps;
  std::ranges::stable_sort(suspects, std::greater{}, rank);
  const auto found = std::ranges::find_if(suspects, guilty);
  if (found == suspects.end()) return false;
  const Step culprit = *found;
  const Edge edge = network.edge(culprit.edge);
  const Token token = text[culprit.begin];
  forget_guesses(study, use_of(edge, token));
  network.remove_edge(culprit.edge);
  if (edge.label.is_call()) {
    study.banned_calls.emplace(edge.from, edge.label.callee);
    return true;
  }
  // The other tokens that no seed shows here are tested in the same text.
  Sentence kept;
  std::vector<Question> questions;
  for (const Token other : edge.label.tokens) {
    text[culprit.begin] = other;
    questions.push_back(study.question(from, text));
  }
  const std::vector<bool> answers = study.means(questions);
  for (std::size_t at = 0; at < answers.size(); ++at) {
    const Token other = edge.label.tokens[at];
    (answers[at] || backed_by_seed(study, use_of(edge, other))
         ? kept
         : network.notes(edge.from).refused) += other;
  }
  if (!kept.empty()) network.add_edge(edge.from, {.tokens = kept}, edge.to);
  return true;
}

}  // namespace gramlearn::learning
