#include "teacher/plain_grammar.hpp"

#include <algorithm>
#include <map>

#include "gramlearn/passes.hpp"
#include "grammar/unique_names.hpp"

namespace gramlearn::exact {
namespace {

UniqueNames names_taken(const std::vector<std::string>& names) {
  UniqueNames taken;
  for (const std::string& name : names) {
    taken.take(name);
  }
  return taken;
}

void add_letter_rules(PlainGrammar& grammar, RuleId left, const CharSet& letters) {
  for (const auto& [low, high] : letters.ranges()) {
    for (char32_t letter = low; letter <= high; ++letter) {
      grammar.rules.push_back({left, {letter}});
    }
  }
}

PlainGrammar from_bnf(const Bnf& bnf) {
  PlainGrammar grammar;
  for (const Nonterminal& nonterminal : bnf.nonterminals) {
    grammar.names.push_back(nonterminal.name);
  }
  UniqueNames taken = names_taken(grammar.names);
  std::map<Symbol, char32_t> classes;
  const auto plain = [&](Symbol symbol) {
    if (!is_terminal(symbol)) {
      return symbol_of(symbol);
    }
    const CharSet& letters = bnf.terminals[terminal_index(symbol)];
    if (letters.size() == 1) {
      return letters.at(0);
    }
    const auto [known, added] = classes.emplace(symbol, symbol_of(grammar.names.size()));
    if (added) {
      add_letter_rules(grammar, nonterminal_of(known->second), letters);
      grammar.names.push_back(taken.take("class"));
    }
    return known->second;
  };
  for (const auto& [head, body] : bnf.productions) {
    if (body.size() == 1 && is_terminal(body[0])) {
      add_letter_rules(grammar, head, bnf.terminals[terminal_index(body[0])]);
      continue;
    }
    Form right(body.size(), 0);
    std::ranges::transform(body, right.begin(), plain);
    grammar.rules.push_back({static_cast<RuleId>(head), std::move(right)});
  }
  return grammar;
}

}  // namespace

std::size_t count_nonterminals(std::u32string_view form) {
  return static_cast<std::size_t>(std::ranges::count_if(form, is_nonterminal));
}

PlainGrammar to_plain(const Grammar& letters) { return from_bnf(gramlearn::to_bnf(letters)); }

Bnf to_bnf(const PlainGrammar& grammar) {
  Bnf bnf;
  for (const std::string& name : grammar.names) {
    bnf.nonterminals.push_back({name});
  }
  std::map<char32_t, Symbol> terminals;
  const auto convert = [&](char32_t symbol) {
    if (is_nonterminal(symbol)) {
      return static_cast<Symbol>(nonterminal_of(symbol));
    }
    const auto [known, added] = terminals.try_emplace(symbol, terminal_symbol(terminals.size()));
    if (added) {
      bnf.terminals.emplace_back(symbol);
    }
    return known->second;
  };
  for (const auto& [left, right] : grammar.rules) {
    std::vector<Symbol> body(right.size());
    std::ranges::transform(right, body.begin(), convert);
    bnf.productions.push_back({static_cast<Symbol>(left), std::move(body)});
  }
  return bnf;
}

Grammar to_grammar(const PlainGrammar& grammar) { return gramlearn::to_grammar(to_bnf(grammar)); }

PlainGrammar trimmed(const PlainGrammar& grammar) { return from_bnf(trim(to_bnf(grammar))); }

PlainGrammar with_empty_word(const PlainGrammar& grammar) {
  PlainGrammar wrapped{{names_taken(grammar.names).take("start")}, {{0, {symbol_of(1)}}, {0, {}}}};
  wrapped.names.insert(wrapped.names.end(), grammar.names.begin(), grammar.names.end());
  for (PlainRule rule : grammar.rules) {
    ++rule.left;
    for (char32_t& symbol : rule.right) {
      symbol += is_nonterminal(symbol) ? 1 : 0;
    }
    wrapped.rules.push_back(std::move(rule));
  }
  return wrapped;
}

std::string show_word(std::u32string_view word, const Alphabet& alphabet) {
  return quote(encode(alphabet.spell(word)));
}

std::string show_rule(const PlainRule& rule, const std::vector<std::string>& names,
                      const Alphabet& alphabet) {
  std::string text = names[rule.left] + " ->";
  for (const char32_t symbol : rule.right) {
    text += ' ';
    text +=
        is_nonterminal(symbol) ? names[nonterminal_of(symbol)] : show_word({&symbol, 1}, alphabet);
  }
  return rule.right.empty() ? text + " \"\"" : text;
}

}  // namespace gramlearn::exact
