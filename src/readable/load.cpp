#include <map>
#include <string>

#include "gramlearn/bnf.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/walk.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

// The plain form has only single characters, so each longer text goes through it as a rule of its
// own. Names are replaced by indices into `sources`, since passes keep nothing else.
struct Wrapped {
  struct Source {
    std::string name;  // empty if anonymous
    std::u32string text;
  };

  explicit Wrapped(const Grammar& original) : grammar(original) {
    for (const Rule& rule : grammar.rules) {
      sources.push_back({.name = rule.name.starts_with('_') ? "" : rule.name});
    }
    std::map<std::u32string, RuleId> numbers;
    for (Rule& rule : grammar.rules) {
      for_each_expr(rule.body, [&](Expr& expr) {
        if (expr.kind == Expr::Kind::text && expr.text.size() > 1) {
          const auto [entry, is_new] = numbers.emplace(expr.text, sources.size());
          if (is_new) {
            sources.push_back({.text = expr.text});
          }
          expr = reference(entry->second);
        }
      });
    }
    for (std::size_t rule = 0; rule < sources.size(); ++rule) {
      if (rule == grammar.rules.size()) {
        grammar.rules.push_back({.body = literal(sources[rule].text)});
      }
      grammar.rules[rule].name = std::to_string(rule);
    }
  }

  [[nodiscard]] Source source(const Nonterminal& nonterminal) const {
    return nonterminal.helper ? Source() : sources[std::stoul(nonterminal.name)];
  }

  Grammar grammar;
  std::vector<Source> sources;
};

}  // namespace

Draft load_draft(const Grammar& grammar) {
  const Wrapped wrapped(grammar);
  const Removable anonymous = [&](const Nonterminal& nonterminal) {
    const Wrapped::Source source = wrapped.source(nonterminal);
    return source.name.empty() && source.text.empty();
  };
  Bnf bnf = to_bnf(wrapped.grammar, Recursion::right);
  for (int round = 0; round < 2; ++round) {  // Inlining reveals further equal rules.
    bnf = inline_rules(merge_rules(bnf, anonymous), anonymous);
  }

  Draft draft;
  Parser parser(bnf);
  TermList meanings;
  for (const Nonterminal& nonterminal : bnf.nonterminals) {
    const auto [name, text] = wrapped.source(nonterminal);
    const auto symbol = static_cast<Symbol>(meanings.size());
    const bool layout = !name.empty() && symbol != start_symbol &&
                        (parser.accepts(" ", symbol) || parser.accepts("\n", symbol));
    const RuleId rule = draft.add(name, layout);
    meanings.push_back(text.empty() ? draft[rule].reference : draft.terms.text(text));
  }
  std::vector<TermList> alternatives(meanings.size());
  for (const auto& [head, body] : bnf.productions) {
    TermList items;
    for (const Symbol symbol : body) {
      items.push_back(is_terminal(symbol) ? draft.terms.chars(bnf.terminals[terminal_index(symbol)])
                                          : meanings[symbol]);
    }
    alternatives[head].push_back(draft.terms.sequence(items));
  }
  for (RuleId rule = 0; rule < draft.size(); ++rule) {
    if (meanings[rule] == draft[rule].reference) {
      draft.define(rule, draft.terms.choice(alternatives[rule]));
    }
  }
  return draft;
}

}  // namespace gramlearn::readable
