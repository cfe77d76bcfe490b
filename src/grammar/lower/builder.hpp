#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gramlearn/bnf.hpp"

namespace gramlearn::lowering {

using Body = std::vector<Symbol>;

Body operator+(Body left, const Body& right);

// A Bnf that grows. Symbols keep their numbers.
class Builder {
 public:
  Builder() = default;
  explicit Builder(Bnf start);

  // Throws InputError beyond limits::lowered_rules.
  Symbol nonterminal(Nonterminal like);
  Symbol helper(const std::string& name) { return nonterminal({name, true}); }
  Symbol terminal(const CharSet& chars);
  void add(Symbol head, Body body) { bnf.productions.push_back({head, std::move(body)}); }
  // A helper with these productions; the same one each time. A lone symbol stands for itself.
  Symbol either(std::vector<Body> bodies, const std::string& name);

  [[nodiscard]] const CharSet& chars(Symbol terminal) const {
    return bnf.terminals[terminal_index(terminal)];
  }
  [[nodiscard]] std::string name(Symbol nonterminal) const {
    return bnf.nonterminals[nonterminal].name;
  }

  Bnf bnf;
  std::function<bool()> interrupted;  // polled as it grows

 private:
  std::map<CharSet, Symbol> terminals_;
  std::map<std::vector<Body>, Symbol> helpers_;
};

// What the phrases of each nonterminal can start with, and what can come after them.
struct Neighbours {
  // Terminal t counts as `marks[t]`.
  Neighbours(const Bnf& bnf, std::vector<CharSet> marks);

  [[nodiscard]] const CharSet& first_of(Symbol symbol) const {
    return is_terminal(symbol) ? marks[terminal_index(symbol)] : first[symbol];
  }

  std::vector<CharSet> marks, first, follow;
  std::vector<bool> nullable;
};

// The nonterminals that can derive a wanted terminal by a path that passes no barrier.
std::vector<bool> reaching(const Bnf& bnf, const std::function<bool(Symbol)>& wanted,
                           const std::function<bool(Symbol)>& barrier = {});

// Copies nonterminals for contexts that are handed down, such as "inside a loop".
using Context = std::size_t;
// The symbol that stands for another in a context.
using CopyOf = std::function<Symbol(Symbol, Context)>;
// The body of a production in a context, or nothing if it cannot be used there.
using Rewrite = std::function<std::optional<Body>(const Production&, Context, const CopyOf&)>;

// Rewrites each nonterminal in place for context 0, and makes the copies that this calls for, but
// only of the nonterminals in `varies`. Returns each copy with its original.
std::vector<std::pair<Symbol, Symbol>> specialise(Builder& rules, const std::vector<bool>& varies,
                                                  const Rewrite& rewrite);

}  // namespace gramlearn::lowering
