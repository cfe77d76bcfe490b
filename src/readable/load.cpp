// The general passes know only characters and one start. So an atom goes through them as a rule of
// its own, and a rule that may equal no other gets a production with a code that no input has.

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "gramlearn/bnf.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"
#include "grammar/declared.hpp"
#include "grammar/walk.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

using Role = Draft::Role;

class Loader {
 public:
  Loader(const Grammar& grammar, bool syntax, const std::vector<RuleId>& roots)
      : grammar_(grammar), roots_(roots), pairs_(bracket_pairs(grammar)) {
    draft_.over_tokens = syntax;
    for (const Rule& rule : grammar.rules) {
      const Role anonymous = rule.name.starts_with("_n") ? Role::phrase : Role::state;
      sources_.push_back({rule.name.starts_with('_') ? anonymous : Role::fixed});
    }
    for (const RuleId root : roots) sources_[root].role = Role::fixed;
    if (grammar.lexis) pin(*grammar.lexis);
  }

  Draft load() && {
    Bnf bnf = plain_form();
    const Removable is_state = [&](const Nonterminal& each) {
      return source(each).role == Role::state;
    };
    for (int round = 0; round < 2; ++round) {  // Inlining reveals further equal rules.
      bnf = inline_rules(merge_rules(bnf, is_state), is_state);
    }
    std::map<RuleId, RuleId> numbers;
    TermList meanings;
    for (const Nonterminal& nonterminal : bnf.nonterminals) {
      const auto [role, atom] = source(nonterminal);
      const RuleId original = nonterminal.helper ? UINT32_MAX : std::stoul(nonterminal.name);
      numbers[original] = add(original, role);
      meanings.push_back(atom == Terms::nothing ? draft_[draft_.size() - 1].reference : atom);
    }
    define_rules(bnf, meanings);
    for (const RuleId root : roots_) {
      const bool survived = numbers.contains(root);
      draft_.roots.push_back({survived ? numbers[root] : add(root, sources_[root].role), root});
    }
    return std::move(draft_);
  }

 private:
  struct Source {
    Role role = Role::state;
    Term atom = Terms::nothing;
  };

  void pin(const Lexis& lexis) {
    for (const Scope& scope : lexis.scopes) {
      for (const RuleId rule : scope.on) sources_[rule].role = Role::pinned;
      for (const RuleId rule : scope.off) sources_[rule].role = Role::pinned;
    }
    if (lexis.indentation) {
      sources_[lexis.indentation->first].role = Role::pinned;
      sources_[lexis.indentation->second].role = Role::pinned;
    }
  }

  [[nodiscard]] bool is_mine(RuleId rule) const {
    return draft_.over_tokens == (grammar_.lexis && !grammar_.rules[rule].token);
  }

  [[nodiscard]] bool is_atom(const Expr& expr) const {
    if (expr.kind == Expr::Kind::rule) return !is_mine(expr.rule);
    if (expr.kind == Expr::Kind::chars) return draft_.over_tokens && !expr.chars.empty();
    return expr.text.size() > (draft_.over_tokens ? 0 : 1);
  }

  // Names are indices into `sources_`, since the passes keep nothing else.
  [[nodiscard]] Source source(const Nonterminal& nonterminal) const {
    return nonterminal.helper ? Source() : sources_[std::stoul(nonterminal.name)];
  }

  RuleId add(RuleId original, Role role) {
    const bool named =
        original < grammar_.rules.size() && !grammar_.rules[original].name.starts_with('_');
    return draft_.add(named ? grammar_.rules[original].name : "", role);
  }

  // Rule n is nonterminal n + 1, after a start that leads to each root.
  Bnf plain_form() {
    std::vector<Expr> starts;
    for (const RuleId root : roots_) starts.push_back(reference(root + 1));
    Grammar flat{{{"", choice(std::move(starts))}}};
    std::map<Term, RuleId> atoms;
    for (RuleId rule = 0; rule < grammar_.rules.size(); ++rule) {
      flat.rules.push_back({"", is_mine(rule) ? grammar_.rules[rule].body : choice({})});
      for_each_expr(flat.rules.back().body, [&](Expr& expr) {
        if (is_atom(expr)) {
          const Term atom = draft_.terms.atom(expr, write_expr(expr, grammar_).size());
          const auto [known, is_new] = atoms.try_emplace(atom, sources_.size());
          if (is_new) sources_.push_back({Role::pinned, atom});
          expr = reference(known->second);
        }
        expr.rule += expr.kind == Expr::Kind::rule ? 1 : 0;
      });
    }
    flat.rules.resize(sources_.size() + 1, {"", choice({})});
    for (std::size_t rule = 1; rule < flat.rules.size(); ++rule) {
      flat.rules[rule].name = std::to_string(rule - 1);
    }
    Bnf bnf = to_bnf(flat, Recursion::right);
    bnf.nonterminals[start_symbol].helper = true;
    for (RuleId rule = 0; rule <= sources_.size(); ++rule) {
      if (rule == 0 || sources_[rule - 1].role == Role::pinned) {
        bnf.productions.push_back({Symbol(rule), {terminal_symbol(bnf.terminals.size())}});
        bnf.terminals.emplace_back(max_code_point + 1 + rule);
      }
    }
    return bnf;
  }

  void define_rules(const Bnf& bnf, const TermList& meanings) {
    std::vector<TermList> alternatives(meanings.size());
    for (const auto& [head, body] : bnf.productions) {
      TermList items;
      for (const Symbol symbol : body) {
        if (is_terminal(symbol)) {
          const CharSet& chars = bnf.terminals[terminal_index(symbol)];
          items.push_back(chars.at(0) > max_code_point ? Terms::nothing
                                                       : draft_.terms.chars(chars));
        } else {
          items.push_back(meanings[symbol]);
        }
      }
      alternatives[head].push_back(with_groups(items));
    }
    for (RuleId rule = 1; rule < draft_.size(); ++rule) {
      draft_.define(rule, draft_.terms.choice(alternatives[rule]));
    }
  }

  [[nodiscard]] bool is_bracket(Term term, const Expr& bracket) const {
    const Terms& terms = draft_.terms;
    if (terms.is(term, Terms::Kind::chars)) {
      return bracket.text.size() == 1 && terms.chars_of(term) == CharSet(bracket.text[0]);
    }
    return terms.is(term, Terms::Kind::atom) && same_token(terms.leaf(term), bracket);
  }

  // The first `declared` pairs must stay together, so the others give way to them.
  Term with_groups(const TermList& items) {
    const std::size_t declared = pairs_.size() - usual_pairs;
    TermList result;
    std::vector<std::pair<std::size_t, std::size_t>> open;  // where, and which pair
    for (const Term item : items) {
      result.push_back(item);
      for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
        if (is_bracket(item, pairs_[pair].first)) {
          open.emplace_back(result.size() - 1, pair);
          break;
        }
        if (!is_bracket(item, pairs_[pair].second)) continue;
        while (pair < declared && !open.empty() && open.back().second >= declared) open.pop_back();
        if (open.empty() || !is_bracket(result[open.back().first], pairs_[pair].first)) continue;
        const TermSpan span = TermSpan(result).subspan(open.back().first);
        const Term interior = draft_.terms.sequence(span.subspan(1, span.size() - 2));
        result[open.back().first] = draft_.terms.group(span.front(), interior, item);
        result.resize(open.back().first + 1);
        open.pop_back();
        break;
      }
    }
    return draft_.terms.sequence(result);
  }

  static constexpr std::size_t usual_pairs = 3;

  static std::vector<std::pair<Expr, Expr>> bracket_pairs(const Grammar& grammar) {
    std::vector<std::pair<Expr, Expr>> pairs = declared_brackets(grammar);
    for (const std::u32string_view pair : {U"()", U"[]", U"{}"}) {
      pairs.emplace_back(literal({pair[0]}), literal({pair[1]}));
    }
    return pairs;
  }

  const Grammar& grammar_;
  const std::vector<RuleId>& roots_;
  std::vector<std::pair<Expr, Expr>> pairs_;
  std::vector<Source> sources_;  // the rules, then the atoms
  Draft draft_;
};

}  // namespace

Draft load_draft(const Grammar& grammar, bool syntax, const std::vector<RuleId>& roots) {
  return Loader(grammar, syntax, roots).load();
}

}  // namespace gramlearn::readable
