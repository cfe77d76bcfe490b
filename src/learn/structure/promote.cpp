#include "learn/structure/promote.hpp"

#include <algorithm>
#include <map>

#include "learn/network/chart.hpp"
#include "learn/structure/absorb.hpp"
#include "learn/structure/connect.hpp"
#include "learn/structure/news.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_classes_per_edge = 4;
constexpr int random_ways = 12;
constexpr int max_attempts = 3;
constexpr std::size_t max_gains_per_edge = 6;

struct Promise {
  EdgeId edge;
  Use use;
  StateId target;
  Sentence suffix;  // that the target has, and the edge's source lacks after the label
};

// The states of the nonterminal that each label enters, the largest first.
std::map<std::uint32_t, std::vector<StateId>> targets_by_label(const Study& study,
                                                               NonterminalId owner) {
  const Network& network = study.network;
  std::map<std::uint32_t, std::vector<StateId>> targets;
  for (const EdgeId id : network.edges_of(owner)) {
    const Edge& edge = network.edge(id);
    for (const Token token :
         edge.label.is_call() ? Sentence(1, 0) : study.classes.canonical(edge.label.tokens)) {
      std::vector<StateId>& known = targets[use_of(edge, token).second];
      if (std::ranges::count(known, edge.to) == 0) known.push_back(edge.to);
    }
  }
  for (auto& entry : targets) {
    std::ranges::stable_sort(entry.second, std::greater{},
                             [&](StateId id) { return network.state(id).out.size(); });
  }
  return targets;
}

// Each edge with a sample of its label, once for each class of tokens on it.
std::vector<std::pair<EdgeId, Sentence>> labelled_edges(const Study& study, NonterminalId owner) {
  const Network& network = study.network;
  std::vector<std::pair<EdgeId, Sentence>> found;
  for (const EdgeId id : network.edges_of(owner)) {
    const Label& label = network.edge(id).label;
    if (!network.usable(id)) continue;
    if (label.is_call()) found.emplace_back(id, network.sample(label));
    Sentence leaders;
    for (const Token token : label.tokens) {
      if (has(leaders, study.classes.leader(token)) || leaders.size() == max_classes_per_edge)
        continue;
      leaders += study.classes.leader(token);
      found.emplace_back(id, Sentence{token});
    }
  }
  return found;
}

// Sentences from the state that tell its ways apart: those of the first forks, then random ones.
std::vector<Sentence> ways_of(Study& study, StateId id) {
  const Network& network = study.network;
  const StateId origin = id;
  Sentence prefix;
  std::vector<Sentence> ways;
  for (int forks = 0; forks < 2;) {
    const State& state = network.state(id);
    if (state.final) ways.push_back(prefix);
    for (const EdgeId out : state.out) {
      if (network.usable(out)) ways.push_back(prefix + network.shortest_through(out));
    }
    const EdgeId next = network.way_out(id);
    if (next == none) break;
    forks += state.out.size() > 1 ? 1 : 0;
    prefix += network.sample(network.edge(next).label);
    id = network.edge(next).to;
  }
  for (int walk = 0; walk < random_ways && network.completes(origin); ++walk) {
    ways.push_back(walk_from(network, origin, 2 + walk / 3, study.random));
  }
  return ways;
}

// What was gained may be a detour, after which the old target's ways are still open.
void rejoin(Study& study, const Question& gained, StateId old) {
  constexpr std::size_t max_ways = 2;
  const Network& network = study.network;
  const Sentence tail = network.shortest(old);
  std::vector<EdgeId> ways = network.state(old).out;
  std::erase_if(ways, [&](EdgeId id) { return !network.usable(id) || id == network.way_out(old); });
  ways.resize(gained.phrase.ends_with(tail) ? std::min(ways.size(), max_ways) : 0);
  for (const EdgeId way : ways) {
    const Question longer{gained.nonterminal,
                          gained.phrase.substr(0, gained.phrase.size() - tail.size()) +
                              network.shortest_through(way)};
    if (study.explains(longer) || !study.means(longer.nonterminal, longer.phrase)) continue;
    add_example(study, {.nonterminal = longer.nonterminal, .phrase = longer.phrase});
  }
}

}  // namespace

std::size_t Promotion::run(Study& study) {
  Network& network = study.network;
  std::vector<Promise> promises;
  std::vector<Question> questions;
  for (const NonterminalId owner : network.live_nonterminals()) {
    auto targets = targets_by_label(study, owner);
    absl::flat_hash_map<StateId, std::vector<Sentence>> ways;
    for (const StateId id : network.nonterminal(owner).states) ways[id] = ways_of(study, id);
    for (const auto& entry : labelled_edges(study, owner)) {
      const EdgeId id = entry.first;
      const Sentence& label = entry.second;
      const Edge& edge = network.edge(id);
      const Use use = use_of(edge, study.classes.leader(label[0]));
      const Sentence shortest = network.shortest(edge.to);
      std::vector<Sentence> asked;
      // Alternatives in one place tend to be followed by the same things.
      std::vector<StateId> candidates = targets[use.second];
      for (const EdgeId sibling :
           study.deterministic() ? std::vector<EdgeId>{} : network.state(edge.from).out) {
        candidates.push_back(network.edge(sibling).to);
      }
      for (const StateId target : candidates) {
        if (target == edge.to || attempts_[{use, target}] >= max_attempts ||
            !derives(network, target, shortest))
          continue;
        for (const Sentence& suffix : ways[target]) {
          if (asked.size() == max_gains_per_edge || std::ranges::count(asked, suffix) > 0 ||
              derives(network, edge.from, label + suffix) ||
              is_known(study, study.question(edge.from, label + suffix))) {
            continue;
          }
          asked.push_back(suffix);
          promises.push_back({id, use, target, suffix});
          questions.push_back(study.question(edge.from, label + suffix));
          break;
        }
      }
    }
  }
  const std::vector<bool> answers = study.means(questions);
  std::size_t added = 0;
  for (std::size_t at = 0; at < promises.size(); ++at) {
    ++attempts_[{promises[at].use, promises[at].target}];
    if (!answers[at] || !is_news(study, questions[at])) continue;
    ++added;
    Edge edge = network.edge(promises[at].edge);
    const Span phrase = Span(questions[at].phrase)
                            .substr(0, questions[at].phrase.size() - promises[at].suffix.size());
    if (!study.deterministic() && leads_to(study, phrase, promises[at].target)) {
      if (!edge.label.is_call())
        edge.label.tokens =
            with_class_members(study, edge.from, phrase.back(), promises[at].suffix);
      network.add_edge(edge.from, edge.label, promises[at].target);
    }
    add_example(study, {.nonterminal = questions[at].nonterminal, .phrase = questions[at].phrase});
    rejoin(study, questions[at], edge.to);
  }
  return added;
}

}  // namespace gramlearn::learning
