#include "generate/empty_trees.hpp"

#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

// Which nonterminals can reach a terminal.
std::vector<bool> reaching_text(const Bnf& bnf) {
  std::vector<std::vector<Symbol>> users(bnf.nonterminals.size());
  std::vector<Symbol> open;
  for (const auto& [head, body] : bnf.productions) {
    for (const Symbol symbol : body) {
      (is_terminal(symbol) ? open : users[symbol]).push_back(head);
    }
  }
  std::vector<bool> reaches(users.size());
  while (!open.empty()) {
    const Symbol symbol = open.back();
    open.pop_back();
    if (!reaches[symbol]) {
      reaches[symbol] = true;
      open.insert(open.end(), users[symbol].begin(), users[symbol].end());
    }
  }
  return reaches;
}

}  // namespace

std::vector<EmptyTree> empty_trees(const Bnf& bnf) {
  constexpr std::uint64_t max_small_nodes = 128;
  const Cheapest shortest = shortest_derivations(bnf);
  std::vector<EmptyTree> trees(bnf.nonterminals.size());
  std::vector<bool> writes;
  for (std::size_t symbol = 0; symbol < trees.size(); ++symbol) {
    if (shortest.cost[symbol] == 0 && shortest.nodes[symbol] > max_small_nodes) {
      if (writes.empty()) {
        writes = reaching_text(bnf);
      }
      trees[symbol] = writes[symbol] ? EmptyTree::vast : EmptyTree::pointless;
    }
  }
  return trees;
}

}  // namespace gramlearn
