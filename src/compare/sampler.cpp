#include "compare/sampler.hpp"

#include <algorithm>

#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t bytes_per_letter = encoded_size(first_dense_code);
constexpr std::size_t max_futile_redraws = 30;

void replace_subtree(Derivation& derivation, std::size_t place, Derivation subtree) {
  const DerivationNode old = derivation[place];
  const std::uint32_t growth = subtree[0].end - (old.end - old.begin);
  for (std::size_t index = 0; index < derivation.size(); ++index) {
    DerivationNode& node = derivation[index];
    if (index > place) {
      node.begin += growth;
      node.end += growth;
    } else if (index + node.size > place) {
      node.end += growth;
      node.size += subtree[0].size - old.size;
    }
  }
  for (DerivationNode& node : subtree) {
    node.begin += old.begin;
    node.end += old.begin;
  }
  const auto first = derivation.begin() + static_cast<std::ptrdiff_t>(place);
  derivation.insert(derivation.erase(first, first + old.size), subtree.begin(), subtree.end());
}

}  // namespace

void grow_sentence(std::string& bytes, Derivation& derivation, std::size_t max_bytes,
                   Generator& generator, Random& random) {
  for (std::size_t futile = 0; bytes.size() < max_bytes && futile < max_futile_redraws; ++futile) {
    // The shorter of two nodes, since a redraw seldom outgrows a long one.
    const auto length = [&](std::size_t node) {
      return derivation[node].end - derivation[node].begin;
    };
    const std::size_t place = std::ranges::min(
        {random.below(derivation.size()), random.below(derivation.size())}, {}, length);
    std::string part;
    Derivation subtree;
    generator.append(derivation[place].symbol, max_bytes - bytes.size() + length(place), part,
                     &subtree);
    if (part.size() > length(place)) {
      bytes.replace(derivation[place].begin, length(place), part);
      replace_subtree(derivation, place, std::move(subtree));
      futile = 0;
    }
  }
}

Sampler::Sampler(const Bnf& bnf, std::uint64_t seed)
    : bnf_(bnf), lengths_(bnf), generator_(bnf, seed), random_(seed) {}

Word Sampler::through(ProductionId production, Derivation* derivation) {
  std::string bytes;
  generator_.append_through(production, length_through(production) * bytes_per_letter, bytes,
                            derivation);
  return decode(bytes);
}

Word Sampler::shortest_through(ProductionId production) { return through(production, nullptr); }

std::vector<Word> Sampler::with_each_letter(ProductionId production) {
  const std::vector<Symbol>& body = bnf_.productions[production].body;
  if (std::ranges::none_of(body, [&](Symbol symbol) {
        return is_terminal(symbol) && bnf_.terminals[terminal_index(symbol)].size() > 1;
      })) {
    return {};
  }
  Derivation derivation;
  const Word word = through(production, &derivation);
  // In a shortest sentence each symbol has its shortest length.
  std::size_t position =
      std::ranges::find(derivation, production, &DerivationNode::production)->begin /
      bytes_per_letter;
  std::vector<Word> words;
  for (const Symbol symbol : body) {
    if (is_terminal(symbol)) {
      const CharSet& letters = bnf_.terminals[terminal_index(symbol)];
      for (std::size_t index = 0; index < letters.size(); ++index) {
        words.emplace_back(word)[position] = letters.at(index);
      }
    }
    position += lengths_.inside(symbol);
  }
  return words;
}

std::optional<Word> Sampler::draw(std::size_t extra) {
  if (bnf_.productions.empty()) {
    return std::nullopt;
  }
  const auto production = static_cast<ProductionId>(random_.below(bnf_.productions.size()));
  if (length_through(production) > max_length) {
    return std::nullopt;
  }
  return draw_through(production, extra, random_.below(2) == 0);
}

Word Sampler::draw_through(ProductionId production, std::size_t extra, bool grown) {
  const std::size_t max_bytes = (length_through(production) + extra) * bytes_per_letter;
  std::string bytes;
  Derivation derivation;
  generator_.append_through(production, max_bytes, bytes, grown ? &derivation : nullptr);
  if (grown) {
    grow_sentence(bytes, derivation, max_bytes, generator_, random_);
  }
  return decode(bytes);
}

}  // namespace gramlearn
