#include "learn/structure/companions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "learn/structure/absorb.hpp"
#include "learn/structure/connect.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_companions_per_edge = 8;

// Open tokens differ too much to stand for each other, even within a class.
Token companion_kind(const Study& study, Token token) {
  return has(study.open_tokens, token) ? token : study.classes.leader(token);
}

std::set<Token> kinds_on(const Study& study, const Edge& edge) {
  std::set<Token> kinds;
  for (const Token token : edge.label.tokens) kinds.insert(companion_kind(study, token));
  return kinds;
}

// The classes that accompany those of the edge elsewhere, the most often first, and its own.
Sentence likely_companions(const Study& study, const Edge& edge,
                           std::map<Token, std::map<Token, int>>& together) {
  std::map<Token, int> counts;
  for (const Token own : kinds_on(study, edge)) {
    for (const auto& [other, count] : together[own]) counts[other] = std::max(counts[other], count);
  }
  Sentence found;
  for (const auto& entry : counts) found += entry.first;
  std::ranges::stable_sort(found, std::greater{}, [&](Token token) { return counts[token]; });
  return found;
}

}  // namespace

std::size_t Companions::run(Study& study) {
  Network& network = study.network;
  std::vector<EdgeId> edges = network.live_edges();
  std::erase_if(edges,
                [&](EdgeId id) { return network.edge(id).label.is_call() || !network.usable(id); });
  std::map<Token, std::map<Token, int>> together;
  for (const EdgeId id : edges) {
    const std::set<Token> distinct = kinds_on(study, network.edge(id));
    for (const Token left : distinct) {
      for (const Token right : distinct) ++together[left][right];
    }
  }
  std::vector<std::pair<EdgeId, Token>> trials;
  std::vector<Question> questions;
  for (const EdgeId id : edges) {
    const Edge& edge = network.edge(id);
    const Sentence rest = network.shortest(edge.to);
    const std::size_t limit = trials.size() + max_companions_per_edge;
    for (const Token leader : likely_companions(study, edge, together)) {
      const Sentence members = leader + study.classes.members(leader);
      const auto missing = std::ranges::find_if(members, [&](Token token) {
        return !edge.reads(token) && !has(network.state(edge.from).refused, token) &&
               !has(study.soft_keywords, token);
      });
      if (missing == members.end() || trials.size() == limit ||
          !tried_.emplace(edge.from, edge.to, leader).second)
        continue;
      Question question = study.question(edge.from, *missing + rest);
      if (study.explains(question)) continue;
      trials.emplace_back(id, *missing);
      questions.push_back(std::move(question));
    }
  }
  const std::vector<bool> answers = study.means(questions);
  std::size_t added = 0;
  for (std::size_t at = 0; at < trials.size(); ++at) {
    const Edge& edge = network.edge(trials[at].first);
    if (!answers[at] || study.explains(questions[at]) ||
        !leads_to(study, network.state(edge.from).access + trials[at].second, edge.to))
      continue;
    ++added;
    network.add_edge(edge.from,
                     {.tokens = with_class_members(study, edge.from, trials[at].second,
                                                   network.shortest(edge.to))},
                     edge.to);
    add_example(study, {.nonterminal = questions[at].nonterminal, .phrase = questions[at].phrase});
  }
  return added;
}

}  // namespace gramlearn::learning
