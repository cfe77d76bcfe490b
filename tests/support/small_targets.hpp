#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// Small languages that both exact learners must learn, with their proven bounds.
namespace gramlearn::support {

struct Target {
  std::string name;
  std::string text;
  std::size_t k;
  std::optional<std::size_t> yokomori_positives;  // none: learned, but outside the proof
  bool needs_helpers = false;
};

inline const std::vector<Target> targets{
    {"OneLetter", R"(S ::= "a")", 0, 0},
    {"PrefixTerms", R"(S ::= "b" | "a" S S)", 2, 0},
    {"AnBn", R"(S ::= "ab" | "a" S "b")", 1, 2},
    {"Regular", "S ::= [a] S | [b] S | [a] A \n A ::= [b] B \n B ::= [b]", 1, 3},
    {"Dyck", R"(S ::= "" | "a" S "b" S)", 2, 1},
    {"Cycles", "S ::= A | [a] S [b] \n A ::= B | \"\" \n B ::= S | [c] B", 1, 2},
    {"Example",
     "S ::= [a] A D | [a] D \n A ::= [a] A B | [a] B \n D ::= [b] C A \n B ::= [b] \n C ::= [c]", 2,
     4},
    {"Arithmetic", "S ::= S [+] T | T \n T ::= T [*] F | F \n F ::= [(] S [)] | [a]", 2,
     std::nullopt},
    {"OddPalindromes", R"(S ::= "a" | "b" | "a" S "a" | "b" S "b")", 1, 0, true},
    {"EvenPalindromes", R"(S ::= "" | "a" S "a" | "b" S "b")", 1, 0, true},
    {"Doubling", "S ::= A A \n A ::= B B \n B ::= C C \n C ::= D D \n D ::= E E \n E ::= \"\"", 2,
     0},
};

}  // namespace gramlearn::support
