#include "gramlearn/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {
namespace exporting {
namespace {

constexpr std::array<ExportFormatInfo, 12> format_table{{
    {ExportFormat::ebnf, "ebnf", "the native format"},
    {ExportFormat::json, "json", "the plain JSON format"},
    {ExportFormat::antlr4, "antlr4", "ANTLR 4 and Grammarinator"},
    {ExportFormat::lark, "lark", "Lark's Earley parser"},
    {ExportFormat::gbnf, "gbnf", "llama.cpp and XGrammar"},
    {ExportFormat::grammar_mutator, "grammar-mutator", "AFL++ Grammar-Mutator"},
    {ExportFormat::nautilus, "nautilus", "Nautilus, as a Python file"},
    {ExportFormat::nautilus_json, "nautilus-json", "Nautilus, as JSON"},
    {ExportFormat::fuzzingbook, "fuzzingbook", "the Fuzzing Book's dictionary, as JSON or Python"},
    {ExportFormat::abnf, "abnf", "RFC 5234 and RFC 7405"},
    {ExportFormat::w3c_ebnf, "w3c-ebnf", "the notation of the XML specification"},
    {ExportFormat::dictionary, "dictionary", "tokens for AFL++ and libFuzzer"},
}};

CharSet characters_of(ExportAlphabet alphabet) {
  if (alphabet == ExportAlphabet::ascii) {
    return {0, 0x7F};
  }
  return alphabet == ExportAlphabet::unicode ? CharSet::unicode() : CharSet::any();
}

// Refuses the grammar if `is_unwritable` holds for one of its classes or characters.
void refuse_characters(const Grammar& grammar,
                       const std::function<bool(const CharSet&)>& is_unwritable,
                       std::string_view reason, std::string_view alphabet) {
  for (const Rule& rule : grammar.rules) {
    for_each_expr(rule.body, [&](const Expr& expr) {
      if (is_unwritable(expr.chars) ||
          std::ranges::any_of(expr.text, [&](char32_t c) { return is_unwritable(CharSet(c)); })) {
        constexpr std::size_t max_shown = 60;
        const std::u32string shown = decode(write_expr(expr, grammar));
        throw InputError(fmt::format(
            "rule {} has {}{}, but {}; add --alphabet {} to leave out the sentences that need such "
            "characters",
            quote(rule.name), encode(shown.substr(0, max_shown)),
            shown.size() > max_shown ? "..." : "", reason, alphabet));
      }
    });
  }
}

void require_alphabet(const Grammar& grammar, std::string_view alphabet, std::string_view reason) {
  const CharSet allowed = characters_of(export_alphabet_named(alphabet));
  refuse_characters(
      grammar, [&](const CharSet& chars) { return !(chars - allowed).empty(); }, reason, alphabet);
}

void require_small_classes(const Grammar& grammar) {
  refuse_characters(
      grammar, [](const CharSet& chars) { return chars.size() > limits::export_class_members; },
      fmt::format("this format lists each member of a class, which is of no use beyond {} members",
                  limits::export_class_members),
      "ascii");
}

// For tools that take any recursion. The rules keep their shape unless one derives just itself.
Grammar for_general_tools(Grammar grammar) {
  remove_nullable_loops(grammar);
  if (has_cycle(grammar)) {
    remove_left_recursion(grammar);
  }
  return grammar;
}

Grammar for_top_down_tools(Grammar grammar) {
  remove_nullable_loops(grammar);
  remove_left_recursion(grammar);
  flatten_operators(grammar);
  return grammar;
}

// These follow all alternatives at once, each with a stack of its own.
Grammar for_predictive_tools(Grammar grammar) {
  grammar = for_top_down_tools(std::move(grammar));
  expose_hidden_prefixes(grammar);
  left_factor(grammar);
  return grammar;
}

// A choice of the tokens and skipped items, which lowering would mix with gaps and parts of words.
Grammar tokens_alone(const Grammar& grammar) {
  Grammar result{grammar.rules};
  std::vector<Expr> tokens = grammar.lexis->skip;
  for (RuleId rule = 0; rule < result.rules.size(); ++rule) {
    Expr& body = result.rules[rule].body;
    for_each_expr(body, [](Expr& expr) { expr.any_case = false; });
    if (result.rules[rule].token) {
      tokens.push_back(rule == 0 ? body : reference(rule));
      continue;
    }
    for_each_expr(body, [&](const Expr& expr) {
      if (!expr.text.empty() || !expr.chars.empty()) tokens.push_back(expr);
    });
    body = {};
  }
  result.rules[0].body = zero_or_more(choice(std::move(tokens)));
  return result;
}

std::string write_format(Grammar grammar, ExportFormat format, std::string_view name) {
  switch (format) {
    case ExportFormat::ebnf:
      return write_ebnf(grammar);
    case ExportFormat::json:
      return write_json(grammar);
    case ExportFormat::antlr4:
      return write_antlr4(for_predictive_tools(std::move(grammar)), name);
    case ExportFormat::lark:
      return write_lark(for_general_tools(std::move(grammar)));
    case ExportFormat::gbnf:
      require_alphabet(grammar, "unicode", "llama.cpp matches only valid UTF-8");
      return write_gbnf(for_predictive_tools(std::move(grammar)));
    case ExportFormat::grammar_mutator:
      require_alphabet(grammar, "ascii", "Grammar-Mutator garbles all but ASCII");
      return write_grammar_mutator(for_top_down_tools(std::move(grammar)));
    case ExportFormat::nautilus:
      return write_nautilus(for_general_tools(std::move(grammar)));
    case ExportFormat::nautilus_json:
      require_small_classes(grammar);
      require_alphabet(grammar, "unicode", "Nautilus takes raw bytes only with --to nautilus");
      return write_nautilus_json(for_general_tools(std::move(grammar)));
    case ExportFormat::fuzzingbook:
      require_small_classes(grammar);
      return write_fuzzingbook(for_general_tools(std::move(grammar)));
    case ExportFormat::abnf:
      return write_abnf(for_top_down_tools(std::move(grammar)));
    case ExportFormat::w3c_ebnf:
      return write_w3c_ebnf(for_top_down_tools(std::move(grammar)));
    case ExportFormat::dictionary:
      return write_dictionary(grammar);
  }
  throw InputError("unknown export format; take one from export_formats()");
}

}  // namespace
}  // namespace exporting

std::span<const ExportFormatInfo> export_formats() { return exporting::format_table; }

ExportFormat export_format_named(std::string_view name) {
  std::vector<std::string_view> known;
  for (const ExportFormatInfo& info : export_formats()) {
    if (info.name == name) {
      return info.format;
    }
    known.push_back(info.name);
  }
  throw InputError(fmt::format("there is no export format {}; choose one of {}", quote(name),
                               fmt::join(known, ", ")));
}

ExportAlphabet export_alphabet_named(std::string_view name) {
  if (name == "all") {
    return ExportAlphabet::all;
  }
  if (name == "unicode") {
    return ExportAlphabet::unicode;
  }
  if (name == "ascii") {
    return ExportAlphabet::ascii;
  }
  throw InputError(
      fmt::format("there is no alphabet {}; choose one of all, unicode, ascii", quote(name)));
}

std::string export_grammar(const Grammar& grammar, ExportFormat format,
                           const ExportOptions& options) {
  if (format == ExportFormat::ebnf && options.alphabet == ExportAlphabet::all) {
    return write_ebnf(grammar);
  }
  const bool lists_tokens = format == ExportFormat::dictionary && grammar.lexis;
  Grammar copy = lower(lists_tokens ? exporting::tokens_alone(grammar) : grammar);
  // The project's own formats hold any grammar as it is.
  const bool is_own = format == ExportFormat::ebnf || format == ExportFormat::json;
  if (!is_own || options.alphabet != ExportAlphabet::all) {
    exporting::restrict_alphabet(copy, exporting::characters_of(options.alphabet));
  }
  std::string text = exporting::write_format(std::move(copy), format, options.name);
  if (is_own || text.size() > limits::grammar_bytes) {
    check_readable(text, format == ExportFormat::json, "the export");
  }
  return text;
}

}  // namespace gramlearn
