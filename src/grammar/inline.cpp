#include <optional>

#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

// For each nonterminal to be written out, its one body. In a trimmed grammar these form no cycle.
using Replacements = std::vector<std::optional<std::vector<Symbol>>>;

Replacements sole_bodies(const Bnf& bnf, const Removable& removable) {
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(bnf);
  Replacements bodies(by_head.size());
  for (std::size_t head = start_symbol + 1; head < by_head.size(); ++head) {
    if (by_head[head].size() == 1 && (!removable || removable(bnf.nonterminals[head]))) {
      bodies[head] = bnf.productions[by_head[head].front()].body;
    }
  }
  return bodies;
}

Bnf substituted(Bnf bnf, const Replacements& replacements) {
  for (Production& production : bnf.productions) {
    if (replacements[production.head]) {
      continue;
    }
    std::vector<Symbol> stack(production.body.rbegin(), production.body.rend());
    production.body.clear();
    while (!stack.empty()) {
      const Symbol symbol = stack.back();
      stack.pop_back();
      if (is_terminal(symbol) || !replacements[symbol]) {
        production.body.push_back(symbol);
      } else {
        stack.insert(stack.end(), replacements[symbol]->rbegin(), replacements[symbol]->rend());
      }
    }
  }
  return trim(bnf);
}

Replacements aliases(const Bnf& bnf, const Removable& removable) {
  Replacements bodies = sole_bodies(bnf, removable);
  for (auto& body : bodies) {
    if (body && body->size() > 1) {
      body.reset();
    }
  }
  // Chains are cut short here, or each use would walk all of one.
  for (auto& body : bodies) {
    std::vector chain{&body};
    for (auto* link = &body; *link && !(*link)->empty() && !is_terminal((*link)->front()) &&
                             bodies[(*link)->front()];) {
      link = chain.emplace_back(&bodies[(*link)->front()]);
    }
    for (auto* link : chain) {
      *link = *chain.back();
    }
  }
  return bodies;
}

Replacements used_once(const Bnf& bnf, const Removable& removable) {
  Replacements bodies = sole_bodies(bnf, removable);
  std::vector<std::size_t> uses(bodies.size());
  for (const Production& production : bnf.productions) {
    for (const Symbol symbol : production.body) {
      if (!is_terminal(symbol) && ++uses[symbol] > 1) {
        bodies[symbol].reset();
      }
    }
  }
  return bodies;
}

}  // namespace

Bnf inline_rules(const Bnf& bnf, const Removable& removable) {
  const Bnf trimmed = trim(bnf);
  const Bnf direct = substituted(trimmed, aliases(trimmed, removable));
  return substituted(direct, used_once(direct, removable));
}

}  // namespace gramlearn
