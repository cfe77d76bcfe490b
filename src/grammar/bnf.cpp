#include "gramlearn/bnf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/any_case.hpp"
#include "grammar/lower/lower.hpp"
#include "grammar/unique_names.hpp"

namespace gramlearn {
namespace {

// Each operator becomes a helper, which waits in a queue until its own productions are written.
class Flattening {
 public:
  Flattening(const Grammar& grammar, Recursion repetition)
      : grammar_(grammar), repetition_(repetition) {}

  Bnf run() && {
    for (const Rule& rule : grammar_.rules) {
      names_.take(rule.name);
      pending_.push_back({&rule, &rule.body});
      bnf_.nonterminals.push_back({rule.name});
    }
    for (std::size_t head = 0; head < pending_.size(); ++head) {
      owner_ = pending_[head].owner;
      define(static_cast<Symbol>(head), *pending_[head].expr, head >= grammar_.rules.size());
    }
    return std::move(bnf_);
  }

 private:
  struct Pending {
    const Rule* owner;
    const Expr* expr;
  };

  void define(Symbol head, const Expr& expr, bool is_helper) {
    if (expr.kind == Expr::Kind::optional) {
      add(head, {});
      add_alternatives(head, expr.parts.at(0));
    } else if (is_helper && (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::plus)) {
      // A rule that is one loop still gets a helper, so that derivations show it once.
      std::vector<Symbol> item = symbols(expr.parts.at(0));
      add(head, expr.kind == Expr::Kind::plus ? item : std::vector<Symbol>{});
      item.insert(repetition_ == Recursion::left ? item.begin() : item.end(), head);
      add(head, std::move(item));
    } else {
      add_alternatives(head, expr);
    }
  }

  void add_alternatives(Symbol head, const Expr& expr) {
    const bool is_choice = expr.kind == Expr::Kind::choice;
    for (const Expr& alternative : is_choice ? std::span(expr.parts) : std::span(&expr, 1)) {
      add(head, symbols(alternative));
    }
  }

  void add(Symbol head, std::vector<Symbol> body) {
    if (std::ranges::find(body, impossible) == body.end()) {
      bnf_.productions.push_back({head, std::move(body)});
    }
  }

  std::vector<Symbol> symbols(const Expr& whole) {
    std::vector<Symbol> body;
    for (std::vector<const Expr*> stack{&whole}; !stack.empty();) {
      const Expr& expr = *stack.back();
      stack.pop_back();
      if (expr.kind == Expr::Kind::sequence) {
        std::for_each(expr.parts.rbegin(), expr.parts.rend(),
                      [&](const Expr& part) { stack.push_back(&part); });
      } else if (expr.kind == Expr::Kind::text) {
        for (const char32_t code : expr.text) {
          body.push_back(terminal(expr.any_case ? both_cases(code) : CharSet(code)));
        }
      } else if (expr.kind == Expr::Kind::chars) {
        body.push_back(terminal(expr.chars));
      } else {
        body.push_back(expr.kind == Expr::Kind::rule ? checked(expr.rule) : helper(expr));
      }
    }
    return body;
  }

  // Surrogates other than raw bytes occur in no input, so they are left out.
  Symbol terminal(const CharSet& chars) {
    if (const auto known = terminals_.find(chars); known != terminals_.end()) {
      return known->second;
    }
    const CharSet possible = chars & any_;
    if (possible.empty()) {
      return impossible;
    }
    const auto [entry, is_new] =
        terminals_.emplace(possible, terminal_symbol(bnf_.terminals.size()));
    if (is_new) {
      bnf_.terminals.push_back(possible);
    }
    return entry->second;
  }

  [[nodiscard]] Symbol checked(RuleId rule) const {
    if (rule >= grammar_.rules.size()) {
      throw InputError(fmt::format("rule {} refers to rule number {}, which does not exist; add it",
                                   quote(owner_->name), rule));
    }
    return static_cast<Symbol>(rule);
  }

  Symbol helper(const Expr& expr) {
    constexpr std::size_t max_stem = 200;  // or one long name could make the size quadratic
    const std::string stem = owner_->name.size() <= max_stem ? owner_->name : "group";
    pending_.push_back({owner_, &expr});
    bnf_.nonterminals.push_back({names_.take(stem), true});
    return static_cast<Symbol>(pending_.size() - 1);
  }

  static constexpr Symbol impossible = INT32_MIN;

  const Grammar& grammar_;
  Recursion repetition_;
  CharSet any_ = CharSet::any();
  Bnf bnf_;
  std::vector<Pending> pending_;
  const Rule* owner_ = nullptr;
  UniqueNames names_;
  std::map<CharSet, Symbol> terminals_;
};

Expr body_as_expr(const Bnf& bnf, const std::vector<Symbol>& body) {
  std::vector<Expr> parts;
  for (const Symbol symbol : body) {
    if (!is_terminal(symbol)) {
      parts.push_back(reference(static_cast<RuleId>(symbol)));
    } else if (const CharSet& chars = bnf.terminals[terminal_index(symbol)]; chars.size() != 1) {
      parts.push_back(one_of(chars));
    } else if (!parts.empty() && parts.back().kind == Expr::Kind::text) {
      parts.back().text += chars.at(0);
    } else {
      parts.push_back(literal({chars.at(0)}));
    }
  }
  return sequence(std::move(parts));
}

}  // namespace

Bnf to_bnf(const Grammar& grammar, Recursion repetition, const std::function<bool()>& interrupted) {
  if (grammar.rules.empty()) {
    throw InputError("the grammar has no rules; add a start rule");
  }
  return grammar.lexis ? lowering::lower_each_rule(grammar, repetition, interrupted)
                       : Flattening(grammar, repetition).run();
}

Grammar to_grammar(const Bnf& bnf) {
  std::vector<std::vector<Expr>> alternatives(bnf.nonterminals.size());
  for (const Production& production : bnf.productions) {
    alternatives[production.head].push_back(body_as_expr(bnf, production.body));
  }
  Grammar grammar;
  for (std::size_t head = 0; head < alternatives.size(); ++head) {
    grammar.rules.push_back({bnf.nonterminals[head].name, choice(std::move(alternatives[head]))});
  }
  return grammar;
}

std::vector<std::vector<ProductionId>> productions_by_head(const Bnf& bnf) {
  std::vector<std::vector<ProductionId>> by_head(bnf.nonterminals.size());
  for (ProductionId production = 0; production < bnf.productions.size(); ++production) {
    by_head[bnf.productions[production].head].push_back(production);
  }
  return by_head;
}

}  // namespace gramlearn
