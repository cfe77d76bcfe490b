// ANTLR's lexer takes the longest match whatever the parser expects, so every token is a single
// character and no two tokens overlap. Characters that the grammar never tells apart share a token.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::exporting {
namespace {

constexpr std::string_view antlr_reserved =
    // ANTLR's own words, the entry rule, and members of the generated classes
    "start grammar lexer parser import fragment options tokens channels mode returns locals throws "
    "catch finally rule action sempred precpred match consume reset state text children depth "
    "accept "
    "stop exception clone finalize notify wait atn self "
    // Java
    "abstract assert boolean break byte case char class const continue default do double else enum "
    "extends false final float for goto if implements instanceof int interface long native new "
    "null "
    "package private protected public return short static strictfp super switch synchronized this "
    "throw transient true try void volatile while "
    // Python, which Grammarinator also generates
    "and as async await def del elif except from global in is lambda nonlocal not or pass raise "
    "with "
    "yield abs all any apply bin bool buffer bytearray callable chr classmethod coerce compile "
    "complex delattr dict dir divmod enumerate eval execfile file filter format frozenset getattr "
    "globals hasattr hash help hex id input intern isinstance issubclass iter len list map max "
    "memoryview min next object oct open ord pow print property range raw_input reduce reload repr "
    "reversed round set setattr slice sorted staticmethod str sum tuple type unichr unicode vars "
    "zip";

std::string antlr_escape(char32_t code, std::u32string_view special) {
  const std::uint32_t number = code;
  if (code > 0xFFFF) {
    return fmt::format("\\u{{{:X}}}", number);
  }
  std::string escape = python_escape(code, special);
  return escape.starts_with("\\x") ? fmt::format("\\u{:04X}", number) : escape;
}

std::string antlr_literal(char32_t code) {
  return code == '\'' ? R"('\'')" : '\'' + antlr_escape(code, {}) + '\'';
}

// The coarsest partition of the alphabet in which every class, and every character of text, is a
// union of blocks.
class TokenPartition {
 public:
  explicit TokenPartition(const Grammar& grammar) {
    std::set<CharSet> sets;
    for (const Rule& rule : grammar.rules) {
      for_each_expr(rule.body, [&](const Expr& expr) {
        sets.insert(expr.chars);
        for (const char32_t code : expr.text) {
          sets.emplace(code);
        }
      });
    }
    for (const CharSet& set : sets) {
      for (const auto [low, high] : set.ranges()) {
        block_from_[low] = block_from_[high + 1] = outside;
      }
    }
    std::size_t blocks = outside;
    for (const CharSet& set : sets) {
      std::map<std::size_t, std::size_t> inner_part;
      for_each_interval(set, [&](std::size_t& block) {
        const auto [entry, is_new] = inner_part.try_emplace(block, blocks + 1);
        blocks += is_new ? 1 : 0;
        block = entry->second;
      });
    }
    name_blocks();
  }

  std::vector<std::string> tokens_of(const CharSet& chars) {
    std::vector<std::string> tokens;
    std::set<std::size_t> seen;
    for_each_interval(chars, [&](std::size_t block) {
      if (seen.insert(block).second) {
        tokens.push_back(token_of_[block]);
      }
    });
    return tokens;
  }

  [[nodiscard]] const std::string& lexer_rules() const { return lexer_rules_; }

 private:
  template <typename Visit>
  void for_each_interval(const CharSet& set, Visit visit) {
    for (const auto [low, high] : set.ranges()) {
      for (auto interval = block_from_.find(low); interval->first <= high; ++interval) {
        visit(interval->second);
      }
    }
  }

  void name_blocks() {
    std::map<std::size_t, std::vector<CharSet::Range>> ranges;
    for (auto interval = block_from_.begin(); interval != block_from_.end(); ++interval) {
      if (interval->second != outside) {
        ranges[interval->second].push_back({interval->first, std::next(interval)->first - 1});
      }
    }
    std::size_t named = 0;
    for (auto& [block, members] : ranges) {
      const CharSet chars(std::move(members));
      if (chars.size() == 1) {
        token_of_[block] = antlr_literal(chars.at(0));
        continue;
      }
      token_of_[block] = fmt::format("CHAR_{}", ++named);
      const auto spell = [](char32_t code) {
        return code == '-' || code == ']' ? std::string{'\\', static_cast<char>(code)}
                                          : antlr_escape(code, {});
      };
      lexer_rules_ += fmt::format("{} : [{}] ;\n", token_of_[block], write_ranges(chars, spell));
    }
  }

  static constexpr std::size_t outside = 0;

  std::map<char32_t, std::size_t> block_from_;  // each entry holds up to the next
  std::map<std::size_t, std::string> token_of_;
  std::string lexer_rules_;
};

// ANTLR warns of x? for a nullable x. With no cycle left, x cannot owe that to this very mark.
void drop_needless_options(Grammar& grammar) {
  const std::vector<bool> nullable_rules = nullable(to_bnf(grammar));
  rebuild_rules(grammar, [&](Expr expr, RuleId) {
    const bool is_needless =
        expr.kind == Expr::Kind::optional && is_nullable(expr.parts[0], nullable_rules);
    return std::move(is_needless ? expr.parts[0] : expr);
  });
}

void check_grammar_name(std::string_view name) {
  const auto is_allowed = [](unsigned char byte) { return is_ascii_alnum(byte) || byte == '_'; };
  const bool is_reserved =
      fmt::format(" {} ", antlr_reserved).find(fmt::format(" {} ", name)) != std::string::npos;
  if (name.empty() || !is_ascii_letter(name[0]) || !std::ranges::all_of(name, is_allowed) ||
      is_reserved) {
    throw InputError(fmt::format(
        "{} cannot name an ANTLR grammar, which is named like its file; use a capital letter, then "
        "letters, digits and underscores, as in Json.g4",
        quote(name)));
  }
}

}  // namespace

std::string write_antlr4(Grammar grammar, std::string_view name) {
  check_grammar_name(name);
  name_classes(grammar);
  drop_needless_options(grammar);
  split_large_rules(grammar);
  mangle_names(grammar, {.reserved = antlr_reserved});
  TokenPartition partition(grammar);
  const Notation notation{
      .define = " : ",
      .end = " ;\n",
      .text_as_sequence =
          [](std::u32string_view text) {
            std::vector<std::string> tokens;
            std::ranges::transform(text, std::back_inserter(tokens), antlr_literal);
            return tokens;
          },
      .class_as_choice = [&](const CharSet& chars) { return partition.tokens_of(chars); }};
  return fmt::format(
      "{}grammar {};\n\nstart : {} EOF ;\n{}\n{}"
      "// Without this token the lexer would drop unknown characters.\nOTHER : . ;\n",
      raw_bytes_comment(grammar, "// ", "\n"), name, grammar.rules[0].name,
      write_rules(grammar, notation), partition.lexer_rules());
}

}  // namespace gramlearn::exporting
