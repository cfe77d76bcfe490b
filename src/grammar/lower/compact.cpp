// The general passes know one start, and nothing of names. So a new start leads to every root, and
// a nonterminal that must stay apart gets a production with a mark, a code that no input has.

#include <algorithm>
#include <numeric>
#include <utility>

#include "gramlearn/budget.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {
namespace {

constexpr char32_t first_name_mark = 0x1000'0000;
constexpr char32_t first_root_mark = 0x2000'0000;

Bnf renumbered(Bnf bnf, const std::vector<Symbol>& order) {
  std::vector<Symbol> number(bnf.nonterminals.size(), -1);
  std::vector<Nonterminal> nonterminals;
  for (const Symbol symbol : order) {
    number[symbol] = static_cast<Symbol>(nonterminals.size());
    nonterminals.push_back(std::move(bnf.nonterminals[symbol]));
  }
  bnf.nonterminals = std::move(nonterminals);
  std::erase_if(bnf.productions, [&](const Production& each) { return number[each.head] < 0; });
  for (auto& [head, body] : bnf.productions) {
    head = number[head];
    for (Symbol& symbol : body) symbol = is_terminal(symbol) ? symbol : number[symbol];
  }
  return bnf;
}

// Puts `first` before the other nonterminals.
Bnf led_by(Bnf bnf, std::vector<Symbol> first) {
  const std::set<Symbol> placed(first.begin(), first.end());
  for (Symbol symbol = 0; std::cmp_less(symbol, bnf.nonterminals.size()); ++symbol) {
    if (!placed.contains(symbol)) first.push_back(symbol);
  }
  return renumbered(std::move(bnf), first);
}

void drop_marks(Bnf& bnf, char32_t low, char32_t high) {
  std::erase_if(bnf.productions, [&](const Production& production) {
    if (production.body.size() != 1 || !is_terminal(production.body[0])) return false;
    const char32_t code = bnf.terminals[terminal_index(production.body[0])].ranges()[0].low;
    return code >= low && code < high;
  });
}

Bnf merge_namesakes(Bnf bnf) {
  Builder rules(std::move(bnf));
  std::map<std::string, char32_t> marks;
  for (Symbol symbol = 0; std::cmp_less(symbol, rules.bnf.nonterminals.size()); ++symbol) {
    if (rules.bnf.nonterminals[symbol].helper) continue;
    const auto mark = marks.try_emplace(rules.name(symbol), first_name_mark + marks.size()).first;
    rules.add(symbol, {rules.terminal(CharSet(mark->second))});
  }
  bnf = merge_rules(rules.bnf);
  drop_marks(bnf, first_name_mark, first_root_mark);
  return bnf;
}

// A helper whose only use is as a whole production hands its productions to that head.
void splice_choices(Bnf& bnf) {
  std::vector<std::size_t> uses(bnf.nonterminals.size());
  for (const Production& production : bnf.productions) {
    for (const Symbol symbol : production.body) {
      if (!is_terminal(symbol)) ++uses[symbol];
    }
  }
  std::vector<Symbol> heir(uses.size(), -1);
  std::erase_if(bnf.productions, [&](const Production& production) {
    const Symbol part = production.body.size() == 1 ? production.body[0] : -1;
    if (is_terminal(part) || uses[part] > 1 || !bnf.nonterminals[part].helper) return false;
    heir[part] = production.head;
    return true;
  });
  for (Production& production : bnf.productions) {
    while (heir[production.head] >= 0) production.head = heir[production.head];
  }
}

}  // namespace

Bnf compact(Builder rules, const std::vector<Symbol>& roots) {
  std::vector<Symbol> leaders{rules.helper("start")};
  for (const Symbol root : roots) {
    rules.add(leaders[0], {root});
    rules.add(root, {rules.terminal(CharSet(first_root_mark + leaders.size()))});
    leaders.push_back(root);
  }
  const auto is_helper = [](const Nonterminal& nonterminal) { return nonterminal.helper; };
  Bnf bnf = led_by(std::move(rules.bnf), leaders);
  stop_if(rules.interrupted);
  bnf = inline_rules(bnf, is_helper);
  stop_if(rules.interrupted);
  bnf = merge_namesakes(bnf);
  stop_if(rules.interrupted);
  splice_choices(bnf);
  bnf = inline_rules(bnf, is_helper);

  drop_marks(bnf, first_root_mark, 2 * first_root_mark);
  std::vector<Symbol> rest(bnf.nonterminals.size() - 1);
  std::iota(rest.begin(), rest.end(), 1);
  // The marks of the roots were the last terminals to be added.
  bnf.terminals.resize(bnf.terminals.size() - roots.size());
  return renumbered(std::move(bnf), rest);
}

}  // namespace gramlearn::lowering
