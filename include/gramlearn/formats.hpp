#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gramlearn/grammar.hpp"

// Grammar files; docs/grammars.md describes both formats. Readers throw InputError with `source`,
// line and column. Writers keep the language exactly, and respell names that a format cannot hold.
namespace gramlearn {

Grammar read_ebnf(std::string_view text, std::string_view source = "grammar");
std::string write_ebnf(const Grammar& grammar);

// The plain JSON format has no operators, so writing adds helper rules.
Grammar read_json(std::string_view text, std::string_view source = "grammar");
std::string write_json(const Grammar& grammar);

// The % lines of a token grammar, as write_ebnf spells them.
std::string write_declarations(const Grammar& grammar);
// One expression as the native format spells it, on one line. `grammar` supplies the names.
std::string write_expr(const Expr& expr, const Grammar& grammar);
// A character class such as [a-z] or [^"\\].
std::string write_chars(const CharSet& chars);

// The extension gives the format; any unknown one means the native EBNF.
Grammar load_grammar(const std::filesystem::path& path);
// Atomically; plain JSON for the extension .json, otherwise the native EBNF.
void save_grammar(const Grammar& grammar, const std::filesystem::path& path);
// Fails, as save_grammar would, if the extension promises another tool's format.
void check_grammar_extension(const std::filesystem::path& path);

}  // namespace gramlearn
