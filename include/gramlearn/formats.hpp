#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "gramlearn/grammar.hpp"

// Grammar files; docs/grammars.md describes both formats. Readers throw InputError with `source`,
// line and column. Writers keep the language exactly, and respell names that a format cannot hold.
namespace gramlearn {

Grammar read_ebnf(std::string_view text, std::string_view source = "grammar");
std::string write_ebnf(const Grammar& grammar);

// The plain JSON format has no operators, so writing adds helper rules.
enum class JsonRules : std::uint8_t { useful, all };  // useful: part of some sentence
Grammar read_json(std::string_view text, std::string_view source = "grammar");
std::string write_json(const Grammar& grammar, JsonRules rules = JsonRules::useful);

// The % lines of a token grammar, as write_ebnf spells them.
std::string write_declarations(const Grammar& grammar);
// One expression as the native format spells it, on one line. `grammar` supplies the names.
std::string write_expr(const Expr& expr, const Grammar& grammar);
// A character class such as [a-z] or [^"\\].
std::string write_chars(const CharSet& chars);

// The extension gives the format; any unknown one means the native EBNF.
Grammar load_grammar(const std::filesystem::path& path);
// Atomically; plain JSON for the extension .json, otherwise the native EBNF. Every rule is kept.
// Throws InputError, and writes nothing, for a grammar beyond the limits of load_grammar.
void save_grammar(const Grammar& grammar, const std::filesystem::path& path);
// As save_grammar, but first copies a file with other content to PATH.backup-N, and returns that
// name. No backup is ever replaced, and none is made twice.
std::optional<std::filesystem::path> save_grammar_with_backup(const Grammar& grammar,
                                                              const std::filesystem::path& path);
// Throws InputError, naming `target`, if `text` in a native format is beyond the readers' limits.
void check_readable(std::string_view text, bool is_json, std::string_view target);
// Fails, as save_grammar would, if the extension promises another tool's format.
void check_grammar_extension(const std::filesystem::path& path);

}  // namespace gramlearn
