#pragma once

#include <cstddef>
#include <string>

#include "gramlearn/alphabet.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

inline constexpr std::size_t max_standard_rules = 200'000;

// The same language with rules A -> a, A -> aB and A -> aBC only. If it holds the empty string, a
// new first rule S' -> S | "" adds it. The result can be polynomially larger: past `max_rules`
// alternatives this throws InputError.
Grammar to_two_standard_form(const Grammar& grammar, LetterUnit unit = LetterUnit::characters,
                             std::size_t max_rules = max_standard_rules);

// Yokomori's characteristic graph of the 2-standard form, as Graphviz DOT. It can be exponentially
// large: past `max_nodes` this throws InputError.
std::string characteristic_graph(const Grammar& grammar, LetterUnit unit = LetterUnit::characters,
                                 std::size_t max_nodes = 10'000);

}  // namespace gramlearn
