#pragma once

#include <cstddef>

// Input beyond these limits is refused with an InputError. docs/limits.md lists them.
namespace gramlearn::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t grammar_bytes = 32 * mebibyte;
// Parentheses and repetition marks inside one another, within one rule.
inline constexpr std::size_t grammar_nesting = 200;
// The counts of all the repetitions, such as {2,500}, in one imported grammar.
inline constexpr std::size_t repetition_copies = 200'000;
// The states of the automaton of all tokens, and the rules that a token grammar is lowered to.
inline constexpr std::size_t token_states = 200'000;
inline constexpr std::size_t lowered_rules = 2'000'000;
// Indentation is exact up to these margins.
inline constexpr std::size_t margin_spaces = 40;
inline constexpr std::size_t margin_tabs = 10;
// What an export may write while it rewrites recursion, and the largest class that it lists in
// full.
inline constexpr std::size_t export_symbols = 10'000'000;
inline constexpr std::size_t export_class_members = 10'000;
// The mutator gives up on an input that is larger, or slower to parse.
inline constexpr std::size_t mutator_input_bytes = 1 * mebibyte;
inline constexpr int mutator_parse_seconds = 2;
// At this size it starts its collection of phrases afresh.
inline constexpr std::size_t mutator_corpus_bytes = 256 * mebibyte;
// One input, and all the inputs of a folder or list together.
inline constexpr std::size_t input_bytes = 64 * mebibyte;
inline constexpr std::size_t corpus_bytes = 256 * mebibyte;
inline constexpr std::size_t corpus_inputs = 1'000'000;
// One seed of the learner, and the brackets that are open at once in it.
inline constexpr std::size_t seed_bytes = mebibyte;
inline constexpr std::size_t seed_nesting = 500;
// What one parse may keep. Only highly ambiguous grammars come near it.
inline constexpr std::size_t parser_bytes = 2048 * mebibyte;
inline constexpr std::size_t derivation_nodes = 50'000'000;

}  // namespace gramlearn::limits
