#include "generate/program.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::generating {
namespace {

char32_t shortest_member(const CharSet& chars) {
  if (chars.at(0) < 0x80) {
    return chars.at(0);
  }
  const CharSet raw = chars & CharSet::raw_bytes();
  return (raw.empty() ? chars : raw).at(0);
}

Program::Characters characters_of(const CharSet& chars) {
  if (chars.empty()) {
    return {};
  }
  Program::Characters characters{.all = chars, .shortest = shortest_member(chars)};
  for (const auto [low, high] : chars.ranges()) {
    for (char32_t code = low; code <= std::min<char32_t>(high, '~'); ++code) {
      if (code >= ' ' || code == '\n') {
        characters.printable += static_cast<char>(code);
      }
    }
  }
  return characters;
}

}  // namespace

Program::Program(const Bnf& bnf)
    : productions(bnf.productions), shortest(cheapest_derivations(bnf, 0, [](const CharSet& chars) {
        return encoded_size(shortest_member(chars));
      })) {
  for (const CharSet& chars : bnf.terminals) {
    terminals.push_back(characters_of(chars));
  }
  for (const Production& production : productions) {
    std::uint64_t bytes = 0;
    for (const Symbol symbol : production.body) {
      const bool impossible = bytes == Cheapest::none || min_bytes(symbol) == Cheapest::none;
      bytes = impossible ? Cheapest::none : std::min(bytes + min_bytes(symbol), Cheapest::huge);
    }
    production_bytes.push_back(bytes);
  }
  for (std::vector<ProductionId>& candidates : productions_by_head(bnf)) {
    add_alternatives(static_cast<Symbol>(choices.size()), std::move(candidates));
  }
  find_contexts();
}

std::uint64_t Program::min_bytes(Symbol symbol) const {
  if (!is_terminal(symbol)) {
    return shortest.cost.at(symbol);
  }
  const Characters& characters = terminals.at(terminal_index(symbol));
  return characters.all.empty() ? Cheapest::none : encoded_size(characters.shortest);
}

std::uint64_t Program::min_bytes_through(ProductionId production) const {
  const std::uint64_t around = contexts[productions.at(production).head].bytes;
  const std::uint64_t inside = production_bytes[production];
  return around == Cheapest::none || inside == Cheapest::none ? Cheapest::none : around + inside;
}

void Program::add_alternatives(Symbol head, std::vector<ProductionId> candidates) {
  std::erase_if(candidates, [&](ProductionId production) {
    return production_bytes[production] > limits::input_bytes;
  });
  std::ranges::stable_sort(candidates, {}, [&](ProductionId production) {
    return std::pair(production_bytes[production], production != shortest.production[head]);
  });
  Choices& added = choices.emplace_back(Choices{static_cast<std::uint32_t>(alternatives.size()),
                                                static_cast<std::uint32_t>(candidates.size())});
  for (const ProductionId production : candidates) {
    added.max_extra = static_cast<std::uint32_t>(production_bytes[production] - min_bytes(head));
    alternatives.push_back({added.max_extra, static_cast<std::uint32_t>(steps.size()), production});
    add_steps(productions[production].body);
  }
}

void Program::add_steps(std::span<const Symbol> body) {
  steps.emplace_back();
  for (const Symbol symbol : body) {
    std::string text;
    if (is_terminal(symbol) && terminals[terminal_index(symbol)].all.size() == 1) {
      append_encoded(text, terminals[terminal_index(symbol)].shortest);
    }
    if (steps.back().action != Action::none ||
        steps.back().text_size + text.size() > steps.back().text.size()) {
      steps.emplace_back();
    }
    Step& step = steps.back();
    if (text.empty()) {
      step.action = is_terminal(symbol) ? Action::character : Action::call;
      step.operand =
          static_cast<std::uint32_t>(is_terminal(symbol) ? terminal_index(symbol) : symbol);
    }
    for (const char byte : text) {
      step.text.at(step.text_size++) = byte;
    }
  }
  steps.back().last = true;
}

// Dijkstra's algorithm from the start symbol.
void Program::find_contexts() {
  using Reached = std::pair<std::uint64_t, Symbol>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
  contexts.resize(choices.size());
  contexts[start_symbol].bytes = 0;
  for (queue.emplace(0, start_symbol); !queue.empty();) {
    const auto [around, head] = queue.top();
    queue.pop();
    if (around != contexts[head].bytes) {
      continue;
    }
    for (const Alternative& alternative :
         std::span(alternatives).subspan(choices[head].first, choices[head].count)) {
      const std::vector<Symbol>& body = productions[alternative.production].body;
      for (std::uint32_t index = 0; index < body.size(); ++index) {
        const Symbol symbol = body[index];
        const std::uint64_t bytes =
            around + production_bytes[alternative.production] - min_bytes(symbol);
        if (!is_terminal(symbol) && bytes < contexts[symbol].bytes) {
          contexts[symbol] = {bytes, alternative.production, index};
          queue.emplace(bytes, symbol);
        }
      }
    }
  }
}

}  // namespace gramlearn::generating
