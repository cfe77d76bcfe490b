#pragma once

#include <cstdint>
#include <functional>

#include "algebra/terms.hpp"

// Between terms and expressions. The depth of recursion is their nesting, which readers limit.
namespace gramlearn {

// What becomes one literal where it stands side by side.
enum class Joining : std::uint8_t { nothing, text, text_and_cases };

// `leaf` spells characters, atoms and rules.
Expr to_expr(const Terms& terms, Term term, Joining joining, const std::function<Expr(Term)>& leaf);

// The same language over characters, without repeated alternatives and needless marks, and with
// nothing factored. The empty string and the empty language occur only as the whole result, so no
// notation needs a way to write them inside.
Expr simplified(const Expr& expr);

}  // namespace gramlearn
