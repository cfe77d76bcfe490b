// Terminals are fixed strings or single characters, so Lark's greedy lexer has no choice to make.

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"

namespace gramlearn::exporting {
namespace {

// Lark multiplies the groups, options and stars of a sequence out.
std::size_t lark_expansions(const Expr& expr) {
  if (is_loop(expr)) {
    return expr.kind == Expr::Kind::star ? 2 : 1;
  }
  const bool is_sum = expr.kind == Expr::Kind::choice || expr.kind == Expr::Kind::optional;
  std::size_t count = expr.kind == Expr::Kind::choice ? 0 : 1;
  for (const Expr& part : expr.parts) {
    count = is_sum ? count + lark_expansions(part) : count * lark_expansions(part);
  }
  return count;
}

void limit_lark_expansions(Grammar& grammar) {
  constexpr std::size_t max_expansions = 4;
  rebuild_rules(grammar, [&](Expr expr, RuleId owner) {
    if (expr.kind == Expr::Kind::sequence) {
      std::size_t product = 1;
      for (Expr& item : expr.parts) {
        if (const std::size_t count = lark_expansions(item); product * count <= max_expansions) {
          product *= count;
        } else {
          item = add_helper(grammar, owner, "_part", std::move(item));
        }
      }
    }
    return expr;
  });
}

// Lark decodes hexadecimal escapes before it compiles a pattern, so they protect no metacharacter.
// They do protect a double quote, which would otherwise eat a backslash before it.
std::string lark_class_member(char32_t code) {
  if (std::u32string_view(U"[]^-/").find(code) != std::u32string_view::npos) {
    return {'\\', static_cast<char>(code)};
  }
  return python_escape(code, U"\"");
}

}  // namespace

std::string write_lark(Grammar grammar) {
  split_large_rules(grammar);
  limit_lark_expansions(grammar);
  mangle_names(grammar, {.reserved = "start"});
  const Notation notation{
      .define = ": ",
      .text_as_sequence = [](std::u32string_view text) { return std::vector{python_string(text)}; },
      .class_as_choice =
          [](const CharSet& chars) {
            return std::vector{"/[" + write_ranges(chars, lark_class_member) + "]/"};
          }};
  return fmt::format("// For the Earley parser, which is Lark's default.\n{}start: {}\n{}",
                     raw_bytes_comment(grammar, "// ", "\n"), grammar.rules[0].name,
                     write_rules(grammar, notation));
}

}  // namespace gramlearn::exporting
