#pragma once

// Random grammars, and their languages by brute force. Nothing here uses the plain form, the passes
// or the parser, so it can judge them.

#include <random>
#include <set>
#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn::small {

using Strings = std::set<std::u32string>;

inline Strings concatenation(const Strings& left, const Strings& right, std::size_t max_length) {
  std::vector<std::vector<const std::u32string*>> by_length(max_length + 1);
  for (const std::u32string& second : right) {
    by_length[second.size()].push_back(&second);
  }
  Strings result;
  for (const std::u32string& first : left) {
    for (std::size_t length = 0; first.size() + length <= max_length; ++length) {
      for (const std::u32string* second : by_length[length]) {
        result.insert(first + *second);
      }
    }
  }
  return result;
}

inline Strings strings_of(const Expr& expr, const std::vector<Strings>& rules, std::size_t length) {
  Strings result;
  if (expr.kind == Expr::Kind::rule) {
    result = rules[expr.rule];
  } else if (expr.kind == Expr::Kind::text && expr.text.size() <= length) {
    result = {expr.text};
  } else if (expr.kind == Expr::Kind::chars) {
    for (std::size_t index = 0; index < expr.chars.size() && length > 0; ++index) {
      result.insert({expr.chars.at(index)});
    }
  } else if (expr.kind == Expr::Kind::sequence) {
    result = {U""};
    for (const Expr& part : expr.parts) {
      result = concatenation(result, strings_of(part, rules, length), length);
    }
  } else {
    for (const Expr& part : expr.parts) {
      result.merge(strings_of(part, rules, length));
    }
  }
  if (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::plus) {
    for (std::size_t before = 0; before < result.size();) {
      before = result.size();
      result.merge(concatenation(result, result, length));
    }
  }
  if (expr.kind == Expr::Kind::star || expr.kind == Expr::Kind::optional) {
    result.insert(U"");
  }
  return result;
}

// For each rule, its strings of at most `max_length` characters.
inline std::vector<Strings> languages(const Grammar& grammar, std::size_t max_length) {
  std::vector<Strings> rules(grammar.rules.size());
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t rule = rules.size(); rule-- > 0;) {
      Strings strings = strings_of(grammar.rules[rule].body, rules, max_length);
      grew = grew || strings.size() > rules[rule].size();
      rules[rule] = std::move(strings);
    }
  }
  return rules;
}

inline Strings language(const Grammar& grammar, std::size_t max_length) {
  return languages(grammar, max_length).front();
}

inline std::vector<std::u32string> all_strings(std::u32string_view letters, std::size_t length) {
  std::vector<std::u32string> strings{U""};
  for (std::size_t next = 0; strings[next].size() < length; ++next) {
    for (const char32_t letter : letters) {
      strings.push_back(strings[next] + letter);
    }
  }
  return strings;
}

inline Expr random_expr(std::mt19937& random, std::u32string_view letters, std::size_t rules,
                        int depth) {
  const auto letter = [&] { return letters[random() % letters.size()]; };
  const auto part = [&] { return random_expr(random, letters, rules, depth - 1); };
  switch (depth == 0 ? random() % 10 : random() % 24) {
    case 0:
      return literal(U"");
    case 1:
      return literal({letter(), letter()});
    case 2:
      return one_of(CharSet(letters[0]) | CharSet(letter()));
    case 3:
    case 4:
    case 5:
      return literal({letter()});
    case 6:
    case 7:
    case 8:
    case 9:
      return reference(static_cast<RuleId>(random() % rules));
    case 10:
      return zero_or_one(part());
    case 11:
      return zero_or_more(part());
    case 12:
      return one_or_more(part());
    case 13:
    case 14:
      return sequence({part(), part(), part()});
    case 15:
      return choice({part(), part(), part()});
    default:
      return (random() % 2 == 0 ? sequence : choice)({part(), part()});
  }
}

// Rich in empty rules, cycles, ambiguity, useless rules and recursion of every kind.
inline Grammar random_grammar(std::mt19937& random, std::u32string_view letters = U"ab") {
  Grammar grammar;
  grammar.rules.resize(1 + random() % 5);
  for (std::size_t rule = 0; rule < grammar.rules.size(); ++rule) {
    const auto alternative = [&] { return random_expr(random, letters, grammar.rules.size(), 2); };
    grammar.rules[rule] = {"r" + std::to_string(rule), choice({alternative(), alternative()})};
  }
  return grammar;
}

}  // namespace gramlearn::small
