#include "learn/structure/merge.hpp"

#include <algorithm>

#include "learn/network/chart.hpp"
#include "learn/structure/absorb.hpp"
#include "learn/structure/connect.hpp"
#include "learn/structure/probes.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_merge_cost = 6;  // queries per state
constexpr std::size_t min_included_edges = 5;
constexpr int pruning_walks = 16;

// Whether `host` accepts the tests of `guest`, and a completion through each of its edges.
bool accepts_ways_of(Study& study, StateId host, StateId guest) {
  const Network& network = study.network;
  std::vector<Sentence> suffixes{network.shortest(guest)};
  for (const Sentence& test : network.state(guest).tests) suffixes.push_back(test);
  for (const EdgeId id : network.state(guest).out) suffixes.push_back(network.shortest_through(id));
  std::vector<Question> questions;
  for (const Sentence& suffix : suffixes) {
    if (!derives(network, host, suffix)) questions.push_back(study.question(host, suffix));
  }
  return study.first_refused(questions) == none;
}

bool agree(Study& study, StateId left, StateId right) {
  const Network& network = study.network;
  const auto passes_tests = [&](StateId host, StateId guest) {
    return std::ranges::all_of(network.state(guest).tests,
                               [&](const Sentence& test) { return study.accepts(host, test); });
  };
  return study.accepts(left, network.shortest(right)) &&
         study.accepts(right, network.shortest(left)) && accepts_ways_of(study, left, right) &&
         accepts_ways_of(study, right, left) && passes_tests(left, right) &&
         passes_tests(right, left);
}

// Labels on a state's edges, as integers: each way out, and each way in.
using Signature = absl::flat_hash_set<std::uint64_t>;

absl::flat_hash_map<StateId, Signature> signatures(const Study& study, NonterminalId owner) {
  const Network& network = study.network;
  absl::flat_hash_map<StateId, Signature> result;
  for (const EdgeId id : network.edges_of(owner)) {
    const Edge& edge = network.edge(id);
    const std::uint64_t label = edge.label.is_call() ? (edge.label.callee + 1ULL) << 16U
                                                     : study.classes.leader(edge.label.tokens[0]);
    result[edge.from].insert(4 * label);
    result[edge.from].insert(4 * (label + (std::uint64_t{edge.to + 1} << 40U)));
    result[edge.to].insert(4 * label + 1);
  }
  for (const StateId id : network.nonterminal(owner).states) {
    if (network.state(id).final) result[id].insert(2);
  }
  return result;
}

std::vector<StateId> likely_peers(const Study& study, StateId id) {
  const Network& network = study.network;
  const State& state = network.state(id);
  auto labels = signatures(study, state.owner);
  const Signature own = labels[id];
  const Sentence open = study.classes.open_brackets(state.access);
  const Sentence way = study.classes.canonical(network.shortest(id));
  std::vector<std::pair<std::size_t, StateId>> ranked;
  for (const StateId other : network.nonterminal(state.owner).states) {
    if (other == id || !network.completes(other)) continue;
    std::size_t shared =
        std::ranges::count_if(labels[other], [&](auto label) { return own.contains(label); });
    if (shared == 0 || study.classes.open_brackets(network.state(other).access) != open) continue;
    if (study.classes.canonical(network.shortest(other)) == way) shared += 3;
    ranked.emplace_back(shared, other);
  }
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& peer) { return peer.first; });
  std::vector<StateId> peers;
  for (const auto& peer : ranked) peers.push_back(peer.second);
  return peers;
}

bool derives_sample_of(const Network& network, NonterminalId host, NonterminalId guest) {
  return derives(network, network.start(host), network.sample({.callee = guest}));
}

bool overlaps_sibling(const Network& network, EdgeId id, Token first) {
  return std::ranges::any_of(network.state(network.edge(id).from).out, [&](EdgeId other) {
    const Edge& edge = network.edge(other);
    return other != id &&
           (edge.label.is_call() ? network.can_read(network.start(edge.label.callee), first)
                                 : edge.reads(first));
  });
}

// Whether other paths derive everything that sampling finds through the edge.
bool needless(Study& study, EdgeId id) {
  const Network& network = study.network;
  const Edge& edge = network.edge(id);
  const NonterminalId owner = network.state(edge.from).owner;
  const Sentence& access = network.state(edge.from).access;
  const Sentence shortest = network.shortest_through(id);
  const bool local = overlaps_sibling(network, id, shortest[0]);
  // With one way in, a path that parts from this one earlier may stand in for it too.
  const auto derived = [&](Span text) {
    return local ? Chart(network, edge.from, text, id).accepted()
                 : Chart(network, network.start(owner), join(access, text), id).accepted();
  };
  if (!derived(shortest)) return false;
  if (!local && std::ranges::count(network.edges_of(owner), edge.from,
                                   [&](EdgeId other) { return network.edge(other).to; }) != 1) {
    return false;
  }
  Coverage coverage;
  for (int walks = 0;
       walks < pruning_walks || (walks < 8 * pruning_walks && !coverage.exhausted(network, id));
       ++walks) {
    if (!derived(walk_through(network, id, 2 + walks % 8, study.random, coverage).text))
      return false;
  }
  return std::ranges::all_of(study.examples, [&](const Example& example) {
    const bool stale =
        std::ranges::any_of(example.edges, [&](EdgeId used) { return !network.edge(used).alive; });
    return (!stale && !std::ranges::binary_search(example.edges, id)) || (stale && !example.seed) ||
           Chart(network, network.start(example.nonterminal), example.phrase, id).accepted();
  });
}

}  // namespace

void dissolve_needless(Study& study) {
  Network& network = study.network;
  for (const NonterminalId id : network.live_nonterminals()) {
    std::vector<EdgeId> calls = network.live_edges();
    std::erase_if(calls, [&](EdgeId edge) { return network.edge(edge).label.callee != id; });
    const auto stays = [&](EdgeId edge) {
      const State& site = network.state(network.edge(edge).from);
      return site.owner == id || study.classes.opens(site.access);
    };
    const bool small = calls.size() == 1 || network.edges_of(id).size() <= 2;
    if (id == Network::root || study.permissive || !network.nonterminal(id).alive || !small ||
        std::ranges::any_of(calls, stays))
      continue;
    // Samples carry over what the nonterminal knew beyond the examples that use it.
    for (const EdgeId call : calls) {
      const Edge& edge = network.edge(call);
      const Sentence tail = network.shortest(edge.to);
      std::vector<Question> questions;
      for (const Sentence& probe : probes_of(study, id))
        questions.push_back(study.question(edge.from, probe + tail));
      const std::vector<bool> answers = study.means(questions);
      for (std::size_t at = 0; at < answers.size(); ++at) {
        if (answers[at])
          study.examples.push_back({.nonterminal = questions[at].nonterminal,
                                    .phrase = questions[at].phrase,
                                    .edges = {call}});
      }
    }
    for (const EdgeId call : calls) network.remove_edge(call);
    for (const EdgeId edge : network.edges_of(id)) network.remove_edge(edge);
    replay(study);
  }
}

void merge_states(Study& study) {
  Network& network = study.network;
  for (StateId id = study.first_unmerged; id < network.state_count(); ++id) {
    if (!network.state(id).alive || !network.completes(id)) continue;
    const std::size_t limit = study.cost() + max_merge_cost;
    for (const StateId peer : likely_peers(study, id)) {
      if (study.cost() >= limit) break;
      if (!agree(study, id, peer)) continue;
      const auto rank = [&](StateId at) { return std::pair(network.state(at).access.size(), at); };
      const bool keep_peer = rank(peer) < rank(id);
      network.merge_states(keep_peer ? peer : id, keep_peer ? id : peer);
      break;
    }
  }
  study.first_unmerged = static_cast<StateId>(network.state_count());
}

void merge_all_states(Study& study) {
  study.first_unmerged = 0;
  merge_states(study);
}

void share_included_states(Study& study) {
  Network& network = study.network;
  const auto repeats = [&](EdgeId own, StateId other) {
    const Edge& edge = network.edge(own);
    return std::ranges::any_of(network.state(other).out, [&](EdgeId id) {
      const Edge& twin = network.edge(id);
      return twin.to == edge.to && twin.label.callee == edge.label.callee &&
             std::ranges::all_of(edge.label.tokens, [&](Token token) { return twin.reads(token); });
    });
  };
  for (const StateId id : network.live_states()) {
    const State& state = network.state(id);
    if (id == network.start(state.owner) || !network.completes(id)) continue;
    std::pair<std::ptrdiff_t, StateId> best{1, none};
    for (const StateId other : network.nonterminal(state.owner).states) {
      const std::size_t size = network.state(other).out.size();
      if (other == id || size < min_included_edges ||
          std::ranges::count(network.state(other).includes, id) > 0)
        continue;
      const auto shared =
          std::ranges::count_if(state.out, [&](EdgeId own) { return repeats(own, other); });
      if (shared > best.first && (other < id || size > static_cast<std::size_t>(shared)))
        best = {shared, other};
    }
    const StateId part = best.second;
    if (part == none || !accepts_ways_of(study, id, part) || !leads_to(study, state.access, part))
      continue;
    if (std::ranges::count(state.includes, part) == 0) network.notes(id).includes.push_back(part);
    for (const EdgeId own : std::vector(state.out)) {
      if (repeats(own, part)) network.remove_edge(own);
    }
    for (const EdgeId in : network.edges_of(state.owner)) {
      if (network.edge(in).to == id)
        network.add_edge(network.edge(in).from, network.edge(in).label, part);
    }
    if (network.state(part).final) network.set_final(id, false);
  }
}

void merge_nonterminals(Study& study) {
  Network& network = study.network;
  std::vector<NonterminalId> live = network.live_nonterminals();
  std::erase_if(live, [&](NonterminalId id) { return network.way_in(id) == none; });
  std::ranges::stable_sort(live, std::greater{}, [&](NonterminalId id) {
    return id == Network::root ? network.edge_count() : network.edges_of(id).size();
  });
  const auto opener = [&](NonterminalId id) {
    const Sentence& left = network.nonterminal(id).contexts.front().left;
    return left.substr(left.size() - std::min<std::size_t>(left.size(), 1));
  };
  for (std::size_t at = 1; at < live.size(); ++at) {
    const NonterminalId dropped = live[at];
    const auto end = live.begin() + static_cast<std::ptrdiff_t>(at);
    const auto kept = std::find_if(live.begin(), end, [&](NonterminalId id) {
      return id != none && (!study.permissive || opener(id) == opener(dropped)) &&
             (derives_sample_of(network, id, dropped) || derives_sample_of(network, dropped, id)) &&
             probes_fit(study, id, dropped, {}, {}) && probes_fit(study, dropped, id, {}, {});
    });
    if (kept == end || std::ranges::count(network.reachable(*kept, true), dropped) > 0) continue;
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      if (edge.label.callee != dropped) continue;
      network.remove_edge(id);
      network.add_edge(edge.from, {.callee = *kept}, edge.to);
    }
    live[at] = none;
  }
}

void avoid_rare_access(Study& study) {
  Network& network = study.network;
  const auto is_rare = [&](Span text) {
    return text.find_first_of(network.rare_tokens()) != Span::npos;
  };
  for (bool changed = !network.rare_tokens().empty(); changed;) {
    changed = false;
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      if (!network.usable(id)) continue;
      Sentence access = network.state(edge.from).access + network.sample(edge.label);
      const State& target = network.state(edge.to);
      if (is_rare(access) || !is_rare(target.access) ||
          !study.means(target.owner, access + network.shortest(edge.to)))
        continue;
      std::vector<Sentence> tests = target.tests;
      std::erase_if(
          tests, [&](const Sentence& test) { return !study.means(target.owner, access + test); });
      network.notes(edge.to).tests = std::move(tests);
      network.notes(edge.to).access = std::move(access);
      changed = true;
    }
  }
}

void prune(Study& study) {
  Network& network = study.network;
  std::vector<EdgeId> edges = network.live_edges();
  // Spelled-out copies go before the calls that cover them.
  std::stable_partition(edges.begin(), edges.end(),
                        [&](EdgeId id) { return !network.edge(id).label.is_call(); });
  for (const EdgeId id : edges) {
    if (network.usable(id) && needless(study, id)) network.remove_edge(id);
  }
}

}  // namespace gramlearn::learning
