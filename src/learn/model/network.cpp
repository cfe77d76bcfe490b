#include "learn/model/network.hpp"

#include <absl/container/flat_hash_set.h>

#include <queue>
#include <tuple>
#include <utility>

namespace gramlearn::learning {

Network::Network(const Alphabet& alphabet) : alphabet_(&alphabet) {
  add_rule({Context{}});
  settle();
}

std::vector<NonterminalId> Network::live_rules() const {
  std::vector<NonterminalId> live = alive_;
  std::erase_if(live, [&](NonterminalId id) { return !rules_[id].called; });
  return live;
}

std::vector<StateId> Network::live_states() const {
  std::vector<StateId> live;
  for (const NonterminalId id : live_rules()) {
    std::ranges::copy_if(rules_[id].states, std::back_inserter(live),
                         [&](StateId state) { return states_[state].reached; });
  }
  return live;
}

std::vector<StateId> Network::stranded_states() const {
  std::vector<StateId> stranded;
  for (const NonterminalId id : alive_) {
    std::ranges::copy_if(rules_[id].states, std::back_inserter(stranded), [&](StateId state) {
      return !rules_[id].called || !states_[state].reached;
    });
  }
  return stranded;
}

std::vector<Move> Network::live_moves() const {
  std::vector<Move> moves;
  for (const StateId id : live_states()) {
    for (const Edge& edge : states_[id].edges) moves.push_back({id, edge.label, edge.to});
  }
  return moves;
}

std::size_t Network::size() const {
  absl::flat_hash_set<std::uint64_t> distinct;
  for (const StateId id : live_states()) {
    for (const Edge& edge : states_[id].edges)
      distinct.insert(key_of(edge.label.callee, edge.label.tokens, edge.to));
  }
  return distinct.size() + 2 * live_rules().size();
}

std::vector<Move> Network::callers(NonterminalId id) const {
  std::vector<Move> found;
  for (const StateId from : live_states()) {
    if (const Edge* edge = call(from, id)) found.push_back({from, edge->label, edge->to});
  }
  return found;
}

std::vector<Move> Network::moves_into(StateId id) const {
  std::vector<Move> found;
  for (const auto& [from, edge] : states_[id].arrivals) {
    if (states_[from].reached) found.push_back({from, states_[from].edges[edge].label, id});
  }
  return found;
}

const Edge* Network::reader(StateId id, Token token) const {
  for (const Edge& edge : states_[id].edges) {
    if (edge.label.reads(token)) return &edge;
  }
  return nullptr;
}

const Edge* Network::call(StateId id, NonterminalId callee) const {
  for (const Edge& edge : states_[id].edges) {
    if (edge.label.callee == callee) return &edge;
  }
  return nullptr;
}

bool Network::takes_any_word(const Label& label) const {
  const auto count = [&](Traits::Role role) {
    return std::ranges::count(label.tokens, role,
                              [&](Token token) { return (*alphabet_)[token].role; });
  };
  return label.tokens.size() > 8 && !alphabet_->characters && count(Traits::Role::open) > 0 &&
         count(Traits::Role::keyword) > 6;
}

Sentence Network::plain_tokens(const Label& label) const {
  Sentence tokens = label.tokens;
  if (takes_any_word(label))
    std::erase_if(tokens,
                  [&](Token token) { return (*alphabet_)[token].role == Traits::Role::keyword; });
  return tokens;
}

Context Network::context_of(const Move& move) const {
  const Context& outer = rule_of(move.from).home;
  return {outer.left + states_[move.from].access, states_[move.to].exit + outer.right};
}

NonterminalId Network::add_rule(const std::vector<Context>& contexts) {
  const auto id = static_cast<NonterminalId>(rules_.size());
  rules_.push_back({.contexts = contexts, .home = contexts.front(), .family = id});
  alive_.push_back(id);
  rules_[id].start = add_state(id, {});
  return id;
}

StateId Network::add_state(NonterminalId owner, Sentence access) {
  const auto id = static_cast<StateId>(states_.size());
  states_.push_back({.owner = owner, .access = std::move(access), .family = id});
  rules_[owner].states.push_back(id);
  touch(id);
  return id;
}

void Network::choose_sample(Label& label) const {
  if (label.is_call() || (label.reads(label.sample[0]) && !is_scoped(label.sample))) return;
  const std::size_t plain = label.tokens.find_first_not_of(scoped_);
  label.sample = {label.tokens[plain == Span::npos ? 0 : plain]};
}

void Network::connect(StateId from, const Label& label, StateId to) {
  const Label added = auto(label);  // it may be one of the state's own
  disconnect(from, added);
  std::vector<Edge>& edges = states_[from].edges;
  auto edge = std::ranges::find_if(edges, [&](const Edge& other) {
    return other.to == to && !other.label.is_call() && !added.is_call();
  });
  if (edge == edges.end()) {
    edge = edges.insert(edge, {added, to});
  } else {
    std::ranges::sort(edge->label.tokens += added.tokens);
  }
  choose_sample(edge->label);
}

void Network::disconnect(StateId from, const Label& label) {
  const Label dropped = auto(label);
  std::vector<Edge>& edges = states_[from].edges;
  for (Edge& edge : edges) {
    std::erase_if(edge.label.tokens, [&](Token token) { return dropped.reads(token); });
  }
  std::erase_if(edges, [&](const Edge& edge) {
    return edge.label.is_call() ? edge.label.callee == dropped.callee : edge.label.tokens.empty();
  });
  for (Edge& edge : edges) choose_sample(edge.label);
  touch(from);
}

void Network::set_final(StateId id, bool final) {
  states_[id].final = final;
  touch(id);
}

void Network::set_scoped(Token token) {
  add_once(scoped_, token);
  for (const StateId id : live_states()) {
    for (Edge& edge : states_[id].edges) choose_sample(edge.label);
    if (reader(id, token) != nullptr) touch(id);
  }
  settle();
}

void Network::touch(StateId id) {
  const NonterminalId owner = states_[id].owner;
  states_[id].changed = rules_[owner].changed = ++version_;
  starts_changed_ = starts_changed_ || rules_[owner].start == id;
  add_once(unsettled_, owner);
}

void Network::list_arrivals(NonterminalId id) {
  for (const StateId state : rules_[id].states) states_[state].arrivals.clear();
  for (const StateId state : rules_[id].states) {
    const std::vector<Edge>& edges = states_[state].edges;
    for (std::uint32_t at = 0; at < edges.size(); ++at)
      states_[edges[at].to].arrivals.push_back({state, at});
  }
}

// Dijkstra's search from the start or from the final states, in which a state's present tree edge
// wins. Returns the states that it found.
std::vector<bool> Network::grow_tree(NonterminalId id, bool forward) {
  constexpr std::size_t detour = 1U << 10U;
  using Offer = std::tuple<std::size_t, StateId, StateId, std::uint32_t>;  // cost, state, neighbour
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<bool> found(states_.size());
  std::vector<std::size_t> best(states_.size(), std::numeric_limits<std::size_t>::max());
  for (const StateId state : rules_[id].states) {
    if (forward ? state == rules_[id].start : states_[state].final)
      offers.emplace(best[state] = 0, state, none, 0);
  }
  while (!offers.empty()) {
    const auto [cost, at, neighbour, index] = offers.top();
    offers.pop();
    if (found[at]) continue;
    found[at] = true;
    State& state = states_[at];
    (forward ? state.parent : state.heir) = neighbour;
    if (neighbour == none) {
      (forward ? state.access : state.exit).clear();
    } else if (forward) {
      (state.access = states_[neighbour].access) += states_[neighbour].edges[index].label.sample;
    } else {
      (state.exit = state.edges[index].label.sample) += states_[neighbour].exit;
    }
    const auto offer = [&, cost = cost, at = at](StateId other, StateId from, std::uint32_t edge) {
      if (found[other]) return;
      const Sentence& sample = states_[from].edges[edge].label.sample;
      std::size_t sum = cost + (is_scoped(sample) ? detour * detour : 0);
      for (const Token token : sample)
        sum += (*alphabet_)[token].role == Traits::Role::open ? 2 : 3;
      sum += (forward ? states_[other].parent : states_[other].heir) == at ? 1 : detour;
      if (sum < best[other]) offers.emplace(best[other] = sum, other, at, edge);
    };
    for (std::uint32_t edge = 0; forward && edge < state.edges.size(); ++edge)
      offer(state.edges[edge].to, at, edge);
    for (std::size_t way = 0; !forward && way < state.arrivals.size(); ++way)
      offer(state.arrivals[way].from, state.arrivals[way].from, state.arrivals[way].edge);
  }
  return found;
}

void Network::trace(NonterminalId id) {
  Nonterminal& rule = rules_[id];
  list_arrivals(id);
  const std::vector<bool> fertile = grow_tree(id, false);
  if (!std::ranges::all_of(rule.states, [&](StateId state) { return fertile[state]; })) {
    for (const StateId state : rule.states) {
      states_[state].alive = fertile[state] || state == rule.start;
      if (!states_[state].alive) states_[state] = {.owner = id, .alive = false};
      if (std::erase_if(states_[state].edges, [&](const Edge& edge) { return !fertile[edge.to]; }))
        states_[state].changed = ++version_;
    }
    std::erase_if(rule.states, [&](StateId state) { return !states_[state].alive; });
    list_arrivals(id);
    starts_changed_ = true;
  }
  const std::vector<bool> reached = grow_tree(id, true);
  for (const StateId state : rule.states) states_[state].reached = reached[state];
  if (fertile[rule.start]) return;
  for (const NonterminalId other : alive_) {
    for (const StateId state : rules_[other].states) {
      if (call(state, id) != nullptr) disconnect(state, {id});
    }
  }
}

void Network::find_firsts() {
  for (const NonterminalId id : alive_) {
    std::vector<bool>& firsts = rules_[id].firsts;
    firsts.assign(alphabet_->size(), false);
    std::vector<NonterminalId> leftmost{id};
    for (std::size_t at = 0; at < leftmost.size(); ++at) {
      for (const Edge& edge : states_[rules_[leftmost[at]].start].edges) {
        if (edge.label.is_call()) add_once(leftmost, edge.label.callee);
        for (const Token token : edge.label.tokens) firsts[token] = true;
      }
    }
  }
}

void Network::choose_homes() {
  constexpr std::size_t worth_moving = 4;  // tokens
  std::vector<NonterminalId> order;
  for (const NonterminalId id : alive_) {
    rules_[id].called = id == root || rules_[id].anchored;
    if (rules_[id].called) order.push_back(id);
  }
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Context& outer = rules_[order[at]].home;
    for (const StateId from : rules_[order[at]].states) {
      const State& state = states_[from];
      for (const Edge& edge : state.edges) {
        if (!edge.label.is_call() || !state.reached) continue;
        Nonterminal& callee = rules_[edge.label.callee];
        if (!std::exchange(callee.called, true)) order.push_back(edge.label.callee);
        const Sentence& exit = states_[edge.to].exit;
        const std::size_t size =
            outer.left.size() + state.access.size() + exit.size() + outer.right.size();
        const bool homeless = callee.caller == none || !states_[callee.caller].reached ||
                              call(callee.caller, edge.label.callee) == nullptr;
        if ((homeless ||
             size + worth_moving <= callee.home.left.size() + callee.home.right.size()) &&
            !is_scoped(state.access) && !is_scoped(exit) && state.owner != edge.label.callee &&
            !edge.label.partial && !has(callee.poor_callers, from)) {
          callee.caller = from;
          callee.home = {outer.left + state.access, exit + outer.right};
        }
      }
    }
  }
}

void Network::move_home(NonterminalId id) {
  Nonterminal& rule = rules_[id];
  rule.poor_callers.push_back(std::exchange(rule.caller, none));
  rule.home = rule.contexts.front();
  choose_homes();
}

void Network::settle() {
  if (unsettled_.empty()) return;
  while (!unsettled_.empty()) {
    for (const NonterminalId id : std::exchange(unsettled_, {})) trace(id);
  }
  if (std::exchange(starts_changed_, false)) find_firsts();
  choose_homes();
}

void Network::sweep() {
  settle();
  for (const StateId id : stranded_states())
    states_[id] = {.owner = states_[id].owner, .alive = false};
  for (const NonterminalId id : alive_) {
    rules_[id].alive = rules_[id].called;
    if (std::erase_if(rules_[id].states, [&](StateId state) { return !states_[state].alive; }) > 0)
      list_arrivals(id);
  }
  std::erase_if(alive_, [&](NonterminalId id) { return !rules_[id].alive; });
}

void Network::roll_back(const Network& earlier) {
  if (earlier.version_ == version_) return;
  std::fill(std::ranges::copy(earlier.states_, states_.begin()).out, states_.end(),
            State{.owner = root, .alive = false});
  std::fill(std::ranges::copy(earlier.rules_, rules_.begin()).out, rules_.end(),
            Nonterminal{.alive = false});
  alive_ = earlier.alive_;
  unsettled_ = earlier.unsettled_;
}

void Network::shorten_exits() {
  for (const NonterminalId id : alive_) {
    for (const StateId state : rules_[id].states) states_[state].heir = none;
    grow_tree(id, false);
  }
}

}  // namespace gramlearn::learning
