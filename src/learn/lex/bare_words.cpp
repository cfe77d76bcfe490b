#include "learn/lex/bare_words.hpp"

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// No syntax reads this as an operand with operators around it.
Text odd_word(std::size_t number) { return join(U"+", letters_for(number), U"/"); }

// Inputs with a blank to fill where a name stands, each after another piece. There are none if
// most of them refuse a word with signs.
std::vector<Text> places_of_names(Questioner& questioner, std::span<const Pieces> seeds) {
  std::vector<Text> patterns;
  std::set<std::pair<Text, bool>> seen;
  for (const Pieces& seed : seeds) {
    for (std::size_t at = 1; at + 1 < seed.size() && patterns.size() < 24; ++at) {
      const Text& before = seed[at - 1].text;
      const bool last = seed[at + 1].text == U"\n";
      const bool apart =
          (!seed[at].gap.empty() || before == U"\n") && (!seed[at + 1].gap.empty() || last);
      if (!apart || !is_plain_word(seed[at].text) || !seen.emplace(before, last).second) continue;
      Pieces changed = seed;
      changed[at].text = {blank_to_fill};
      patterns.push_back(text_of(changed));
    }
  }
  patterns = spread_of(patterns, 8);
  const auto takes_signs = [&](const Text& pattern) {
    return questioner.accepts(filled(pattern, odd_word(0)));
  };
  if (2 * std::ranges::count_if(patterns, takes_signs) < std::ssize(patterns)) return {};
  std::erase_if(patterns,
                [&](const Text& pattern) { return !questioner.accepts(filled(pattern, U"zqa")); });
  return patterns;
}

}  // namespace

void find_bare_words(Questioner& questioner, Lexicon& lexicon, std::span<const Pieces> seeds) {
  const std::vector<Text> patterns = places_of_names(questioner, seeds);
  if (patterns.size() < 3) return;
  Text found;
  for (const char32_t sign : signs) {
    const auto refuses = [&](const Text& pattern) {
      return !questioner.accepts(filled(pattern, join(sign, sign, U"a", sign))) ||
             questioner.accepts(filled(pattern, join(sign, junk)));
    };
    const bool quotes = std::ranges::contains(lexicon.quotes, Text{sign}, &Quote::open);
    if (!quotes && sign != line_joiner[0] &&
        4 * std::ranges::count_if(patterns, refuses) <= std::ssize(patterns))
      found += sign;
  }
  if (!found.contains(odd_word(0).front()) || !found.contains(odd_word(0).back())) return;
  lexicon.word_signs = found;
  TokenType type{.kind = TokenType::Kind::word};
  for (std::size_t at = 0; at < 26; ++at) type.pool.push_back(odd_word(at));
  lexicon.bare_word = lexicon.add(std::move(type), {.role = Traits::Role::open, .group = 7});
}

Pieces with_bare_words(Questioner& questioner, const Lexicon& lexicon, const Pieces& pieces) {
  if (lexicon.bare_word == none) return pieces;
  const auto is_part = [&](const Piece& piece) {
    return piece.kind == Piece::Kind::plain && piece.token == none && lexicon.is_bare(piece.text);
  };
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t begin = 0, end = 0; begin < pieces.size(); begin = std::max(end, begin + 1)) {
    Text text;
    for (end = begin;
         end < pieces.size() && is_part(pieces[end]) && (end == begin || pieces[end].gap.empty());
         ++end)
      text += pieces[end].text;
    if (!text.empty() && !is_plain_word(text)) runs.emplace_back(begin, end);
  }
  const auto joined = [&](const std::vector<bool>& made, bool spelled) {
    Pieces result = pieces;
    for (std::size_t run = runs.size(); run-- > 0;) {
      if (!made[run]) continue;
      const auto [begin, end] = runs[run];
      for (std::size_t at = begin + 1; at < end; ++at) result[begin].text += pieces[at].text;
      if (!spelled) result[begin].text = odd_word(run % 26);
      result[begin].token = lexicon.bare_word;
      result.erase(result.begin() + begin + 1, result.begin() + end);
    }
    return result;
  };
  const auto accepts = [&](const std::vector<bool>& made) {
    return questioner.accepts(text_of(joined(made, false)));
  };
  // Two brackets that are syntax may both pass for words, but neither does alone.
  for (std::size_t run = runs.size(); run-- > 0;) {
    const auto [begin, end] = runs[run];
    if (end > begin + 1 || !has(join(openers, closers), pieces[begin].text[0])) continue;
    std::vector<bool> alone(runs.size());
    alone[run] = true;
    if (!accepts(alone)) runs.erase(runs.begin() + run);
  }
  return joined(sift(runs.size(), accepts), true);
}

}  // namespace gramlearn::learning
