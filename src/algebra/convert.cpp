#include "algebra/convert.hpp"

#include <utility>
#include <vector>

#include "algebra/laws.hpp"
#include "grammar/any_case.hpp"

namespace gramlearn {
namespace {

void append_joined(std::vector<Expr>& items, Expr item, Joining joining) {
  if (item.kind == Expr::Kind::sequence) {
    for (Expr& part : item.parts) append_joined(items, std::move(part), joining);
    return;
  }
  if (joining != Joining::nothing && !items.empty()) {
    Expr& last = items.back();
    const bool letter = joining == Joining::text_and_cases && is_letter_in_any_case(item.chars);
    if (letter && is_letter_in_any_case(last.chars)) last = any_case_literal({last.chars.at(0)});
    if (letter && last.any_case) item = any_case_literal({item.chars.at(0)});
    if (!item.text.empty() && !last.text.empty() && item.any_case == last.any_case) {
      last.text += item.text;
      return;
    }
  }
  items.push_back(std::move(item));
}

Term to_term(Terms& terms, const Expr& expr) {
  TermList parts;
  for (const Expr& part : expr.parts) parts.push_back(to_term(terms, part));
  switch (expr.kind) {
    case Expr::Kind::chars:
      if (expr.chars.empty()) return Terms::nothing;
      return terms.atom(expr.chars.size() == 1 ? literal({expr.chars.at(0)}) : expr, 1);
    case Expr::Kind::sequence:
      return terms.sequence(parts);
    case Expr::Kind::choice:
      return one_or_other(terms, parts);
    case Expr::Kind::optional:
      return one_or_other(terms, {Terms::empty, parts[0]});
    case Expr::Kind::star:
      return repeat(terms, parts[0]);
    case Expr::Kind::plus:
      return parts[0] <= Terms::nothing ? parts[0] : terms.loop(Terms::Kind::plus, parts[0]);
    default:
      return terms.atom(expr, 1);
  }
}

}  // namespace

Expr to_expr(const Terms& terms, Term term, Joining joining,
             const std::function<Expr(Term)>& leaf) {
  const Terms::Node& node = terms[term];
  if (node.kind <= Terms::Kind::rule) return leaf(term);
  std::vector<Expr> parts;
  if (node.kind == Terms::Kind::choice) {
    for (const Term part : node.parts) {
      if (part != Terms::empty) parts.push_back(to_expr(terms, part, joining, leaf));
    }
    const bool is_option = parts.size() < node.parts.size();
    Expr alternatives = choice(std::move(parts));
    return is_option ? zero_or_one(std::move(alternatives)) : alternatives;
  }
  for (const Term part : node.parts)
    append_joined(parts, to_expr(terms, part, joining, leaf), joining);
  Expr items = sequence(std::move(parts));
  if (node.kind == Terms::Kind::star) return zero_or_more(std::move(items));
  return node.kind == Terms::Kind::plus ? one_or_more(std::move(items)) : items;
}

Expr simplified(const Expr& expr) {
  if (expr.parts.empty() && expr.kind != Expr::Kind::chars) return expr;
  Terms terms;
  return to_expr(terms, with_pluses(terms, to_term(terms, expr)), Joining::text,
                 [&](Term atom) { return terms.leaf(atom); });
}

}  // namespace gramlearn
