#include "parse/traces.hpp"

#include "parse/derivation_limit.hpp"

namespace gramlearn::earley {

Traces::Id Traces::next_step(std::vector<Id>& unread) const {
  Id trace = nothing;
  while (trace == nothing) {
    trace = unread.back();
    unread.pop_back();
    for (; (trace & step_flag) == 0; trace = joins_[trace].first) {
      unread.push_back(joins_[trace].second);
    }
  }
  return trace;
}

Derivation Traces::replay(Id trace, Symbol start, const Bnf& bnf, const DottedRules& rules,
                          const std::function<std::size_t(std::size_t)>& after) const {
  struct Frame {
    std::uint32_t node;
    std::uint32_t next;         // index in the body
    std::uint32_t first_taken;  // the symbols before this index are empty
  };
  Derivation nodes;
  std::vector<Frame> open;
  std::vector<Id> unread{trace};
  std::uint32_t offset = 0;
  const auto enter = [&](Symbol symbol, bool known_empty) {
    const Id step = known_empty || rules.first[symbol].none() ? empty : next_step(unread);
    check_derivation_size(nodes.size() + (step == empty ? rules.shortest.nodes[symbol] : 0));
    const Dot* dot = step == empty ? nullptr : &rules.dots[step & ~step_flag];
    open.push_back({static_cast<std::uint32_t>(nodes.size()), 0, dot ? dot->index : UINT32_MAX});
    nodes.push_back({symbol, dot ? dot->production : rules.shortest.production[symbol], offset});
  };
  for (enter(start, false); !open.empty();) {
    Frame& frame = open.back();
    DerivationNode& node = nodes[frame.node];
    const std::vector<Symbol>& body = bnf.productions[node.production].body;
    if (frame.next == body.size()) {
      node.end = offset;
      node.size = static_cast<std::uint32_t>(nodes.size()) - frame.node;
      open.pop_back();
    } else if (const Symbol symbol = body[frame.next++]; is_terminal(symbol)) {
      offset = static_cast<std::uint32_t>(after(offset));
    } else {
      enter(symbol, frame.next <= frame.first_taken);
    }
  }
  return nodes;
}

}  // namespace gramlearn::earley
