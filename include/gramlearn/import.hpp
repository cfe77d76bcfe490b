#pragma once

#include <string_view>

#include "gramlearn/grammar.hpp"

// Grammars written for other tools; docs/exports.md gives the details. load_grammar calls these by
// extension. They throw InputError with `source`, line and column.
namespace gramlearn {

// llama.cpp's format. The start is `root`.
Grammar read_gbnf(std::string_view text, std::string_view source = "grammar");

// RFC 5234 and RFC 7405, with the core rules. The first rule is the start. Rules that need prose
// or an undefined rule are dropped, unless the start needs them.
Grammar read_abnf(std::string_view text, std::string_view source = "grammar");

// The JSON of Grammar-Mutator, Gramatron, Nautilus or the Fuzzing Book, told apart by shape.
Grammar read_fuzzer_json(std::string_view text, std::string_view source = "grammar");
// Whether a JSON text starts like one of these, and not like the plain format.
bool is_fuzzer_json(std::string_view text, std::string_view source = "grammar");

}  // namespace gramlearn
