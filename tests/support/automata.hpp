#pragma once

// A grammar as the learner finds it: each rule a minimal automaton of anonymous states.

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/passes.hpp"
#include "grammar/declared.hpp"
#include "grammar/lower/automaton.hpp"

namespace gramlearn {

class AsAutomata {
 public:
  // The rules in `written_out` become part of their users' automata.
  AsAutomata(const Grammar& grammar, std::set<std::string> written_out)
      : source_(grammar), written_out_(std::move(written_out)), pairs_(declared_brackets(grammar)) {
    for (const std::u32string_view pair : {U"()", U"[]", U"{}"}) {
      pairs_.emplace_back(literal({pair[0]}), literal({pair[1]}));
    }
  }

  Grammar make() && {
    result_ = source_;
    for (RuleId rule = 0; rule < source_.rules.size(); ++rule) {
      Rule& own = result_.rules[rule];
      if (written_out_.contains(own.name)) {
        own.body = choice({});
      } else {
        pending_.emplace_back(rule, own.body);
      }
      if (!own.token) own.name = "_n" + std::to_string(rule);
    }
    for (; !pending_.empty(); pending_.pop_front()) {
      determinise(pending_.front().first, pending_.front().second);
    }
    return std::move(result_);
  }

 private:
  static constexpr char32_t first_label = 0xF0000;

  Expr label(const Expr& meaning) {
    auto known = std::ranges::find(labels_, meaning);
    if (known == labels_.end()) known = labels_.insert(known, meaning);
    return literal({first_label + static_cast<char32_t>(known - labels_.begin())});
  }

  Expr nonterminal_for(const Expr& body) {
    if (body.kind == Expr::Kind::optional) return zero_or_one(nonterminal_for(body.parts[0]));
    if (body.parts.empty() &&
        (body.kind != Expr::Kind::rule || !written_out_.contains(source_.rules[body.rule].name))) {
      return body;
    }
    const auto rule = static_cast<RuleId>(result_.rules.size());
    const auto [known, is_new] = interiors_.try_emplace(write_expr(body, source_), rule);
    if (is_new) {
      result_.rules.push_back({"_n" + std::to_string(rule)});
      pending_.emplace_back(rule, body);
    }
    return reference(known->second);
  }

  // An expression over characters, of which some stand for labels.
  Expr lettered(Expr expr, bool syntax) {
    if (expr.kind == Expr::Kind::rule && written_out_.contains(source_.rules[expr.rule].name)) {
      return lettered(source_.rules[expr.rule].body, syntax);
    }
    if (expr.kind == Expr::Kind::rule || (syntax && expr.kind <= Expr::Kind::chars)) {
      return label(expr);
    }
    std::vector<Expr> parts;
    for (auto part = expr.parts.begin(); part != expr.parts.end(); ++part) {
      const auto pair = std::ranges::find(pairs_, *part, &std::pair<Expr, Expr>::first);
      if (syntax && pair != pairs_.end() && expr.kind == Expr::Kind::sequence) {
        const auto closer = std::find(part, expr.parts.end(), pair->second);
        parts.push_back(
            label(sequence({*part, nonterminal_for(sequence({part + 1, closer})), *closer})));
        part = closer;
      } else {
        parts.push_back(lettered(*part, syntax));
      }
    }
    expr.parts = std::move(parts);
    expr.chars = expr.chars - CharSet(first_label, first_label + 0xFFF);
    return expr;
  }

  void determinise(RuleId rule, const Expr& body) {
    const bool token = result_.rules[rule].token;
    const Grammar letters{{{"s", lettered(body, source_.lexis && !token)}}};
    const lowering::Automaton automaton(to_bnf(letters), {start_symbol}, 0);
    Bnf bnf{.nonterminals = std::vector<Nonterminal>(automaton.nodes.size())};
    for (Symbol state = 0; std::cmp_less(state, automaton.nodes.size()); ++state) {
      if (!automaton.nodes[state].accepts.empty()) bnf.productions.push_back({state});
      for (const auto& [chars, target] : automaton.nodes[state].edges) {
        bnf.productions.push_back({state, {terminal_symbol(bnf.terminals.size()), Symbol(target)}});
        bnf.terminals.push_back(chars);
      }
    }
    bnf = merge_rules(bnf);
    const auto base = static_cast<RuleId>(result_.rules.size());
    std::vector<std::vector<Expr>> edges(bnf.nonterminals.size());
    for (const auto& [head, symbols] : bnf.productions) {
      if (symbols.empty()) {
        edges[head].emplace_back();
        continue;
      }
      for (const Expr& meaning : meanings(bnf.terminals[terminal_index(symbols[0])])) {
        edges[head].push_back(sequence({meaning, reference(base + symbols[1])}));
      }
    }
    result_.rules[rule].body = reference(base);
    for (std::vector<Expr>& alternatives : edges) {
      const std::string name = (token ? "_t" : "_s") + std::to_string(result_.rules.size());
      result_.rules.push_back({name, choice(std::move(alternatives)), token});
    }
  }

  [[nodiscard]] std::vector<Expr> meanings(CharSet chars) const {
    std::vector<Expr> result;
    for (char32_t code = first_label; code < first_label + labels_.size(); ++code) {
      if (chars.contains(code)) result.push_back(labels_[code - first_label]);
      chars = chars - CharSet(code);
    }
    // A negated class gets back the codes that were set aside for labels.
    if (chars.contains(first_label - 1)) chars |= CharSet(first_label, first_label + 0xFFF);
    if (!chars.empty()) result.push_back(one_of(chars));
    return result;
  }

  const Grammar& source_;
  std::set<std::string> written_out_;
  std::vector<std::pair<Expr, Expr>> pairs_;
  Grammar result_;
  std::vector<Expr> labels_;
  std::map<std::string, RuleId> interiors_;
  std::deque<std::pair<RuleId, Expr>> pending_;
};

inline Grammar as_automata(const Grammar& grammar, std::set<std::string> written_out = {}) {
  return AsAutomata(grammar, std::move(written_out)).make();
}

}  // namespace gramlearn
