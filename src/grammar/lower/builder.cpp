#include "grammar/lower/builder.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/components.hpp"

namespace gramlearn::lowering {
namespace {

using Edges = std::vector<std::vector<std::uint32_t>>;

void include(CharSet& set, const CharSet& more) {
  if (set.empty()) {
    set = more;
  } else if (!more.empty() && set != more) {
    set |= more;
  }
}

// Adds to each set those that its edges lead to.
void close_over(std::vector<CharSet>& sets, const Edges& edges) {
  for (const std::vector<std::uint32_t>& component : strong_components(edges)) {
    CharSet all;
    for (const std::uint32_t member : component) {
      include(all, sets[member]);
      for (const std::uint32_t target : edges[member]) include(all, sets[target]);
    }
    for (const std::uint32_t member : component) sets[member] = all;
  }
}

}  // namespace

Body operator+(Body left, const Body& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Builder::Builder(Bnf start) : bnf(std::move(start)) {
  for (std::size_t index = 0; index < bnf.terminals.size(); ++index) {
    terminals_.emplace(bnf.terminals[index], terminal_symbol(index));
  }
}

Symbol Builder::nonterminal(Nonterminal like) {
  if (bnf.nonterminals.size() >= limits::lowered_rules) {
    throw InputError(fmt::format(
        "over characters this grammar needs more than the limit of {} rules; declare fewer "
        "scopes, or fewer different sets with %apart and %touch",
        limits::lowered_rules));
  }
  if (bnf.nonterminals.size() % 1024 == 1023) stop_if(interrupted);
  bnf.nonterminals.push_back(std::move(like));
  return static_cast<Symbol>(bnf.nonterminals.size() - 1);
}

Symbol Builder::terminal(const CharSet& chars) {
  const auto [entry, is_new] = terminals_.try_emplace(chars, terminal_symbol(bnf.terminals.size()));
  if (is_new) bnf.terminals.push_back(entry->first);
  return entry->second;
}

Symbol Builder::either(std::vector<Body> bodies, const std::string& name) {
  if (bodies.size() == 1 && bodies[0].size() == 1) return bodies[0][0];
  const auto [entry, is_new] = helpers_.try_emplace(std::move(bodies));
  if (is_new) {
    entry->second = helper(name);
    for (const Body& body : entry->first) add(entry->second, body);
  }
  return entry->second;
}

Neighbours::Neighbours(const Bnf& bnf, std::vector<CharSet> terminal_marks)
    : marks(std::move(terminal_marks)),
      first(bnf.nonterminals.size()),
      follow(bnf.nonterminals.size()),
      nullable(gramlearn::nullable(bnf)) {
  Edges starts_with(first.size());
  for (const auto& [head, body] : bnf.productions) {
    for (const Symbol symbol : body) {
      if (is_terminal(symbol)) {
        include(first[head], first_of(symbol));
        break;
      }
      starts_with[head].push_back(symbol);
      if (!nullable[symbol]) break;
    }
  }
  close_over(first, starts_with);

  Edges ends(first.size());
  for (const auto& [head, body] : bnf.productions) {
    CharSet next;
    bool at_end = true;
    for (auto symbol = body.rbegin(); symbol != body.rend(); ++symbol) {
      if (!is_terminal(*symbol)) {
        include(follow[*symbol], next);
        if (at_end) ends[*symbol].push_back(head);
      }
      if (is_terminal(*symbol) || !nullable[*symbol]) {
        at_end = false;
        next = first_of(*symbol);
      } else {
        include(next, first[*symbol]);
      }
    }
  }
  close_over(follow, ends);
}

std::vector<bool> reaching(const Bnf& bnf, const std::function<bool(Symbol)>& wanted,
                           const std::function<bool(Symbol)>& barrier) {
  std::vector<std::vector<Symbol>> users(bnf.nonterminals.size());
  std::vector<Symbol> found;
  for (const auto& [head, body] : bnf.productions) {
    for (const Symbol symbol : body) {
      if (!is_terminal(symbol)) {
        users[symbol].push_back(head);
      } else if (wanted(symbol)) {
        found.push_back(head);
      }
    }
  }
  std::vector<bool> result(users.size());
  while (!found.empty()) {
    const Symbol symbol = found.back();
    found.pop_back();
    if (!result[symbol] && !(barrier && barrier(symbol))) {
      result[symbol] = true;
      found.insert(found.end(), users[symbol].begin(), users[symbol].end());
    }
  }
  return result;
}

std::vector<std::pair<Symbol, Symbol>> specialise(Builder& rules, const std::vector<bool>& varies,
                                                  const Rewrite& rewrite) {
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(rules.bnf);
  const std::vector<Production> productions = std::exchange(rules.bnf.productions, {});
  std::vector<std::pair<Symbol, Symbol>> copies;
  std::vector<Context> contexts;
  absl::flat_hash_map<std::pair<Symbol, Context>, Symbol> known;
  const CopyOf copy_of = [&](Symbol symbol, Context context) {
    if (is_terminal(symbol) || context == 0 || !varies[symbol]) return symbol;
    const auto [entry, is_new] = known.try_emplace({symbol, context});
    if (is_new) {
      entry->second = rules.nonterminal(rules.bnf.nonterminals[symbol]);
      copies.emplace_back(entry->second, symbol);
      contexts.push_back(context);
    }
    return entry->second;
  };
  const auto write = [&](Symbol head, const Production& production, Context context) {
    if (std::optional<Body> body = rewrite(production, context, copy_of)) {
      rules.add(head, std::move(*body));
    }
  };
  for (const Production& production : productions) write(production.head, production, 0);
  for (std::size_t next = 0; next < copies.size(); ++next) {
    for (const ProductionId production : by_head[copies[next].second]) {
      write(copies[next].first, productions[production], contexts[next]);
    }
  }
  return copies;
}

}  // namespace gramlearn::lowering
