#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn::generating {

// A grammar compiled for generating. Each production is a list of steps; a step writes up to seven
// fixed bytes and then does one thing more, so that most productions take one or two steps.
struct Program {
  explicit Program(const Bnf& bnf);

  enum class Action : std::uint8_t { none, character, call };

  struct Step {
    std::array<char, 7> text{};
    std::uint8_t text_size = 0;
    std::uint32_t operand = 0;  // a terminal's index, or a nonterminal
    Action action = Action::none;
    bool last = false;  // in its production
  };

  struct Alternative {
    std::uint32_t extra;  // the least bytes it takes beyond its head's shortest string
    std::uint32_t first_step;
    ProductionId production;
  };

  // A nonterminal's alternatives are sorted by `extra`; following first ones always ends.
  struct Choices {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t max_extra = 0;
  };

  struct Characters {
    std::string printable;  // the ASCII members that are drawn most
    CharSet all;
    char32_t shortest = 0;
  };

  // Where a nonterminal stands in the shortest sentence that uses it.
  struct Context {
    std::uint64_t bytes = Cheapest::none;  // of the text around it
    ProductionId parent = 0;
    std::uint32_t index = 0;
  };

  [[nodiscard]] std::uint64_t min_bytes(Symbol symbol) const;
  // Cheapest::none if no sentence uses the production.
  [[nodiscard]] std::uint64_t min_bytes_through(ProductionId production) const;

  std::vector<Production> productions;
  std::vector<Characters> terminals;
  Cheapest shortest;
  std::vector<std::uint64_t> production_bytes;
  std::vector<Step> steps;
  std::vector<Alternative> alternatives;
  std::vector<Choices> choices;
  std::vector<Context> contexts;

 private:
  void add_alternatives(Symbol head, std::vector<ProductionId> candidates);
  void add_steps(std::span<const Symbol> body);
  void find_contexts();
};

}  // namespace gramlearn::generating
