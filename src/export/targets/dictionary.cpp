// A token is a literal, or a string of a short fixed phrase such as "<" "="? or "\\" [nt].

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "export/expressions.hpp"
#include "export/notation.hpp"
#include "export/targets.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::exporting {
namespace {

using Spellings = std::vector<std::string>;

constexpr std::size_t max_spellings = 16;
constexpr std::size_t max_token_bytes = 64;  // libFuzzer's limit; that of AFL++ is 128

class TokenCollector {
 public:
  void collect(const Expr& expr) {
    if (const std::optional<Spellings> spellings = spell(expr)) {
      add(*spellings);
    }
  }

  [[nodiscard]] const std::set<std::string>& tokens() const { return tokens_; }

 private:
  // The strings of `expr` if they are few. Otherwise the tokens inside it have been added.
  std::optional<Spellings> spell(const Expr& expr) {
    switch (expr.kind) {
      case Expr::Kind::text:
        return Spellings{encode(expr.text)};
      case Expr::Kind::chars:
        return spell_class(expr.chars);
      case Expr::Kind::sequence:
        return spell_sequence(expr);
      case Expr::Kind::choice:
      case Expr::Kind::optional:
        return spell_choice(expr);
      default:
        for (const Expr& part : expr.parts) {
          collect(part);
        }
        return std::nullopt;
    }
  }

  std::optional<Spellings> spell_class(const CharSet& chars) {
    if (chars.size() > max_spellings) {
      return std::nullopt;
    }
    Spellings members;
    for (std::size_t index = 0; index < chars.size(); ++index) {
      members.push_back(encode(std::u32string{chars.at(index)}));
    }
    // White space ends a token, and a fuzzer finds digits by itself.
    if (chars.contains(' ') || chars.contains('\t') || chars.contains('\n')) {
      add(members);
      return std::nullopt;
    }
    return chars.contains('1') && chars.contains('2') ? std::nullopt : std::optional(members);
  }

  std::optional<Spellings> spell_sequence(const Expr& expr) {
    Spellings run{""};
    bool is_whole = true;
    for (const Expr& item : expr.parts) {
      const std::optional<Spellings> next = spell(item);
      if (!next || run.size() * next->size() > max_spellings || run[0].size() > max_token_bytes) {
        add(std::exchange(run, next.value_or(Spellings{""})));
        is_whole = false;
        continue;
      }
      for (const std::string& front : std::exchange(run, {})) {
        for (const std::string& back : *next) {
          run.push_back(front + back);
        }
      }
    }
    return whole_or_added(std::move(run), is_whole);
  }

  std::optional<Spellings> spell_choice(const Expr& expr) {
    Spellings all(expr.kind == Expr::Kind::optional ? 1 : 0);
    bool is_whole = true;
    for (const Expr& part : expr.parts) {
      if (const std::optional<Spellings> some = spell(part)) {
        all.insert(all.end(), some->begin(), some->end());
      } else {
        is_whole = false;
      }
    }
    is_whole &= all.size() <= max_spellings;
    return whole_or_added(std::move(all), is_whole);
  }

  std::optional<Spellings> whole_or_added(Spellings spellings, bool is_whole) {
    if (is_whole) {
      return spellings;
    }
    add(spellings);
    return std::nullopt;
  }

  void add(const Spellings& spellings) {
    for (const std::string& bytes : spellings) {
      for (std::size_t begin = 0; begin < bytes.size(); begin += max_token_bytes) {
        tokens_.insert(bytes.substr(begin, max_token_bytes));
      }
    }
  }

  std::set<std::string> tokens_;
};

std::string dictionary_value(std::string_view token) {
  std::string value;
  for (const unsigned char byte : token) {
    if (!is_printable_ascii(byte)) {
      value += fmt::format("\\x{:02X}", byte);
    } else {
      value.append(byte == '"' || byte == '\\' ? 1 : 0, '\\') += static_cast<char>(byte);
    }
  }
  return value;
}

}  // namespace

std::string write_dictionary(const Grammar& grammar) {
  TokenCollector collector;
  for (const Rule& rule : grammar.rules) {
    collector.collect(rule.body);
    for_each_expr(rule.body, [&](const Expr& expr) {
      if (expr.text.size() > 1) {
        collector.collect(expr);
      }
    });
  }
  if (collector.tokens().empty()) {
    throw InputError(
        "the grammar has no fixed text, and fuzzers refuse an empty dictionary; fuzz without one");
  }
  std::string text;
  std::size_t number = 0;
  for (const std::string& token : collector.tokens()) {
    text += fmt::format("token_{}=\"{}\"\n", ++number, dictionary_value(token));
  }
  return text;
}

}  // namespace gramlearn::exporting
