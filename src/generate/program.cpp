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

}  // namespace

Program::Program(const Bnf& bnf)
    : productions(bnf.productions),
      shortest(cheapest_derivations(
          bnf, 0, [](const CharSet& chars) { return encoded_size(shortest_member(chars)); })),
      empty_tree(empty_trees(bnf)) {
  classes.emplace_back();
  for (const CharSet& chars : bnf.terminals) {
    add_class(chars);
  }
  for (const Production& production : productions) {
    std::uint64_t bytes = 0;
    for (const Symbol symbol : production.body) {
      const bool impossible = bytes == Cheapest::none || min_bytes(symbol) == Cheapest::none;
      bytes = impossible ? Cheapest::none : std::min(bytes + min_bytes(symbol), Cheapest::huge);
    }
    production_bytes.push_back(bytes);
  }
  const std::vector<std::vector<ProductionId>> by_head = productions_by_head(bnf);
  terminal_steps = step_for(static_cast<Symbol>(by_head.size()));
  steps.resize(terminal_steps + bnf.terminals.size());
  sources.resize(steps.size());
  for (std::uint32_t terminal = 0; terminal < bnf.terminals.size(); ++terminal) {
    steps[terminal_steps + terminal].characters = terminal + 1;
  }
  const auto first_choice = static_cast<StepId>(steps.size());
  for (Symbol head = 0; head < static_cast<Symbol>(by_head.size()); ++head) {
    const Choices choices = add_choices(head, by_head[head]);
    steps[step_for(head)].call = choices;
    sources[step_for(head)].callee = head;
  }
  for (StepId step = first_choice, end = steps.size(); step < end; ++step) {
    fill_steps(step, productions[sources[step].production].body);
  }
  quick_steps = steps;
  for (StepId step = 0; step < steps.size(); ++step) {
    write_out_calls(step);
  }
  find_contexts();
}

std::uint64_t Program::min_bytes(Symbol symbol) const {
  if (!is_terminal(symbol)) {
    return shortest.cost.at(symbol);
  }
  const Characters& characters = classes.at(terminal_index(symbol) + 1);
  return characters.all.empty() ? Cheapest::none : encoded_size(characters.shortest);
}

std::uint64_t Program::min_bytes_through(ProductionId production) const {
  const std::uint64_t around = contexts[productions.at(production).head].bytes;
  const std::uint64_t inside = production_bytes[production];
  return around == Cheapest::none || inside == Cheapest::none ? Cheapest::none : around + inside;
}

void Program::add_class(const CharSet& chars) {
  Characters& added = classes.emplace_back();
  added.first_printable = static_cast<std::uint32_t>(printable.size());
  for (const auto [low, high] : chars.ranges()) {
    for (char32_t code = low; code <= std::min<char32_t>(high, '~'); ++code) {
      if (code >= ' ' || code == '\n') {
        printable += static_cast<char>(code);
        ++added.printable_count;
      }
    }
  }
  if (added.printable_count < chars.size()) {
    added.sixteenths_any = added.printable_count == 0 ? 16 : 1;
  }
  added.shortest = chars.empty() ? 0 : shortest_member(chars);
  added.all = chars;
}

Program::StepId Program::add_step(Source source) {
  steps.emplace_back();
  sources.push_back(source);
  return static_cast<StepId>(steps.size() - 1);
}

Program::Choices Program::add_choices(Symbol head, std::vector<ProductionId> candidates) {
  std::erase_if(candidates, [&](ProductionId production) {
    return production_bytes[production] > limits::input_bytes;
  });
  std::ranges::stable_sort(candidates, {}, [&](ProductionId production) {
    return std::pair(production_bytes[production], production != shortest.production[head]);
  });
  Choices choices{static_cast<StepId>(steps.size()), static_cast<std::uint32_t>(candidates.size())};
  for (const ProductionId production : candidates) {
    choices.max_extra = static_cast<std::uint32_t>(production_bytes[production] - min_bytes(head));
    const StepId step = add_step({.production = production});
    steps[step].extra = choices.max_extra;
  }
  return choices;
}

void Program::fill_steps(StepId step, std::span<const Symbol> body) {
  for (const Symbol symbol : body) {
    if (!is_terminal(symbol) && empty_tree[symbol] == EmptyTree::pointless) {
      continue;
    }
    const Step lone = steps[step_for(symbol)];
    std::string text;
    if (classes[lone.characters].all.size() == 1) {
      append_encoded(text, classes[lone.characters].shortest);
    }
    if (steps[step].call.count > 0 || (steps[step].characters > 0 && is_terminal(symbol)) ||
        steps[step].text_size + text.size() > lone.text.size()) {
      const StepId next = add_step({});
      steps[std::exchange(step, next)].next = next;
    }
    if (!is_terminal(symbol)) {
      steps[step].call = lone.call;
      sources[step].callee = symbol;
    } else if (text.empty()) {
      steps[step].characters = lone.characters;
    }
    for (const char byte : text) {
      steps[step].text.at(steps[step].text_size++) = byte;
    }
  }
}

// A step that calls a nonterminal with one production takes over that one's first step, if it fits.
void Program::write_out_calls(StepId step) {
  constexpr int max_levels = 4;
  Step& caller = quick_steps[step];
  for (int level = 0; level < max_levels && caller.call.count == 1; ++level) {
    const Step& callee = steps[caller.call.first];
    if ((caller.characters != 0 && (callee.characters != 0 || callee.text_size > 0)) ||
        (caller.next != idle && callee.next != idle) ||
        caller.text_size + callee.text_size > caller.text.size()) {
      return;
    }
    std::copy_n(callee.text.begin(), callee.text_size, caller.text.begin() + caller.text_size);
    caller.text_size += callee.text_size;
    caller.characters = std::max(caller.characters, callee.characters);
    caller.next = std::max(caller.next, callee.next);
    caller.call = callee.call;
  }
}

// Dijkstra's algorithm from the start symbol.
void Program::find_contexts() {
  using Reached = std::pair<std::uint64_t, Symbol>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
  contexts.resize(shortest.cost.size());
  contexts[start_symbol].bytes = 0;
  for (queue.emplace(0, start_symbol); !queue.empty();) {
    const auto [around, head] = queue.top();
    queue.pop();
    if (around != contexts[head].bytes) {
      continue;
    }
    const Choices& choices = steps[step_for(head)].call;
    for (const Source& alternative : std::span(sources).subspan(choices.first, choices.count)) {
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
