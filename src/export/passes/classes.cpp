#include <map>
#include <string>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/passes.hpp"
#include "gramlearn/bnf.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {
namespace {

std::u32string as_raw_bytes(std::u32string_view text) {
  std::u32string bytes;
  for (const unsigned char byte : encode(text)) {
    bytes += byte < 0x80 ? byte : raw_byte_base + byte;
  }
  return bytes;
}

// Splits a range of characters with equally long encodings until, in each piece, every byte runs
// through a range whatever the other bytes are.
void add_byte_sequences(char32_t low, char32_t high, std::vector<Expr>& sequences) {
  constexpr unsigned bits_per_byte = 6;
  for (std::size_t trailing = 1; trailing < encoded_size(low); ++trailing) {
    const char32_t mask = (1U << (bits_per_byte * trailing)) - 1;
    if ((low | mask) != (high | mask) && ((low & mask) != 0 || (high & mask) != mask)) {
      const char32_t middle = (low & mask) != 0 ? low | mask : (high & ~mask) - 1;
      add_byte_sequences(low, middle, sequences);
      add_byte_sequences(middle + 1, high, sequences);
      return;
    }
  }
  const std::u32string first = as_raw_bytes({&low, 1});
  const std::u32string last = as_raw_bytes({&high, 1});
  std::vector<Expr> bytes;
  for (std::size_t index = 0; index < first.size(); ++index) {
    bytes.push_back(one_of(CharSet(first[index], last[index])));
  }
  sequences.push_back(concat(std::move(bytes)));
}

Expr class_as_bytes(const CharSet& chars) {
  std::vector<Expr> sequences{one_of(chars & (CharSet(0, 0x7F) | CharSet::raw_bytes()))};
  for (const CharSet& same_length :
       {CharSet(0x80, 0x7FF), CharSet(0x800, 0xFFFF), CharSet(0x10000, max_code_point)}) {
    const CharSet part = chars & same_length & CharSet::unicode();
    for (const auto [low, high] : part.ranges()) {
      add_byte_sequences(low, high, sequences);
    }
  }
  return either(std::move(sequences));
}

Expr class_as_choice(const CharSet& chars) {
  std::vector<Expr> members;
  for (const auto [low, high] : chars.ranges()) {
    for (char32_t code = low; code <= high; ++code) {
      members.push_back(literal({code}));
    }
  }
  return choice(std::move(members));
}

}  // namespace

void name_classes(Grammar& grammar) {
  std::map<CharSet, RuleId> rule_of;
  for (RuleId rule = 0; rule < grammar.rules.size(); ++rule) {
    if (grammar.rules[rule].body.kind == Expr::Kind::chars) {
      rule_of.try_emplace(grammar.rules[rule].body.chars, rule);
    }
  }
  rebuild_rules(grammar, [&](Expr expr, RuleId owner) {
    if (expr.kind != Expr::Kind::chars) {
      return expr;
    }
    const auto [entry, is_new] = rule_of.try_emplace(expr.chars);
    if (is_new) {
      entry->second = add_helper(grammar, owner, "_char", expr).rule;
    }
    return entry->second == owner ? std::move(expr) : reference(entry->second);
  });
}

void spell_as_bytes(Grammar& grammar) {
  name_classes(grammar);
  rebuild_rules(grammar, [](Expr expr, RuleId) {
    expr.text = as_raw_bytes(expr.text);
    return expr.kind == Expr::Kind::chars ? class_as_bytes(expr.chars) : std::move(expr);
  });
}

void expand_operators(Grammar& grammar) {
  name_classes(grammar);
  for (Rule& rule : grammar.rules) {
    if (rule.body.kind == Expr::Kind::chars) {
      rule.body = class_as_choice(rule.body.chars);
    }
  }
  grammar = to_grammar(to_bnf(grammar, Recursion::right));
}

}  // namespace gramlearn::exporting
