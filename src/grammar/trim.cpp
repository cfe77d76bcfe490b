#include <algorithm>
#include <set>

#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

// For each nonterminal, its distinct productions that help to derive a string.
std::vector<std::vector<ProductionId>> useful_productions(const Bnf& bnf) {
  const Cheapest shortest = shortest_derivations(bnf);
  const auto productive = [&](Symbol symbol) {
    return is_terminal(symbol) ? !bnf.terminals[terminal_index(symbol)].empty()
                               : shortest.cost[symbol] != Cheapest::none;
  };
  std::vector<std::vector<ProductionId>> by_head = productions_by_head(bnf);
  for (std::size_t head = 0; head < by_head.size(); ++head) {
    std::set<std::vector<Symbol>> seen{{static_cast<Symbol>(head)}};
    std::erase_if(by_head[head], [&](ProductionId production) {
      const std::vector<Symbol>& body = bnf.productions[production].body;
      return !std::ranges::all_of(body, productive) || !seen.insert(body).second;
    });
  }
  return by_head;
}

}  // namespace

Bnf trim(const Bnf& bnf) {
  const std::vector<std::vector<ProductionId>> by_head = useful_productions(bnf);
  std::vector<bool> reached(bnf.nonterminals.size());
  std::vector<bool> terminal_used(bnf.terminals.size());
  reached[start_symbol] = true;
  for (std::vector<Symbol> stack{start_symbol}; !stack.empty();) {
    const Symbol head = stack.back();
    stack.pop_back();
    for (const ProductionId production : by_head[head]) {
      for (const Symbol symbol : bnf.productions[production].body) {
        if (is_terminal(symbol)) {
          terminal_used[terminal_index(symbol)] = true;
        } else if (!reached[symbol]) {
          reached[symbol] = true;
          stack.push_back(symbol);
        }
      }
    }
  }

  Bnf result;
  std::vector<Symbol> new_nonterminal(reached.size());
  std::vector<Symbol> new_terminal(terminal_used.size());
  for (std::size_t index = 0; index < reached.size(); ++index) {
    if (reached[index]) {
      new_nonterminal[index] = static_cast<Symbol>(result.nonterminals.size());
      result.nonterminals.push_back(bnf.nonterminals[index]);
    }
  }
  for (std::size_t index = 0; index < terminal_used.size(); ++index) {
    if (terminal_used[index]) {
      new_terminal[index] = terminal_symbol(result.terminals.size());
      result.terminals.push_back(bnf.terminals[index]);
    }
  }
  for (std::size_t head = 0; head < reached.size(); ++head) {
    if (!reached[head]) {
      continue;
    }
    for (const ProductionId production : by_head[head]) {
      result.productions.push_back({new_nonterminal[head], bnf.productions[production].body});
      for (Symbol& symbol : result.productions.back().body) {
        symbol =
            is_terminal(symbol) ? new_terminal[terminal_index(symbol)] : new_nonterminal[symbol];
      }
    }
  }
  return result;
}

}  // namespace gramlearn
