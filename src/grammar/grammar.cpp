#include "gramlearn/grammar.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "grammar/any_case.hpp"

namespace gramlearn {
namespace {

Expr flattened(Expr::Kind kind, std::vector<Expr> parts) {
  Expr result{.kind = kind};
  if (std::ranges::find(parts, kind, &Expr::kind) == parts.end()) {
    result.parts = std::move(parts);
  } else {
    for (Expr& part : parts) {
      if (part.kind == kind) {
        std::ranges::move(part.parts, std::back_inserter(result.parts));
      } else {
        result.parts.push_back(std::move(part));
      }
    }
  }
  if (result.parts.size() == 1) {
    return std::move(result.parts.front());
  }
  return result;
}

Expr wrapped(Expr::Kind kind, Expr part) {
  Expr result{.kind = kind};
  result.parts.push_back(std::move(part));
  return result;
}

}  // namespace

Expr literal(std::u32string text) {
  return text.empty() ? Expr{} : Expr{.kind = Expr::Kind::text, .text = std::move(text)};
}

Expr any_case_literal(std::u32string text) {
  Expr result = literal(std::move(text));
  for (char32_t& code : result.text) {
    if (const CharSet cases = both_cases(code); cases.size() == 2) {
      code = cases.at(1);
      result.any_case = true;
    }
  }
  return result;
}

Expr one_of(CharSet chars) { return {.kind = Expr::Kind::chars, .chars = std::move(chars)}; }

Expr reference(RuleId rule) { return {.kind = Expr::Kind::rule, .rule = rule}; }

Expr sequence(std::vector<Expr> parts) { return flattened(Expr::Kind::sequence, std::move(parts)); }

Expr choice(std::vector<Expr> parts) { return flattened(Expr::Kind::choice, std::move(parts)); }

Expr zero_or_one(Expr part) { return wrapped(Expr::Kind::optional, std::move(part)); }

Expr zero_or_more(Expr part) { return wrapped(Expr::Kind::star, std::move(part)); }

Expr one_or_more(Expr part) { return wrapped(Expr::Kind::plus, std::move(part)); }

}  // namespace gramlearn
