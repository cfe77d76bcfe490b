// The grammar fuzzers take plain productions: no classes, groups or repetition.

#include <fmt/format.h>

#include <functional>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {
namespace {

// Also valid Python, which would not join a pair of escaped surrogates.
std::string json_or_python_string(std::u32string_view text) {
  std::string quoted = "\"";
  for (const char32_t code : text) {
    const std::string bytes = encode({&code, 1});
    const std::string escaped = quote_json(bytes);
    quoted += code > 0xFFFF ? bytes : escaped.substr(1, escaped.size() - 2);
  }
  return quoted + '"';
}

// An alternative as one string, with rule names between brackets.
struct Template {
  char32_t open;
  char32_t close;
  // A character that has no escape. It stands alone in a rule of this name.
  char32_t unsafe;
  std::u32string_view unsafe_rule;
  std::u32string_view backslashed;

  [[nodiscard]] std::u32string fill(const Expr& alternative, const Grammar& grammar) const {
    std::u32string text;
    for (const Expr& item : items_of(alternative)) {
      if (item.kind == Expr::Kind::rule) {
        text += open + decode(grammar.rules[item.rule].name) + close;
      }
      for (const char32_t code : item.text) {
        if (code == unsafe) {
          text += open + std::u32string(unsafe_rule) + close;
        } else {
          text.append(backslashed.find(code) == std::u32string_view::npos ? 0 : 1, '\\') += code;
        }
      }
    }
    return text;
  }
};

std::string json_member(std::string_view name, const std::vector<std::string>& alternatives) {
  return fmt::format("  \"<{}>\": [{}]", name, fmt::join(alternatives, ", "));
}

// Each production as `spell` writes it, from its head and its body.
std::vector<std::string> nautilus_rules(
    Grammar grammar, std::string_view start,
    const std::function<std::string(std::string_view, std::u32string_view)>& spell) {
  expand_operators(grammar);
  mangle_names(grammar, {.upper_case = true, .reserved = "start root backslash"});
  const Template format{'{', '}', '\\', U"BACKSLASH", U"{}"};
  std::vector<std::string> rules{spell(start, format.fill(reference(0), grammar))};
  for (const Rule& rule : grammar.rules) {
    for (const Expr& alternative : alternatives_of(rule.body)) {
      rules.push_back(spell(rule.name, format.fill(alternative, grammar)));
    }
  }
  if (alphabet_of(grammar).contains('\\')) {
    rules.push_back(spell("BACKSLASH", U"\\"));
  }
  return rules;
}

}  // namespace

// Grammar-Mutator parses its seeds through ANTLR, so each terminal is one character. That also
// keeps any of them from being taken for the name of a rule.
std::string write_grammar_mutator(Grammar grammar) {
  expand_operators(grammar);
  mangle_names(grammar, {.reserved = "start"});
  const auto key = [&](RuleId rule) { return fmt::format("\"<{}>\"", grammar.rules[rule].name); };
  std::vector<std::string> members{json_member("start", {'[' + key(0) + ']'})};
  for (const Rule& rule : grammar.rules) {
    std::vector<std::string> alternatives;
    for (const Expr& alternative : alternatives_of(rule.body)) {
      std::vector<std::string> tokens;
      for (const Expr& item : items_of(alternative)) {
        if (item.kind == Expr::Kind::rule) {
          tokens.push_back(key(item.rule));
        }
        for (const char32_t code : item.text) {
          tokens.push_back(json_or_python_string({&code, 1}));
        }
      }
      alternatives.push_back(fmt::format("[{}]", fmt::join(tokens, ", ")));
    }
    members.push_back(json_member(rule.name, alternatives));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

std::string write_nautilus(Grammar grammar) {
  spell_as_bytes(grammar);
  const auto call = [](std::string_view head, std::u32string_view body) {
    std::u32string bytes;
    for (const unsigned char byte : encode(body)) {
      bytes += byte;
    }
    return fmt::format("ctx.rule(\"{}\", b{})\n", head, python_string(bytes));
  };
  return fmt::to_string(fmt::join(nautilus_rules(std::move(grammar), "START", call), ""));
}

// Nautilus itself adds START in front of the first rule of a JSON file.
std::string write_nautilus_json(Grammar grammar) {
  const auto pair = [](std::string_view head, std::u32string_view body) {
    return fmt::format("  [\"{}\", {}]", head, json_or_python_string(body));
  };
  return fmt::format("[\n{}\n]\n",
                     fmt::join(nautilus_rules(std::move(grammar), "ROOT", pair), ",\n"));
}

std::string write_fuzzingbook(Grammar grammar) {
  expand_operators(grammar);
  mangle_names(grammar, {.separator = '-', .reserved = "start less_than"});
  const Template format{'<', '>', '<', U"less-than", {}};
  const auto expansion = [&](const Expr& alternative) {
    return json_or_python_string(format.fill(alternative, grammar));
  };
  std::vector<std::string> members{json_member("start", {expansion(reference(0))})};
  for (const Rule& rule : grammar.rules) {
    std::vector<std::string> alternatives;
    for (const Expr& alternative : alternatives_of(rule.body)) {
      alternatives.push_back(expansion(alternative));
    }
    members.push_back(json_member(rule.name, alternatives));
  }
  if (alphabet_of(grammar).contains('<')) {
    members.push_back(json_member("less-than", {R"("<")"}));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

}  // namespace gramlearn::exporting
