// First the states in which each entry can end are found, up to a fixed point. Then its productions
// are written from left to right. Paths that meet in one state become one helper, so a production
// grows with the number of states and not with the number of paths.

#include "grammar/lower/product.hpp"

#include <algorithm>
#include <utility>

#include "gramlearn/passes.hpp"

namespace gramlearn::lowering {

Product::Product(const Bnf& source, Builder& out, Machine machine)
    : source_(source),
      out_(out),
      machine_(std::move(machine)),
      by_head_(productions_by_head(source)),
      nullable_(nullable(source)) {}

std::vector<Step> Product::phrases(Symbol symbol, State state) {
  const Step entered = machine_.enter(symbol, state);
  const std::size_t root = entry_for(symbol, entered.state);
  // The newest go first, as the older ones wait for them.
  while (!unsure_.empty()) explore(unsure_.extract(std::prev(unsure_.end())).value());
  for (; written_ < entries_.size(); ++written_) {
    const Entry& entry = entries_[written_];
    if (is_terminal(entry.symbol)) continue;
    for (const ProductionId production : by_head_[entry.symbol]) {
      write(entry, source_.productions[production].body);
    }
  }
  std::vector<Step> steps = entries_[root].steps;
  for (Step& step : steps) step.body = entered.body + step.body;
  return steps;
}

std::size_t Product::entry_for(Symbol symbol, State state) {
  const auto [known, is_new] = numbers_.try_emplace({symbol, state}, entries_.size());
  if (is_new) {
    entries_.push_back({symbol, state});
    if (is_terminal(symbol)) {
      entries_.back().steps = machine_.read(symbol, state);
    } else {
      unsure_.insert(known->second);
    }
  }
  return known->second;
}

bool Product::may_be_empty(Symbol symbol) const {
  return !is_terminal(symbol) && nullable_[symbol];
}

void Product::explore(std::size_t index) {
  Entry& entry = entries_[index];
  std::vector<State> states;
  std::vector<State> next;
  const auto reach = [&](State state) {
    if (std::ranges::find(next, state) == next.end()) next.push_back(state);
  };
  const auto pass = [&](Symbol symbol, State state) {
    if (state == machine_.settled) return reach(state);
    Entry& part = entries_[entry_for(symbol, machine_.enter(symbol, state).state)];
    if (!is_terminal(symbol)) part.users.insert(index);
    for (const Step& step : part.steps) reach(step.state);
  };
  for (const ProductionId production : by_head_[entry.symbol]) {
    states.clear();
    bool untouched = true;
    for (const Symbol symbol : source_.productions[production].body) {
      next = may_be_empty(symbol) ? states : std::vector<State>{};
      for (const State state : states) pass(symbol, state);
      if (untouched) pass(symbol, entry.state);
      untouched = untouched && may_be_empty(symbol);
      states.swap(next);
    }
    for (const State state : states) {
      const State end = machine_.leave(entry.symbol, state);
      if (end != no_state &&
          std::ranges::find(entry.steps, end, &Step::state) == entry.steps.end()) {
        entry.steps.push_back({end, {out_.nonterminal(source_.nonterminals[entry.symbol])}});
        unsure_.insert(entry.users.begin(), entry.users.end());
      }
    }
  }
}

void Product::write(const Entry& entry, const Body& body) {
  Paths paths;
  State untouched = entry.state;
  for (const Symbol& symbol : body) {
    paths = advance(std::move(paths), symbol, untouched, entry, &symbol == &body.back());
    untouched = may_be_empty(symbol) ? untouched : no_state;
  }
  for (auto& [state, bodies] : paths) {
    const auto copy =
        std::ranges::find(entry.steps, machine_.leave(entry.symbol, state), &Step::state);
    if (copy == entry.steps.end()) continue;
    for (Body& path : bodies) out_.add(copy->body[0], std::move(path));
  }
}

// `untouched` is the state of the path that has read nothing yet, if there is one.
Product::Paths Product::advance(Paths&& paths, Symbol symbol, State untouched, const Entry& owner,
                                bool last) {
  Paths entered;
  Paths next;
  for (auto& [state, bodies] : paths) {
    if (state == machine_.settled) {
      join(bodies, owner);
      next[state].push_back(std::move(bodies[0]) + Body{symbol});
      continue;
    }
    if (may_be_empty(symbol)) {
      join(bodies, owner);
      next[state].push_back(bodies[0]);
    }
    const Step step = machine_.enter(symbol, state);
    for (Body& body : bodies) entered[step.state].push_back(std::move(body) + step.body);
  }
  if (untouched != no_state) {
    Step step = machine_.enter(symbol, untouched);
    entered[step.state].push_back(std::move(step.body));
  }
  for (auto& [state, bodies] : entered) {
    // A loop has two paths here, and stays directly recursive if they are left apart.
    if (!last || bodies.size() > 2 || !bodies.back().empty()) join(bodies, owner);
    for (const Step& step : entries_[numbers_.at({symbol, state})].steps) {
      for (const Body& body : bodies) next[step.state].push_back(body + step.body);
    }
  }
  return next;
}

void Product::join(std::vector<Body>& bodies, const Entry& owner) {
  if (bodies.size() > 1) {
    const Symbol helper = out_.either(std::move(bodies), source_.nonterminals[owner.symbol].name);
    bodies = {{helper}};
  }
}

}  // namespace gramlearn::lowering
