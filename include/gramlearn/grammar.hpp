#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gramlearn/char_set.hpp"

namespace gramlearn {

using RuleId = std::uint32_t;

// The right side of a rule. An empty sequence is the empty string; an empty choice matches nothing.
struct Expr {
  enum class Kind : std::uint8_t { text, chars, rule, sequence, choice, optional, star, plus };

  Kind kind = Kind::sequence;
  std::u32string text;      // Kind::text; never empty
  CharSet chars;            // Kind::chars
  RuleId rule = 0;          // Kind::rule
  std::vector<Expr> parts;  // any number for sequence and choice; one for optional, star and plus

  bool operator==(const Expr&) const = default;
};

// These flatten nested sequences and choices, and unwrap those of one part.
Expr literal(std::u32string text);
Expr one_of(CharSet chars);
Expr reference(RuleId rule);
Expr sequence(std::vector<Expr> parts);
Expr choice(std::vector<Expr> parts);
Expr zero_or_one(Expr part);
Expr zero_or_more(Expr part);
Expr one_or_more(Expr part);

struct Rule {
  std::string name;
  Expr body;

  bool operator==(const Rule&) const = default;
};

// A context-free grammar over code points. The first rule is the start.
struct Grammar {
  std::vector<Rule> rules;

  bool operator==(const Grammar&) const = default;
};

}  // namespace gramlearn
