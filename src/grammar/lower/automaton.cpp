#include "grammar/lower/automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/components.hpp"

namespace gramlearn::lowering {
namespace {

void check_states(std::size_t count) {
  if (count > limits::token_states) {
    throw InputError(fmt::format(
        "telling the tokens apart takes more than the limit of {} states; simplify the token "
        "rules, or move their structure into syntax rules",
        limits::token_states));
  }
}

// A nondeterministic automaton, after Nederhof 2000. A nonterminal is written out once for each
// state in which it ends, which turns right recursion into a loop. Left recursion gets a state for
// each of the rules that take part in it.
class Nfa {
 public:
  struct Node {
    std::vector<State> jumps;
    std::vector<std::pair<Symbol, State>> edges;
    std::size_t root = 0;
    bool accepts = false;
  };

  Nfa(const Bnf& bnf, const std::vector<Symbol>& roots) : bodies_(bnf.nonterminals.size()) {
    const Cheapest shortest = shortest_derivations(bnf);
    std::vector<std::vector<std::uint32_t>> calls(bodies_.size());
    for (const auto& [head, body] : bnf.productions) {
      const auto useless = [&](Symbol part) {
        return !is_terminal(part) && shortest.cost[part] == Cheapest::none;
      };
      if (std::ranges::any_of(body, useless)) continue;
      bodies_[head].push_back(&body);
      std::ranges::copy_if(body, std::back_inserter(calls[head]), std::not_fn(is_terminal));
    }
    find_cycles(calls);
    for (; root_ < roots.size(); ++root_) {
      const State end = add_node();
      nodes[end].accepts = true;
      starts.push_back(call(roots[root_], end, 0));
      for (; !pending_.empty(); pending_.pop_front()) expand(pending_.front());
    }
  }

  // Those of `states`, and of the states that they jump to, that read or accept; ascending.
  std::vector<State> closure(std::vector<State> states) {
    seen_.resize(nodes.size());
    ++round_;
    std::vector<State> result;
    while (!states.empty()) {
      const State state = states.back();
      states.pop_back();
      if (std::exchange(seen_[state], round_) == round_) continue;
      const Node& node = nodes[state];
      if (node.accepts || !node.edges.empty()) result.push_back(state);
      states.insert(states.end(), node.jumps.begin(), node.jumps.end());
    }
    std::ranges::sort(result);
    return result;
  }

  std::vector<Node> nodes;
  std::vector<State> starts;

 private:
  struct Call {
    Symbol symbol;
    State from, to;
    std::size_t depth;
  };
  static constexpr std::size_t max_depth = 4;

  void find_cycles(const std::vector<std::vector<std::uint32_t>>& calls) {
    cycles_ = strong_components(calls);
    cycle_of_.resize(calls.size());
    for (std::size_t cycle = 0; cycle < cycles_.size(); ++cycle) {
      for (const std::uint32_t member : cycles_[cycle]) cycle_of_[member] = cycle;
    }
    left_linear_.assign(cycles_.size(), true);
    for (Symbol head = 0; std::cmp_less(head, bodies_.size()); ++head) {
      for (const Body* body : bodies_[head]) {
        for (std::size_t at = 1; at < body->size(); ++at) {
          if (in_one_cycle(head, (*body)[at])) left_linear_[cycle_of_[head]] = false;
        }
      }
    }
  }

  [[nodiscard]] bool in_one_cycle(Symbol head, Symbol part) const {
    return !is_terminal(part) && cycle_of_[head] == cycle_of_[part];
  }

  State add_node() {
    check_states(nodes.size() / 8);
    nodes.push_back({.root = root_});
    return static_cast<State>(nodes.size() - 1);
  }

  State call(Symbol symbol, State to, std::size_t depth) {
    const auto [known, is_new] = entries_.try_emplace({symbol, to});
    if (is_new) {
      known->second = add_node();
      if (depth <= max_depth) pending_.push_back({symbol, known->second, to, depth});
    }
    return known->second;
  }

  void expand(const Call& job) {
    const auto self = static_cast<std::uint32_t>(job.symbol);
    const std::size_t cycle = cycle_of_[self];
    const auto group = left_linear_[cycle] ? std::span(std::as_const(cycles_[cycle]))
                                           : std::span<const std::uint32_t>(&self, 1);
    const bool loops =
        group.size() > 1 || std::ranges::any_of(bodies_[self], [&](const Body* body) {
          return !body->empty() && body->front() == job.symbol;
        });
    std::map<Symbol, State> after;
    for (const std::uint32_t member : group) after[Symbol(member)] = loops ? add_node() : job.to;
    if (loops) nodes[after[job.symbol]].jumps.push_back(job.to);
    for (const auto& [member, end] : after) {
      for (const Body* body : bodies_[member]) {
        const auto left = body->empty() ? after.end() : after.find(body->front());
        const bool recurs = left != after.end();
        const State start = chain(std::span(*body).subspan(recurs ? 1 : 0), end, job);
        nodes[recurs ? left->second : job.from].jumps.push_back(start);
      }
    }
  }

  State chain(std::span<const Symbol> body, State to, const Call& job) {
    for (auto symbol = body.rbegin(); symbol != body.rend(); ++symbol) {
      if (is_terminal(*symbol)) {
        const State from = add_node();
        nodes[from].edges.emplace_back(*symbol, std::exchange(to, from));
      } else {
        const bool nests = to != job.to && in_one_cycle(job.symbol, *symbol);
        to = call(*symbol, to, in_one_cycle(job.symbol, *symbol) ? job.depth + (nests ? 1 : 0) : 0);
      }
    }
    return to;
  }

  std::vector<std::vector<const Body*>> bodies_;
  std::vector<std::vector<std::uint32_t>> cycles_;
  std::vector<std::size_t> cycle_of_;
  std::vector<bool> left_linear_;
  std::map<std::pair<Symbol, State>, State> entries_;
  std::deque<Call> pending_;
  std::size_t root_ = 0;
  std::vector<std::size_t> seen_;
  std::size_t round_ = 0;
};

// Disjoint sets of characters, each with the states that it leads to.
using Moves = std::vector<std::pair<CharSet, std::vector<State>>>;

void add_move(Moves& moves, CharSet chars, const std::vector<State>& targets) {
  for (std::size_t index = 0, count = moves.size(); index < count && !chars.empty(); ++index) {
    CharSet rest = moves[index].first - chars;
    if (rest == moves[index].first) continue;
    CharSet common = moves[index].first - rest;
    chars = chars - common;
    if (!rest.empty()) moves.push_back({std::move(rest), moves[index].second});
    moves[index].first = std::move(common);
    moves[index].second.insert(moves[index].second.end(), targets.begin(), targets.end());
  }
  if (!chars.empty()) moves.emplace_back(std::move(chars), targets);
}

}  // namespace

Automaton::Automaton(const Bnf& bnf, const std::vector<Symbol>& roots, std::size_t counted) {
  Nfa nfa(bnf, roots);
  std::map<std::vector<State>, State> numbers;
  std::vector<const std::vector<State>*> subsets;
  const auto number_of = [&](std::vector<State> states) {
    const auto [known, is_new] =
        numbers.try_emplace(nfa.closure(std::move(states)), subsets.size());
    if (is_new) subsets.push_back(&known->first);
    check_states(subsets.size());
    return known->second;
  };
  for (number_of(nfa.starts); nodes.size() < subsets.size();) {
    Node node;
    std::map<Symbol, std::vector<State>> targets;
    for (const State state : *subsets[nodes.size()]) {
      const Nfa::Node& member = nfa.nodes[state];
      if (member.accepts) node.accepts.push_back(member.root);
      for (const auto& [terminal, target] : member.edges) {
        targets[terminal].push_back(target);
        if (member.root < counted) node.onward |= bnf.terminals[terminal_index(terminal)];
      }
    }
    Moves moves;
    for (const auto& [terminal, states] : targets) {
      add_move(moves, bnf.terminals[terminal_index(terminal)], states);
    }
    std::map<State, CharSet> edges;
    for (auto& [chars, states] : moves) edges[number_of(std::move(states))] |= chars;
    for (auto& [target, chars] : edges) node.edges.emplace_back(std::move(chars), target);
    nodes.push_back(std::move(node));
  }
}

Machine Automaton::machine(const Bnf& source, Builder& out) const {
  const auto outside = static_cast<State>(nodes.size());
  const auto read = [this, &source, &out, outside](Symbol terminal, State state) {
    CharSet rest = source.terminals[terminal_index(terminal)];
    std::vector<Step> steps;
    for (const auto& [chars, target] : nodes[state].edges) {
      if (const CharSet common = rest & chars; !common.empty()) {
        steps.push_back({target, {out.terminal(common)}});
        rest = rest - common;
      }
    }
    if (!rest.empty()) steps.push_back({outside, {out.terminal(rest)}});
    return steps;
  };
  return {.read = read, .settled = outside};
}

}  // namespace gramlearn::lowering
