#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

enum class ExportFormat : std::uint8_t {
  ebnf,
  json,
  antlr4,
  lark,
  gbnf,
  grammar_mutator,
  nautilus,
  nautilus_json,
  fuzzingbook,
  abnf,
  w3c_ebnf,
  dictionary,
};

struct ExportFormatInfo {
  ExportFormat format;
  std::string_view name;  // as given to `gramlearn export --to`
  std::string_view description;
};

std::span<const ExportFormatInfo> export_formats();

// Throws InputError, with the known names, for any other name.
ExportFormat export_format_named(std::string_view name);

// The characters that exported sentences may hold.
enum class ExportAlphabet : std::uint8_t {
  all,
  unicode,  // leaves out sentences that are not valid UTF-8
  ascii,
};

// Takes "all", "unicode" or "ascii". Throws InputError for any other name.
ExportAlphabet export_alphabet_named(std::string_view name);

struct ExportOptions {
  ExportAlphabet alphabet = ExportAlphabet::all;
  // The name of an ANTLR grammar, which must equal the stem of its file.
  std::string name = "Learned";
};

// The text of a file that gives another tool exactly the sentences of `grammar` over the alphabet;
// a dictionary holds their tokens. Throws InputError, with the reason, if the format cannot.
std::string export_grammar(const Grammar& grammar, ExportFormat format,
                           const ExportOptions& options = {});

}  // namespace gramlearn
