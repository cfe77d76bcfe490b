#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gramlearn/char_set.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Nonterminal n is the symbol n; terminal t is the symbol -1 - t.
using Symbol = std::int32_t;
using ProductionId = std::uint32_t;

inline constexpr Symbol start_symbol = 0;

constexpr bool is_terminal(Symbol symbol) { return symbol < 0; }
constexpr Symbol terminal_symbol(std::size_t index) { return -1 - static_cast<Symbol>(index); }
constexpr std::size_t terminal_index(Symbol symbol) {
  return static_cast<std::size_t>(-1 - symbol);
}

struct Nonterminal {
  std::string name;
  // Stands for a group, option or repetition inside a rule, so derivations are shown without it.
  bool helper = false;

  bool operator==(const Nonterminal&) const = default;
};

struct Production {
  Symbol head = 0;
  std::vector<Symbol> body;

  auto operator<=>(const Production&) const = default;
};

// A grammar without operators, which is what algorithms work on. It has at least one nonterminal.
// Each terminal matches one code point. Productions may come in any order.
struct Bnf {
  std::vector<Nonterminal> nonterminals;
  std::vector<CharSet> terminals;
  std::vector<Production> productions;

  bool operator==(const Bnf&) const = default;
};

// Whether x* becomes H ::= "" | H x, or H ::= "" | x H.
enum class Recursion : std::uint8_t { left, right };

// The same language in linear size. Rule n becomes nonterminal n; helpers follow, with unique names
// made from their rule's. Equal character sets share a terminal, and none is empty.
// A token grammar is lowered. Nonterminal n is then rule n as a whole input; the copies of a rule
// that lowering makes all bear its name, and `repetition` applies to the syntax rules alone.
// Throws InputError for a grammar without rules, or with a reference to a missing one.
// Lowering polls `interrupted`, and throws Stopped.
Bnf to_bnf(const Grammar& grammar, Recursion repetition = Recursion::left,
           const std::function<bool()>& interrupted = {});

// Nonterminal n becomes rule n, a choice of sequences.
Grammar to_grammar(const Bnf& bnf);

// For each nonterminal, its productions in order.
std::vector<std::vector<ProductionId>> productions_by_head(const Bnf& bnf);

}  // namespace gramlearn
