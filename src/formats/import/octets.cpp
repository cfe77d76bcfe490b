// Inputs are read as UTF-8, so the bytes C3 A9 reach a grammar as the one character é, even where
// two rules match one byte each. The grammar is therefore multiplied with a UTF-8 decoder, as in
// the triple construction of Bar-Hillel, Perles and Shamir. A state of the decoder holds the
// terminals that have matched the first bytes of a character; the terminal for the last byte then
// matches the whole character. Only the states that the grammar can reach are made.

#include "formats/import/octets.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "gramlearn/passes.hpp"
#include "gramlearn/text.hpp"
#include "grammar/unique_names.hpp"

namespace gramlearn {
namespace {

// The possible values of each byte of a character.
using Octets = std::vector<CharSet>;

// By the length of a character in UTF-8.
constexpr std::array<CharSet::Range, 5> utf8_leads{
    {{}, {}, {0xC2, 0xDF}, {0xE0, 0xEF}, {0xF0, 0xF4}}};
constexpr std::array<CharSet::Range, 5> utf8_codes{
    {{}, {}, {0x80, 0x7FF}, {0x800, 0xFFFF}, {0x10000, 0x10FFFF}}};

CharSet characters_of_one(const CharSet& bytes) {
  CharSet chars = bytes & CharSet(0, 0x7F);
  const CharSet high = bytes - chars;
  for (const CharSet::Range range : high.ranges()) {
    chars |= CharSet(raw_byte_base + range.low, raw_byte_base + range.high);
  }
  return chars;
}

CharSet characters_of_several(const Octets& bytes) {
  constexpr unsigned bits_per_byte = 6;
  const std::size_t length = bytes.size();
  const CharSet leads = bytes[0] & CharSet({utf8_leads.at(length)});
  std::vector<CharSet::Range> codes;
  for (const CharSet::Range lead : leads.ranges()) {
    codes.push_back({lead.low & (0x7FU >> length), lead.high & (0x7FU >> length)});
  }
  for (std::size_t i = 1; i < length; ++i) {
    std::vector<CharSet::Range> longer;
    for (const CharSet::Range starts : codes) {
      for (char32_t start = starts.low; start <= starts.high; ++start) {
        for (const CharSet::Range next : bytes[i].ranges()) {
          longer.push_back({start << bits_per_byte | (next.low - 0x80),
                            start << bits_per_byte | (next.high - 0x80)});
        }
      }
    }
    codes = std::move(longer);
  }
  return CharSet(std::move(codes)) & CharSet({utf8_codes.at(length)}) & CharSet::unicode();
}

class OctetDecoder {
 public:
  explicit OctetDecoder(Bnf bytes)
      : bytes_(std::move(bytes)), by_head_(productions_by_head(bytes_)) {}

  std::optional<Bnf> run() && {
    constexpr std::size_t max_work = 2'000'000;
    phrase(start_symbol, 0, 0);
    call(start_symbol, 0);
    while (!agenda_.empty()) {
      if (work_ + result_.productions.size() > max_work) {
        return std::nullopt;
      }
      const Item item = agenda_.back();
      agenda_.pop_back();
      advance(item);
    }
    return std::move(result_);
  }

 private:
  using State = std::size_t;  // 0 lies between characters

  // The start of a production, read from one state to another. `symbol` derives it.
  struct Item {
    ProductionId production;
    std::size_t dot;
    State from;
    State to;
    Symbol symbol;
  };
  // A way to read a symbol: what matches, if anything does yet, and the state after it.
  struct Step {
    std::optional<Symbol> symbol;
    State to;
  };
  struct Call {
    std::vector<Item> callers;
    std::vector<Step> results;
  };

  void advance(const Item& item) {
    const Production& production = bytes_.productions[item.production];
    if (item.dot == production.body.size()) {
      return complete(production.head, item);
    }
    const Symbol next = production.body[item.dot];
    const std::vector<Step>& steps =
        is_terminal(next) ? terminal_steps(next, item.to) : call(next, item.to).results;
    for (const Step& step : steps) {
      extend(item, step);
    }
    if (!is_terminal(next)) {
      call(next, item.to).callers.push_back(item);
    }
  }

  void complete(Symbol head, const Item& item) {
    const Step step{phrase(head, item.from, item.to), item.to};
    result_.productions.push_back({*step.symbol, {item.symbol}});
    Call& known = call(head, item.from);
    if (std::ranges::find(known.results, step.to, &Step::to) == known.results.end()) {
      known.results.push_back(step);
      for (const Item& caller : known.callers) {
        extend(caller, step);
      }
    }
  }

  void extend(const Item& item, const Step& step) {
    const Symbol longer = add_item({item.production, item.dot + 1, item.from, step.to});
    result_.productions.push_back({longer, {item.symbol}});
    if (step.symbol) {
      result_.productions.back().body.push_back(*step.symbol);
    }
  }

  Symbol add_item(Item item) {
    const auto [entry, is_new] =
        items_.try_emplace(std::tuple(item.production, item.dot, item.from, item.to));
    if (is_new) {
      entry->second = item.symbol = add_nonterminal(bytes_.productions[item.production].head, true);
      agenda_.push_back(item);
    }
    return entry->second;
  }

  Call& call(Symbol head, State from) {
    const auto [entry, is_new] = calls_.try_emplace(std::pair(head, from));
    if (is_new) {
      for (const ProductionId production : by_head_[head]) {
        result_.productions.push_back({add_item({production, 0, from, from}), {}});
      }
    }
    return entry->second;
  }

  Symbol phrase(Symbol head, State from, State to) {
    const auto [entry, is_new] = phrases_.try_emplace(std::tuple(head, from, to));
    if (is_new) {
      entry->second = add_nonterminal(head, bytes_.nonterminals[head].helper || from + to != 0);
    }
    return entry->second;
  }

  Symbol add_nonterminal(Symbol source, bool helper) {
    result_.nonterminals.push_back({bytes_.nonterminals[source].name, helper});
    return static_cast<Symbol>(result_.nonterminals.size() - 1);
  }

  const std::vector<Step>& terminal_steps(Symbol terminal, State from) {
    const auto [entry, is_new] = steps_.try_emplace(std::pair(terminal, from));
    if (!is_new) {
      return entry->second;
    }
    const CharSet& values = bytes_.terminals[terminal_index(terminal)];
    Octets read = states_[from];
    read.push_back(from == 0 ? values : values & CharSet(0x80, 0xBF));
    if (CharSet chars = from == 0 ? characters_of_one(values) : characters_of_several(read);
        !chars.empty()) {
      work_ += chars.ranges().size();
      entry->second.push_back({terminal_symbol(result_.terminals.size()), 0});
      result_.terminals.push_back(std::move(chars));
    }
    if (read.size() + 1 < utf8_leads.size()) {
      read[0] = read[0] & CharSet(utf8_leads.at(read.size() + 1).low, utf8_leads.back().high);
      if (!read[0].empty() && !read.back().empty()) {
        const auto [state, is_new_state] = state_of_.try_emplace(read, states_.size());
        if (is_new_state) {
          states_.push_back(std::move(read));
        }
        entry->second.push_back({std::nullopt, state->second});
      }
    }
    return entry->second;
  }

  Bnf bytes_;
  std::vector<std::vector<ProductionId>> by_head_;
  Bnf result_;
  std::size_t work_ = 0;
  std::vector<Item> agenda_;
  std::vector<Octets> states_{Octets{}};
  std::map<Octets, State> state_of_;
  std::map<std::pair<Symbol, State>, std::vector<Step>> steps_;
  std::map<std::pair<Symbol, State>, Call> calls_;
  std::map<std::tuple<Symbol, State, State>, Symbol> phrases_;
  std::map<std::tuple<ProductionId, std::size_t, State, State>, Symbol> items_;
};

// Makes one class of a rule's alternatives of one byte, each of which would have its own states.
Bnf join_single_bytes(Bnf bnf) {
  std::map<Symbol, CharSet> classes;
  std::erase_if(bnf.productions, [&](const Production& production) {
    const bool single = production.body.size() == 1 && is_terminal(production.body[0]);
    if (single) {
      classes[production.head] |= bnf.terminals[terminal_index(production.body[0])];
    }
    return single;
  });
  for (auto& [head, values] : classes) {
    bnf.productions.push_back({head, {terminal_symbol(bnf.terminals.size())}});
    bnf.terminals.push_back(std::move(values));
  }
  return bnf;
}

}  // namespace

std::optional<Grammar> decode_octets(const Grammar& grammar) {
  const std::optional<Bnf> product = OctetDecoder(join_single_bytes(trim(to_bnf(grammar)))).run();
  if (!product) {
    return std::nullopt;
  }
  Bnf bnf = inline_rules(trim(*product), [](const Nonterminal& symbol) { return symbol.helper; });
  UniqueNames names;
  for (const bool helpers : {false, true}) {
    for (Nonterminal& symbol : bnf.nonterminals) {
      if (symbol.helper == helpers) {
        symbol.name = names.take(symbol.name);
      }
    }
  }
  return to_grammar(bnf);
}

}  // namespace gramlearn
