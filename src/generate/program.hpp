#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "generate/empty_trees.hpp"
#include "gramlearn/bnf.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn::generating {

// A grammar compiled for generating. A production is a chain of steps. Every step has the same
// three parts, any of which may be void: write fixed bytes, write a member of a class, call a
// nonterminal. So the loop that runs them has hardly a branch to mispredict, which is what random
// choices cost.
struct Program {
  explicit Program(const Bnf& bnf);

  using StepId = std::uint32_t;
  static constexpr StepId stop = 0;
  static constexpr StepId idle = 1;  // does nothing

  // The first steps of a nonterminal's productions stand together, sorted by `extra`. Following the
  // first of each always ends.
  struct Choices {
    StepId first = 0;
    std::uint32_t count = 0;
    std::uint32_t max_extra = 0;
  };

  struct Step {
    std::array<char, 7> text{};
    std::uint8_t text_size = 0;
    std::uint32_t extra = 0;  // the least bytes its production takes beyond its head's shortest
    std::uint32_t characters = 0;
    Choices call;
    StepId next = idle;
  };

  // What derivations need to know of a step.
  struct Source {
    ProductionId production = 0;
    Symbol callee = 0;
  };

  struct Characters {
    // The ASCII members that are drawn most, and in how many sixteenths any member is drawn
    // instead.
    std::uint32_t first_printable = 0;
    std::uint8_t printable_count = 0;
    std::uint8_t sixteenths_any = 0;
    char32_t shortest = 0;
    CharSet all;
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

  // A step that writes or calls just this symbol.
  [[nodiscard]] StepId step_for(Symbol symbol) const {
    return is_terminal(symbol) ? terminal_steps + terminal_index(symbol) : idle + 1 + symbol;
  }

  std::vector<Production> productions;
  std::string printable = " ";
  std::vector<Characters> classes;  // the void one, then the terminals
  Cheapest shortest;
  std::vector<EmptyTree> empty_tree;  // by nonterminal
  std::vector<std::uint64_t> production_bytes;
  std::vector<Step> steps;
  std::vector<Step> quick_steps;  // the same with calls written out, for when no nodes are wanted
  std::vector<Source> sources;    // by step
  StepId terminal_steps = 0;
  std::vector<Context> contexts;

 private:
  void add_class(const CharSet& chars);
  StepId add_step(Source source);
  Choices add_choices(Symbol head, std::vector<ProductionId> candidates);
  void fill_steps(StepId step, std::span<const Symbol> body);
  void write_out_calls(StepId step);
  void find_contexts();
};

}  // namespace gramlearn::generating
