// {"start": "S", "rules": {"S": [[SYMBOL, ...], ...], ...}}, where SYMBOL is {"rule": NAME},
// {"text": STRING} or {"chars": [[LOW, HIGH], ...]}.

#include <fmt/core.h>

#include <span>
#include <utility>

#include "formats/byte_order_mark.hpp"
#include "formats/json_reader.hpp"
#include "formats/rule_table.hpp"
#include "gramlearn/bnf.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"
#include "grammar/unique_names.hpp"

namespace gramlearn {
namespace {

class PlainJsonReader {
 public:
  PlainJsonReader(std::string_view text, std::string_view source)
      : json_(text, source, "see the plain JSON format in docs/grammars.md"),
        table_(text, source) {}

  Grammar read() && {
    std::optional<RuleId> start;
    const std::size_t begin = json_.offset();
    json_.object([&](const std::u32string& key, std::size_t offset) {
      if (key == U"start") {
        start = mention();
      } else if (key == U"rules") {
        json_.object([&](const std::u32string& name, std::size_t at) {
          table_.define(encode(name), at, alternatives());
        });
      } else {
        json_.fail(offset, R"(expected the key "start" or "rules")");
      }
    });
    json_.end();
    if (!start) {
      json_.fail(begin, R"(the key "start" is missing)");
    }
    return std::move(table_).finish(start);
  }

 private:
  RuleId mention() {
    const std::size_t offset = json_.offset();
    return table_.mention(encode(json_.string()), offset);
  }

  Expr alternatives() {
    std::vector<Expr> bodies;
    json_.array([&] {
      std::vector<Expr> body;
      json_.array([&] { body.push_back(symbol()); });
      bodies.push_back(sequence(std::move(body)));
    });
    return choice(std::move(bodies));
  }

  Expr symbol() {
    constexpr std::string_view shape = R"(a symbol has one key: "rule", "text" or "chars")";
    const std::size_t begin = json_.offset();
    std::optional<Expr> symbol;
    json_.object([&](const std::u32string& key, std::size_t offset) {
      if (!symbol && key == U"rule") {
        symbol = reference(mention());
      } else if (!symbol && key == U"text") {
        symbol = literal(json_.string());
      } else if (!symbol && key == U"chars") {
        symbol = one_of(chars());
      } else {
        json_.fail(offset, shape);
      }
    });
    if (!symbol) {
      json_.fail(begin, shape);
    }
    return std::move(*symbol);
  }

  CharSet chars() {
    std::vector<CharSet::Range> ranges;
    json_.array([&] {
      const std::size_t begin = json_.offset();
      std::vector<char32_t> ends;
      json_.array([&] { ends.push_back(json_.number()); });
      if (ends.size() != 2 || ends[0] > ends[1] || ends[1] > max_code_point) {
        json_.fail(begin, "a range is [LOW, HIGH] with LOW <= HIGH <= 1114111");
      }
      ranges.push_back({ends[0], ends[1]});
    });
    return CharSet(std::move(ranges));
  }

  JsonReader json_;
  RuleTable table_;
};

std::string json_ranges(const CharSet& chars) {
  std::string ranges;
  for (const auto [low, high] : chars.ranges()) {
    ranges += fmt::format("{}[{}, {}]", ranges.empty() ? "" : ", ", static_cast<unsigned>(low),
                          static_cast<unsigned>(high));
  }
  return ranges;
}

// Raw bytes are written as "chars", since many JSON readers refuse lone surrogates in strings.
std::string json_body(const Bnf& bnf, const std::vector<std::string>& names,
                      std::span<const Symbol> body) {
  const auto is_text = [&](Symbol symbol) {
    return is_terminal(symbol) && bnf.terminals[terminal_index(symbol)].size() == 1 &&
           !is_raw_byte(bnf.terminals[terminal_index(symbol)].at(0));
  };
  std::string out;
  for (auto symbol = body.begin(); symbol != body.end();) {
    out += out.empty() ? "" : ", ";
    std::string text;
    for (; symbol != body.end() && is_text(*symbol); ++symbol) {
      append_encoded(text, bnf.terminals[terminal_index(*symbol)].at(0));
    }
    if (!text.empty()) {
      out += R"({"text": )" + quote_json(text) + '}';
    } else if (is_terminal(*symbol)) {
      out += R"({"chars": [)" + json_ranges(bnf.terminals[terminal_index(*symbol++)]) + "]}";
    } else {
      out += R"({"rule": )" + names[*symbol++] + '}';
    }
  }
  return out;
}

}  // namespace

Grammar read_json(std::string_view text, std::string_view source) {
  return PlainJsonReader(grammar_text(text, source), source).read();
}

std::string write_json(const Grammar& grammar, JsonRules rules) {
  Bnf bnf = grammar.lexis ? to_bnf(lower(grammar)) : to_bnf(grammar);
  if (rules == JsonRules::useful) {
    bnf = trim(bnf);
  }
  UniqueNames unique;
  std::vector<std::string> names;
  for (const Nonterminal& nonterminal : bnf.nonterminals) {
    names.push_back(quote_json(unique.take(nonterminal.name)));
  }
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(bnf);
  std::string out = R"({"start": )" + names[start_symbol] + R"(, "rules": {)";
  for (std::size_t head = 0; head < names.size(); ++head) {
    out += (head == 0 ? "\n " : ",\n ") + names[head] + ": [";
    for (const ProductionId production : by_head[head]) {
      out += production == by_head[head].front() ? "\n  [" : ",\n  [";
      out += json_body(bnf, names, bnf.productions[production].body) + ']';
    }
    out += ']';
  }
  return out + "\n}}\n";
}

}  // namespace gramlearn
