#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "gramlearn/bnf.hpp"
#include "gramlearn/derivation.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

struct ParseOptions {
  Symbol start = start_symbol;
  bool derivation = false;
  // Polled during a long parse; true ends it with Stopped.
  std::function<bool()> interrupted;
};

struct ParseResult {
  bool accepted = false;
  // One derivation of an accepted text, if it was asked for; always the same one.
  Derivation derivation;

  // For a rejected text: the length of its longest prefix that begins some sentence, the characters
  // that could follow that prefix, and whether the prefix is a sentence itself.
  std::size_t error_offset = 0;
  CharSet expected;
  bool expected_end = false;
};

// Parses with any context-free grammar: empty rules, cycles, ambiguity, left and right recursion.
// Time is linear for LR(k) grammars and at worst cubic. A parser gets faster as it is reused, and
// so serves one thread at a time. It throws InputError beyond the limits of limits.hpp.
class Parser {
 public:
  // `interrupted` serves every parse that brings none of its own.
  explicit Parser(Bnf bnf, std::function<bool()> interrupted = {});
  explicit Parser(const Grammar& grammar, const std::function<bool()>& interrupted = {})
      : Parser(to_bnf(grammar, Recursion::left, interrupted), interrupted) {}
  Parser(Parser&&) noexcept;
  Parser& operator=(Parser&&) noexcept;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  // What the symbols and productions of a derivation refer to.
  [[nodiscard]] const Bnf& bnf() const;

  // Offsets in the result count bytes for the first form and code points for the second.
  ParseResult parse(std::string_view bytes, const ParseOptions& options = {});
  ParseResult parse(std::u32string_view text, const ParseOptions& options = {});

  bool accepts(std::string_view bytes, Symbol start = start_symbol);
  bool accepts(std::u32string_view text, Symbol start = start_symbol);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

// The place and cause of a rejection of `bytes`, which came from the file `source`.
std::string describe_rejection(const ParseResult& result, std::string_view bytes,
                               std::string_view source);

}  // namespace gramlearn
