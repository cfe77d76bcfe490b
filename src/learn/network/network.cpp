#include "learn/network/network.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::learning {
namespace {

// A call costs a little, so that no shortest way runs through a cycle of calls.
constexpr std::uint32_t call_cost = 1;
constexpr std::uint32_t token_cost = 16;
constexpr std::uint32_t rare_cost = 1U << 24U;

}  // namespace

std::vector<NonterminalId> Network::live_nonterminals() const {
  std::vector<NonterminalId> live;
  for (NonterminalId id = 0; id < rules_.size(); ++id) {
    if (rules_[id].alive) live.push_back(id);
  }
  return live;
}

std::vector<StateId> Network::live_states() const {
  std::vector<StateId> live;
  for (const Nonterminal& rule : rules_) {
    live.insert(live.end(), rule.states.begin(), rule.states.end());
  }
  return live;
}

std::vector<EdgeId> Network::live_edges() const {
  std::vector<EdgeId> live;
  for (const StateId id : live_states()) {
    live.insert(live.end(), states_[id].out.begin(), states_[id].out.end());
  }
  return live;
}

std::vector<EdgeId> Network::edges_of(NonterminalId id) const {
  std::vector<EdgeId> own;
  for (const StateId member : rules_[id].states) {
    own.insert(own.end(), states_[member].out.begin(), states_[member].out.end());
  }
  return own;
}

NonterminalId Network::add_nonterminal(std::vector<Context> contexts) {
  const auto id = static_cast<NonterminalId>(rules_.size());
  rules_.push_back({.contexts = std::move(contexts), .family = id});
  rules_[id].start = add_state(id, {});
  return id;
}

StateId Network::add_state(NonterminalId owner, Sentence access, Sentence witness) {
  const auto id = static_cast<StateId>(states_.size());
  states_.push_back(
      {.owner = owner, .access = std::move(access), .witness = std::move(witness), .family = id});
  rules_[owner].states.push_back(id);
  ways_known_ = false;
  return id;
}

EdgeId Network::add_edge(StateId from, Label label, StateId to) {
  const auto& out = states_[from].out;
  const auto twin = std::ranges::find_if(out, [&](EdgeId id) {
    return edges_[id].to == to && edges_[id].label.callee == label.callee;
  });
  const EdgeId id = twin == out.end() ? static_cast<EdgeId>(edges_.size()) : *twin;
  if (twin == out.end()) {
    edges_.push_back({.from = from, .to = to, .label = {.callee = label.callee}});
    states_[from].out.push_back(id);
    ways_known_ = false;
  }
  Edge& joined = edges_[id];
  for (const Token token : label.tokens) {
    if (joined.reads(token)) continue;
    joined.label.tokens += token;
    if (cost_of(token) < cost_of(joined.label.tokens.front())) {
      std::swap(joined.label.tokens.front(), joined.label.tokens.back());
      ways_known_ = false;
    }
    joined.token_bits |= std::uint64_t{1} << (token % 64U);
  }
  return id;
}

void Network::remove_edge(EdgeId id) {
  edges_[id].alive = false;
  std::erase(states_[edges_[id].from].out, id);
  ways_known_ = false;
}

void Network::set_final(StateId id, bool final) {
  states_[id].final = final;
  ways_known_ = false;
}

void Network::merge_states(StateId kept, StateId dropped) {
  const auto renamed = [&](StateId id) { return id == dropped ? kept : id; };
  State& old = states_[dropped];
  for (const EdgeId id : edges_of(old.owner)) {
    const Edge moved = edges_[id];
    if (moved.from != dropped && moved.to != dropped) continue;
    remove_edge(id);
    add_edge(renamed(moved.from), moved.label, renamed(moved.to));
  }
  State& heir = states_[kept];
  heir.tests.insert(heir.tests.end(), old.tests.begin(), old.tests.end());
  heir.refused += old.refused;
  set_final(kept, heir.final || old.final);
  old.alive = false;
  std::erase(rules_[old.owner].states, dropped);
}

void Network::set_rare(Token token) {
  rare_ += token;
  ways_known_ = false;
  for (Edge& edge : edges_) {
    std::stable_partition(edge.label.tokens.begin(), edge.label.tokens.end(),
                          [&](Token at) { return at != token; });
  }
}

void Network::drop_tests_with(Token token) {
  const auto holds = [&](Span test) { return has(test, token); };
  for (State& state : states_) std::erase_if(state.tests, holds);
  for (Nonterminal& rule : rules_) std::erase_if(rule.tests, holds);
}

void Network::collect_garbage() {
  std::vector<bool> reached(states_.size());
  std::vector<StateId> pending;
  const auto reach = [&](StateId id) {
    if (!reached[id]) pending.push_back(id);
    reached[id] = true;
  };
  reach(start());
  reach(start(pinned));
  std::vector<EdgeId> useless;
  while (!pending.empty()) {
    const StateId id = pending.back();
    pending.pop_back();
    for (const EdgeId out : states_[id].out) {
      if (!productive(out)) continue;
      reach(edges_[out].to);
      if (edges_[out].label.is_call()) reach(start(edges_[out].label.callee));
    }
  }
  for (const EdgeId id : live_edges()) {
    if (!reached[edges_[id].from] || !productive(id)) useless.push_back(id);
  }
  for (const EdgeId id : useless) remove_edge(id);
  for (Nonterminal& rule : rules_) {
    for (const StateId id : rule.states) states_[id].alive = reached[id];
    std::erase_if(rule.states, [&](StateId id) { return !reached[id]; });
    rule.alive = reached[rule.start];
  }
}

void Network::find_ways() const {
  if (ways_known_) return;
  ways_known_ = true;
  ways_out_.assign(states_.size(), {});
  ways_in_.assign(rules_.size(), {});
  struct Step {
    EdgeId id;
    StateId from, to;
    NonterminalId callee, entered;
    std::uint32_t cost;
  };
  std::vector<Step> steps;
  // Later states lie nearer to the end, so this order needs few passes.
  std::vector<StateId> live = live_states();
  std::ranges::reverse(live);
  for (const StateId id : live) {
    const State& from = states_[id];
    if (from.final) ways_out_[id].length = 0;
    for (const EdgeId out : from.out) {
      steps.push_back(
          {out, id, edges_[out].to, edges_[out].label.callee,
           start(from.owner) == id ? from.owner : none,
           edges_[out].label.is_call() ? 0 : cost_of(edges_[out].label.tokens.front())});
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    const auto offer = [&](Way& best, Way way) {
      if (way.length < best.length) changed = true;
      if (std::pair(way.length, way.edge) < std::pair(best.length, best.edge)) best = way;
    };
    for (const Step& step : steps) {
      const std::uint32_t own = step.callee == none ? step.cost : ways_in_[step.callee].length;
      if (own == none || ways_out_[step.to].length == none) continue;
      const std::uint64_t length =
          std::uint64_t{own} + ways_out_[step.to].length + (step.callee == none ? 0 : call_cost);
      if (length >= none) continue;
      const Way way{static_cast<std::uint32_t>(length), step.id};
      offer(ways_out_[step.from], way);
      if (step.entered != none) offer(ways_in_[step.entered], way);
    }
  }
}

std::uint32_t Network::distance(StateId id) const {
  find_ways();
  return ways_out_[id].length;
}

EdgeId Network::way_out(StateId id) const {
  find_ways();
  return ways_out_[id].edge;
}

EdgeId Network::way_in(NonterminalId id) const {
  find_ways();
  return ways_in_[id].edge;
}

std::uint32_t Network::cost_of(Token token) const {
  return has(rare_, token) ? rare_cost : token_cost + (has(uncommon_, token) ? 2 * call_cost : 0);
}

bool Network::usable(EdgeId id) const {
  const Label& label = edges_[id].label;
  return distance(edges_[id].to) < rare_cost &&
         (label.is_call() ? ways_in_[label.callee].length < rare_cost
                          : !has(rare_, label.tokens.front()));
}

bool Network::productive(EdgeId id) const {
  const Edge& step = edges_[id];
  return completes(step.to) && (!step.label.is_call() || way_in(step.label.callee) != none);
}

void Network::append_way(EdgeId first, Sentence& text) const {
  std::vector<EdgeId> pending{first};
  while (!pending.empty()) {
    const EdgeId id = pending.back();
    pending.pop_back();
    if (id == none) continue;
    const Edge& step = edges_[id];
    pending.push_back(way_out(step.to));
    if (step.label.is_call()) {
      pending.push_back(way_in(step.label.callee));
    } else {
      text += step.label.tokens.front();
    }
  }
}

Sentence Network::shortest(StateId id) const {
  if (!completes(id)) return states_[id].witness;
  Sentence text;
  append_way(way_out(id), text);
  return text;
}

Sentence Network::sample(const Label& label) const {
  if (!label.is_call()) return label.tokens.substr(0, 1);
  if (way_in(label.callee) == none) return states_[start(label.callee)].witness;
  Sentence text;
  append_way(way_in(label.callee), text);
  return text;
}

Sentence Network::shortest_through(EdgeId id) const {
  return sample(edges_[id].label) + shortest(edges_[id].to);
}

bool Network::can_read(StateId id, Token token) const {
  std::vector<StateId> starts{id};
  for (std::size_t at = 0; at < starts.size(); ++at) {
    for (const EdgeId out : states_[starts[at]].out) {
      const Edge& step = edges_[out];
      if (step.reads(token)) return true;
      if (step.label.is_call() && std::ranges::count(starts, start(step.label.callee)) == 0) {
        starts.push_back(start(step.label.callee));
      }
    }
  }
  return false;
}

bool Network::can_end(NonterminalId id, Token token) const {
  std::vector<NonterminalId> last{id};
  for (std::size_t at = 0; at < last.size(); ++at) {
    for (const EdgeId own : edges_of(last[at])) {
      const Edge& step = edges_[own];
      if (!states_[step.to].final) continue;
      if (step.reads(token)) return true;
      if (step.label.is_call() && std::ranges::count(last, step.label.callee) == 0)
        last.push_back(step.label.callee);
    }
  }
  return false;
}

std::vector<NonterminalId> Network::reachable(NonterminalId id, bool leftmost) const {
  std::vector<NonterminalId> found{id};
  std::vector<bool> seen(rules_.size());
  seen[id] = true;
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const EdgeId out : leftmost ? states_[start(found[at])].out : edges_of(found[at])) {
      const NonterminalId callee = edges_[out].label.callee;
      if (callee == none || seen[callee]) continue;
      seen[callee] = true;
      found.push_back(callee);
    }
  }
  return found;
}

}  // namespace gramlearn::learning
