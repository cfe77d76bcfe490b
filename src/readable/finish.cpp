#include <algorithm>
#include <set>
#include <utility>

#include "algebra/convert.hpp"
#include "gramlearn/formats.hpp"
#include "grammar/declared.hpp"
#include "grammar/unique_names.hpp"
#include "grammar/walk.hpp"
#include "readable/steps.hpp"

namespace gramlearn::readable {
namespace {

// Turns the terms of one half into expressions.
struct Speller {
  const Draft& draft;
  std::vector<RuleId> numbers;
  const std::vector<RuleId>& source_numbers;
  bool has_tokens;

  [[nodiscard]] Expr leaf(Term term) const {
    if (draft.terms.is(term, Terms::Kind::rule)) return reference(numbers[draft.terms[term].value]);
    const Expr& own = draft.terms.leaf(term);
    if (own.kind == Expr::Kind::rule) return reference(source_numbers[own.rule]);
    return !draft.over_tokens && own.chars.size() == 1 ? literal({own.chars.at(0)}) : own;
  }

  [[nodiscard]] Expr expr(Term term) const {
    // The writer of a token grammar leaves [Aa] [Bb] apart, so they are joined here.
    const Joining letters = has_tokens ? Joining::text_and_cases : Joining::text;
    return to_expr(draft.terms, term, draft.over_tokens ? Joining::nothing : letters,
                   [this](Term part) { return leaf(part); });
  }
};

template <typename Visit>
void for_each_token(const Grammar& grammar, Visit visit) {
  for (const Rule& rule : grammar.rules) {
    if (rule.token) continue;
    for_each_expr(rule.body, [&](const Expr& expr) {
      if (!expr.text.empty() || !expr.chars.empty() ||
          (expr.kind == Expr::Kind::rule && grammar.rules[expr.rule].token)) {
        visit(expr);
      }
    });
  }
}

// A token that no sentence has still reserves its word, and still counts for the longest match.
void keep_unused_tokens(Grammar& result, const Grammar& source,
                        const std::vector<RuleId>& numbers) {
  std::set<std::string> present;
  for_each_token(result, [&](const Expr& token) { present.insert(write_expr(token, result)); });
  std::vector<Expr> lost;
  for_each_token(source, [&](Expr token) {
    if (token.kind == Expr::Kind::rule) token.rule = numbers[token.rule];
    if (present.insert(write_expr(token, result)).second) lost.push_back(std::move(token));
  });
  const std::vector<std::pair<Expr, Expr>> brackets = declared_brackets(result);
  for (Expr& token : lost) {
    for (const auto& [opener, closer] : brackets) {
      const bool opens = same_token(opener, token);
      if (opens || same_token(closer, token)) {
        token = opens ? sequence({token, closer}) : sequence({opener, token});
      }
    }
  }
  lost.erase(std::unique(lost.begin(), lost.end()), lost.end());
  if (!lost.empty()) {
    UniqueNames names;
    for (const Rule& rule : result.rules) names.take(rule.name);
    result.rules.push_back({names.take("unused"), choice(std::move(lost))});
  }
}

}  // namespace

Grammar finish_drafts(const Draft& syntax, const Draft& characters, Grammar source) {
  Grammar result{.lexis = source.lexis};
  std::vector<RuleId> source_numbers(source.rules.size());
  std::vector<Speller> spellers;
  for (const Draft* draft : {&characters, &syntax}) {
    spellers.push_back(
        {*draft, std::vector<RuleId>(draft->size()), source_numbers, source.lexis.has_value()});
  }
  // Tokens are named first, as the syntax is named after them.
  std::vector<std::vector<std::string>> names;
  for (const Speller& half : spellers) {
    names.push_back(choose_names(half.draft, source));
    for (const Draft::Root& root : half.draft.roots) {
      source.rules[root.source].name = names.back()[root.rule];
    }
  }
  const std::size_t first = source.lexis && !source.rules[0].token ? 1 : 0;
  for (const std::size_t half : {first, 1 - first}) {
    Speller& speller = spellers[half];
    for (const RuleId rule : speller.draft.live_rules()) {
      speller.numbers[rule] = static_cast<RuleId>(result.rules.size());
      result.rules.push_back({.name = names[half][rule], .token = source.lexis && half == 0});
    }
    for (const Draft::Root& root : speller.draft.roots) {
      source_numbers[root.source] = speller.numbers[root.rule];
    }
  }
  for (const Speller& speller : spellers) {
    for (const RuleId rule : speller.draft.live_rules()) {
      result.rules[speller.numbers[rule]].body = speller.expr(speller.draft[rule].body);
    }
  }
  if (result.lexis) {
    for_each_declared_rule(*result.lexis, [&](RuleId& rule) { rule = source_numbers[rule]; });
    keep_unused_tokens(result, source, source_numbers);
  }
  return result;
}

}  // namespace gramlearn::readable
