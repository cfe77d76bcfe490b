#include "learn/network/walk.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_redraws = 6;

bool is_fork(const Network& network, StateId id) {
  return network.state(id).final || network.state(id).out.size() != 1;
}

class Walker {
 public:
  Walker(const Network& network, Random& random, Coverage& coverage)
      : network_(network), random_(random), coverage_(coverage) {}

  // Follows one automaton to its end, and returns the choices that were not spent.
  int run(EdgeId id, int choices) {
    std::vector<EdgeId> run_up;  // the edges since the last fork
    while (id != none) {
      const Edge& edge = network_.edge(id);
      if (edge.label.is_call()) {
        // A callee gets a share, so that one deep phrase does not starve what follows it.
        const int share = choices > 0 ? static_cast<int>(random_.below(choices)) + 1 : 0;
        const EdgeId entry = share > 0 ? choose({id}, network_.start(edge.label.callee), false)
                                       : network_.way_in(edge.label.callee);
        mark(Coverage::pair(id, entry));
        // One choice is kept back for the next fork.
        const int unspent = run(entry, std::max(share - 1, 0));
        if (share > 0)
          choices = std::max(choices - share + unspent, share > 1 || run_up.empty() ? 1 : 0);
      } else {
        read(id);
      }
      run_up.push_back(id);
      id = choices > 0 ? choose(run_up, edge.to, true) : network_.way_out(edge.to);
      if (id != none && !is_fork(network_, edge.to)) continue;
      if (choices > 0) --choices;
      for (const EdgeId before : std::exchange(run_up, {})) mark(Coverage::pair(before, id));
    }
    return choices;
  }

  Walk take() { return std::move(walk_); }

 private:
  void mark(Coverage::Mark mark) {
    if (coverage_.add(mark)) walk_.fresh.push_back(mark);
  }

  void read(EdgeId id) {
    const Sentence& tokens = network_.edge(id).label.tokens;
    // The ends of a range, and tokens on their own, go wrong more often than the middle of one.
    std::size_t offset = random_.below(tokens.size());
    const auto inner = [&](Token at) { return has(tokens, at - 1) && has(tokens, at + 1); };
    for (std::size_t tries = random_.below(max_redraws); tries > 0 && inner(tokens[offset]);
         --tries) {
      offset = random_.below(tokens.size());
    }
    Token token = has(network_.rare_tokens(), tokens[offset]) ? tokens.front() : tokens[offset];
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token other = tokens[(offset + at) % tokens.size()];
      if (!coverage_.lacks(network_, id, other)) continue;
      token = other;
      break;
    }
    mark(Coverage::token(id, token));
    walk_.text += token;
  }

  // An edge of the state, or `none` to stop there.
  EdgeId choose(const std::vector<EdgeId>& run_up, StateId id, bool may_stop) {
    const auto unseen = [&](EdgeId next) {
      return std::ranges::any_of(
          run_up, [&](EdgeId before) { return !coverage_.covers(Coverage::pair(before, next)); });
    };
    const State& state = network_.state(id);
    options_.clear();
    unseen_.clear();
    for (const EdgeId out : state.out) {
      if (!network_.usable(out)) continue;
      options_.push_back(out);
      if (unseen(out) || has_unseen_token(out)) {
        unseen_.push_back(out);
      }
    }
    if (!unseen_.empty()) return random_.pick(unseen_);
    if (may_stop && state.final) options_.push_back(none);
    if (options_.empty()) return may_stop ? network_.way_out(id) : network_.way_in(state.owner);
    return random_.pick(options_);
  }

  [[nodiscard]] bool has_unseen_token(EdgeId id) const {
    return std::ranges::any_of(network_.edge(id).label.tokens,
                               [&](Token token) { return coverage_.lacks(network_, id, token); });
  }

  const Network& network_;
  Random& random_;
  Coverage& coverage_;
  Walk walk_;
  std::vector<EdgeId> options_;
  std::vector<EdgeId> unseen_;
};

}  // namespace

bool Coverage::lacks(const Network& network, EdgeId edge, Token at) const {
  // A large set came class by class, each sampled already, so a share of it is enough.
  constexpr std::size_t large = 26;
  constexpr Token share = 7;
  return (network.edge(edge).label.tokens.size() < large || at % share == 0) &&
         !covers(token(edge, at)) && !has(network.rare_tokens(), at);
}

bool Coverage::exhausted(const Network& network, EdgeId edge) const {
  const Edge& step = network.edge(edge);
  const auto read = [&](Token at) { return !lacks(network, edge, at); };
  const auto followed = [&](EdgeId next) {
    return !network.usable(next) || covers(pair(edge, next));
  };
  StateId fork = step.to;
  while (!is_fork(network, fork)) fork = network.edge(network.state(fork).out.front()).to;
  const std::vector<EdgeId>& ways = network.state(fork).out;
  return std::ranges::all_of(step.label.tokens, read) && std::ranges::all_of(ways, followed) &&
         (!ways.empty() || covers(pair(edge, none)));
}

Walk walk_through(const Network& network, EdgeId first, int choices, Random& random,
                  Coverage& coverage) {
  Walker walker(network, random, coverage);
  walker.run(first, choices);
  return walker.take();
}

Sentence walk_from(const Network& network, StateId from, int choices, Random& random) {
  std::vector<EdgeId> options = network.state(from).out;
  std::erase_if(options, [&](EdgeId id) { return !network.usable(id); });
  if (options.empty()) return {};
  Coverage unused;
  return walk_through(network, random.pick(options), choices, random, unused).text;
}

}  // namespace gramlearn::learning
