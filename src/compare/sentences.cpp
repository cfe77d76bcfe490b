// Sentences of length n need the words of a nonterminal only up to n less the letters that must
// surround it, which spares most of the work on deep rules. So each round adds one length to each
// nonterminal, the most deeply surrounded first. A word either splits into two shorter ones, which
// are known by then, or is the word of a symbol that the nonterminal includes; the latter can be
// cyclic, and is repeated until stable.

#include "compare/sentences.hpp"

#include <algorithm>

namespace gramlearn {
namespace {

// Equal tails share a nonterminal.
Bnf with_short_bodies(const Bnf& bnf) {
  Bnf result{bnf.nonterminals, bnf.terminals, {}};
  absl::flat_hash_map<std::pair<Symbol, Symbol>, Symbol> tails;
  for (Production production : bnf.productions) {
    for (std::vector<Symbol>& body = production.body; body.size() > 2;) {
      const Symbol last = body.back();
      body.pop_back();
      const auto [tail, added] =
          tails.try_emplace({body.back(), last}, static_cast<Symbol>(result.nonterminals.size()));
      if (added) {
        result.nonterminals.emplace_back();
        result.productions.push_back({tail->second, {body.back(), last}});
      }
      body.back() = tail->second;
    }
    result.productions.push_back(std::move(production));
  }
  return result;
}

}  // namespace

Sentences::Sentences(const Bnf& bnf, WordSets& sets)
    : bnf_(with_short_bodies(bnf)),
      lengths_(bnf_),
      sets_(sets),
      by_head_(productions_by_head(bnf_)),
      includes_(by_head_.size()),
      words_(by_head_.size()) {
  for (const CharSet& chars : bnf_.terminals) {
    terminals_.push_back(sets.letters(chars));
  }
  for (const auto& [head, body] : bnf_.productions) {
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body.size() == 1 || lengths_.inside(body[1 - i]) == 0) {
        includes_[head].push_back(body[i]);
      }
    }
  }
  order_nonterminals();
}

// Among equally surrounded nonterminals, each comes after those it includes, cycles aside.
void Sentences::order_nonterminals() {
  std::vector<bool> seen(includes_.size());
  std::vector<std::pair<Symbol, std::size_t>> path;
  const auto enter = [&](Symbol symbol) {
    if (!is_terminal(symbol) && !seen[symbol]) {
      seen[symbol] = true;
      path.emplace_back(symbol, 0);
    }
  };
  for (std::size_t root = 0; root < seen.size(); ++root) {
    for (enter(static_cast<Symbol>(root)); !path.empty();) {
      auto& [symbol, next] = path.back();
      if (next < includes_[symbol].size()) {
        enter(includes_[symbol][next++]);
      } else {
        order_.push_back(symbol);
        path.pop_back();
      }
    }
  }
  std::ranges::stable_sort(order_, std::greater{},
                           [&](Symbol symbol) { return lengths_.outside(symbol); });
}

WordSets::Set Sentences::words(Symbol symbol, std::size_t length) const {
  if (is_terminal(symbol)) {
    return length == 1 ? terminals_[terminal_index(symbol)] : WordSets::nothing;
  }
  return words_[symbol][length];
}

WordSets::Set Sentences::split_words(Symbol head, std::size_t length) {
  if (length == 0) {
    return lengths_.inside(head) == 0 ? WordSets::empty_word : WordSets::nothing;
  }
  std::vector<WordSets::Set> parts{WordSets::nothing};
  for (const ProductionId id : by_head_[head]) {
    const std::vector<Symbol>& body = bnf_.productions[id].body;
    if (body.size() != 2) {
      continue;
    }
    const std::uint64_t rest = std::max<std::uint64_t>(lengths_.inside(body[1]), 1);
    for (auto cut = std::max<std::uint64_t>(lengths_.inside(body[0]), 1); cut + rest <= length;
         ++cut) {
      sets_.spend(1);
      const WordSets::Set part =
          sets_.concatenate(words(body[0], cut), words(body[1], length - cut));
      if (part != WordSets::nothing) {
        parts.push_back(part);
      }
    }
  }
  // As in a tournament, so that no large union is rebuilt for each small part.
  for (std::size_t next = 0; next + 1 < parts.size(); next += 2) {
    parts.push_back(sets_.unite(parts[next], parts[next + 1]));
  }
  return parts.back();
}

void Sentences::extend(std::span<const Symbol> group, std::size_t length) {
  for (const Symbol head : group) {
    const WordSets::Set split = split_words(head, length);
    words_[head].resize(length + 1);
    words_[head][length] = split;
  }
  for (bool changed = length > 0; std::exchange(changed, false);) {
    for (const Symbol head : group) {
      sets_.spend(1 + includes_[head].size());
      for (const Symbol included : includes_[head]) {
        const WordSets::Set united = sets_.unite(words_[head][length], words(included, length));
        changed = std::exchange(words_[head][length], united) != united || changed;
      }
    }
  }
}

WordSets::Set Sentences::of_length(std::size_t length) {
  const auto outside = [&](Symbol symbol) { return lengths_.outside(symbol); };
  auto group = std::ranges::lower_bound(order_, length, std::greater{}, outside);
  while (group != order_.end()) {
    const auto end = std::ranges::upper_bound(order_, outside(*group), std::greater{}, outside);
    extend({group, end}, length - outside(*group));
    group = end;
  }
  return words_[start_symbol][length];
}

}  // namespace gramlearn
