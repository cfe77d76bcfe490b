#include "learn/lex/words.hpp"

#include "gramlearn/text.hpp"
#include "learn/ask/sift.hpp"
#include "learn/lex/quotes.hpp"

namespace gramlearn::learning {
namespace {

using WordKind = TokenType::Kind;
constexpr std::size_t pool_size = 26 * 27;

char32_t lead_of(TextView word) {
  return is_digit(word[0]) ? '0' : (is_word(word[0]) ? 'a' : word[0]);
}

}  // namespace

Sentence sentence_of(const Pieces& pieces) {
  Sentence sentence;
  for (const Piece& piece : pieces) sentence += piece.token;
  return sentence;
}

Text shape_of(TextView word) {
  Text shape;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char32_t code = word[at];
    const bool goes_on = at > 0 && is_alnum(word[at - 1]) && is_alnum(code);
    if (!goes_on) {
      shape += is_digit(code) ? '0' : (is_lower(code) ? 'a' : (is_upper(code) ? 'A' : code));
    } else if (shape.back() == '0' && is_letter(code)) {
      shape += 'x';
    }
    // Longer words of one pattern are of one shape.
    if (shape.size() > 3 && shape.compare(shape.size() - 4, 2, shape, shape.size() - 2) == 0)
      shape.resize(shape.size() - 2);
  }
  return shape;
}

bool Classifier::takes(Pieces pieces, const std::vector<std::size_t>& places,
                       const Text& spelling) {
  for (const std::size_t at : places) pieces[at].text = spelling;
  return questioner_.accepts(text_of(pieces));
}

void Classifier::note_constraint(const std::string& description, const Text& accepted,
                                 const Text& rejected) {
  if (std::ranges::count(constraints, description, &Constraint::description) == 0) {
    constraints.push_back({description, encode(accepted), encode(rejected)});
  }
}

// Questions put junk in each string, so that it passes for nothing else.
Token Classifier::quoted_token(std::size_t quote) {
  for (Token token = 0; token < lexicon_.size(); ++token) {
    if (lexicon_[token].kind == WordKind::quoted && lexicon_[token].quote == quote) return token;
  }
  TokenType type{.kind = WordKind::quoted, .quote = quote};
  for (std::size_t at = 0; at < pool_size; ++at) {
    type.pool.push_back(lexicon_.quotes[quote].example((quote + 19) * pool_size + at,
                                                       lexicon_.quotes[quote].filler));
  }
  return lexicon_.add(std::move(type), {.role = Traits::Role::open, .group = 7});
}

// A string whose place allows less than the others do, such as a path, is of a kind of its own.
void Classifier::find_narrow_strings(Pieces& pieces) {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (pieces[at].kind == Piece::Kind::quoted) places.push_back(at);
  }
  std::size_t used = 0;
  const std::vector<bool> wide = sift_pieces(questioner_, pieces, places, [&](const Piece& piece) {
    return lexicon_[piece.token].pool[used++ % pool_size];
  });
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (wide[at]) continue;
    Piece& piece = pieces[places[at]];
    const auto [known, added] = narrow_.try_emplace(piece.token, lexicon_.size());
    if (added) {
      const Quote& base = lexicon_.quotes[piece.quote];
      const auto place = pieces.begin() + static_cast<std::ptrdiff_t>(places[at]);
      const Context home{text_of({pieces.begin(), place}) + piece.gap,
                         text_of({place + 1, pieces.end()})};
      // Like a comment, it needs no escapes.
      Quote quote = with_body(questioner_, {.open = base.open,
                                            .close = base.close,
                                            .home = home,
                                            .filler = U"aa",
                                            .comment = true,
                                            .bare = base.bare,
                                            .may_be_empty = false});
      quote.comment = false;
      quote.body = quote.body & base.body & CharSet(0, 0x7F);
      lexicon_.quotes.push_back(std::move(quote));
      quoted_token(lexicon_.quotes.size() - 1);
      lexicon_.alphabet.tokens.back().also = piece.token;
    }
    piece.token = known->second;
  }
}

// Names that are unlikely to be keywords, and all different, if the language has that many.
Token Classifier::add_kind(const Pieces& pieces, const Text& seen,
                           const std::vector<std::size_t>& places) {
  TokenType type{.kind = WordKind::word};
  const Text plainest = is_digit(seen[0]) ? U"1" : U"zqa";
  const Text word =
      is_word(seen[0]) && lexicon_.find_literal(plainest) == none && takes(pieces, places, plainest)
          ? plainest
          : seen;
  const std::size_t last = std::find_if(word.rbegin(), word.rend(), is_alnum).base() - word.begin();
  std::size_t first = last;
  while (first > 0 && is_alnum(word[first - 1])) --first;
  const bool capital = is_upper(word[first]) && !takes(pieces, places, lowered(word));
  const auto with = [&](const Text& run) {
    return spliced(word, first, last, capital ? with_case_flipped(run) : run);
  };
  if (is_digit(word[first])) {
    type.pool.push_back(takes(pieces, places, with(U"1")) ? with(U"1") : word);
  } else if (takes(pieces, places, with(U"zqa")) && takes(pieces, places, with(U"zqzz"))) {
    for (std::size_t at = 0; at < pool_size; ++at)
      type.pool.push_back(with(U"zq" + letters_for(at)));
  } else {
    for (const char32_t letter : TextView(U"zqjkvwxy")) {
      if (takes(pieces, places, with({letter}))) type.pool.push_back(with({letter}));
    }
    if (type.pool.empty()) type.pool = {word, mutated(word)};
  }
  return lexicon_.add(
      std::move(type),
      {.role = lexicon_.free_layout ? Traits::Role::open : Traits::Role::unasked, .group = 7});
}

void Classifier::examine(Pieces& pieces, const Text& word, const std::vector<std::size_t>& places,
                         Token refused) {
  const bool is_signed = has(TextView(U"+-"), word[0]) && is_digit(word[1]);
  const auto leads_alike = [&](const Text& example) {
    return lead_of(example) == lead_of(word) || (is_signed && is_digit(example[0]));
  };
  Token found = none;
  for (Token token = 0; token < lexicon_.size() && found == none; ++token) {
    const TokenType& type = lexicon_[token];
    if (type.kind == WordKind::word && type.spelled_like == none && token != refused &&
        leads_alike(type.pool[0]) && takes(pieces, places, type.pool.back())) {
      found = token;
    }
  }
  // One variant may be another keyword by chance, or a name that is taken.
  Text variant = mutated(word);
  for (int tries = 0; tries < 8 && std::ranges::count(pieces, variant, &Piece::text) > 0; ++tries) {
    variant = mutated(variant);
  }
  if (found == none && takes(pieces, places, variant) &&
      (word.size() == 1 || takes(pieces, places, mutated(variant)))) {
    found = add_kind(pieces, word, places);
  }
  if (found == none) {
    const Text flipped = with_case_flipped(word);
    found = lexicon_.literal(word, flipped != word && takes(pieces, places, flipped));
  } else if (refused == none) {
    by_shape_[shape_of(word)] = found;
  } else {
    by_spelling_[word] = found;
  }
  for (const std::size_t at : places) pieces[at].token = found;
}

void Classifier::presume(Pieces& pieces, const Occurrences& words) {
  std::vector<const Occurrences::value_type*> order;
  for (const auto& word : words) order.push_back(&word);
  // The plainest spelling of a kind should be the one that stands for it.
  std::ranges::stable_sort(order, {},
                           [](const auto* word) { return shape_of(word->first).size(); });
  for (const auto* entry : order) {
    const auto& [word, places] = *entry;
    Token token = lexicon_.find_literal(word);
    if (token == none && by_spelling_.contains(word)) token = by_spelling_[word];
    if (token == none && by_shape_.contains(shape_of(word))) token = by_shape_[shape_of(word)];
    for (const std::size_t at : places) pieces[at].token = token;
    if (token == none) examine(pieces, word, places, none);
  }
}

// Checks the presumed kinds with one new name for each word, then with one for each occurrence.
void Classifier::find_agreements(Pieces& pieces, const Occurrences& words) {
  std::vector<const Occurrences::value_type*> open;
  const auto collect = [&] {
    open.clear();
    for (const auto& word : words) {
      if (lexicon_[pieces[word.second[0]].token].kind == WordKind::word) open.push_back(&word);
    }
  };
  const auto renamed = [&](const std::vector<bool>& made, bool apart) {
    Pieces result = pieces;
    std::size_t used = open.size();
    for (std::size_t word = 0; word < open.size(); ++word) {
      for (const std::size_t at : open[word]->second) {
        const std::vector<Text>& pool = lexicon_[pieces[at].token].pool;
        if (made[word] || apart)
          result[at].text = pool[(apart && made[word] ? used++ : word) % pool.size()];
      }
    }
    return text_of(result);
  };
  const auto sifted = [&](bool apart) {
    collect();
    return sift(open.size(), [&](const std::vector<bool>& made) {
      return questioner_.accepts(renamed(made, apart));
    });
  };
  const std::vector<bool> replaced = sifted(false);
  for (std::size_t word = 0; word < open.size(); ++word) {
    const auto& [text, places] = *open[word];
    if (!replaced[word]) examine(pieces, text, places, pieces[places[0]].token);
  }
  if (questioner_.accepts(lexicon_.write(sentence_of(pieces)))) return;
  const std::vector<bool> parted = sifted(true);
  // Names that must agree are all spelled alike, unless two of them must differ.
  Pieces settled = pieces;
  for (std::size_t word = 0; word < open.size(); ++word) {
    const auto& [text, places] = *open[word];
    if (parted[word] || places.size() < 2) continue;
    const Token kind = pieces[places[0]].token;
    Pieces broken = pieces;
    for (const std::size_t at : places) broken[at].text = {blank_to_fill};
    if (agreement.empty()) agreement = text_of(broken);
    broken[places[0]].text = mutated(text);
    if (!questioner_.accepts(filled(text_of(broken), text))) {
      note_constraint("some names must agree, as matching tags do", text_of(pieces),
                      filled(text_of(broken), text));
    }
    Token agreed = 0;
    std::size_t earlier = 0;
    for (; agreed < lexicon_.size(); ++agreed) {
      if (lexicon_[agreed].spelled_like != kind) continue;
      if (takes(settled, places, lexicon_[agreed].pool[0])) break;
      ++earlier;
    }
    if (agreed == lexicon_.size()) {
      const std::vector<Text>& pool = lexicon_[kind].pool;
      lexicon_.add({.kind = WordKind::word,
                    .pool = {pool[(pool.size() - 2 - earlier) % pool.size()]},
                    .spelled_like = kind},
                   {.role = Traits::Role::unasked, .also = kind, .prior = 0});
    }
    lexicon_.notes(kind).seen.insert(text);
    for (const std::size_t at : places) {
      settled[at].text = lexicon_[agreed].pool[0];
      settled[at].token = agreed;
    }
  }
  for (std::size_t at = 0; at < pieces.size(); ++at) pieces[at].token = settled[at].token;
}

bool Classifier::find_tight_pairs(const Pieces& pieces) {
  const Sentence sentence = sentence_of(pieces);
  std::vector<std::pair<Token, Token>> pairs;
  for (std::size_t at = 1; at < pieces.size(); ++at) {
    if (pieces[at].gap.empty()) add_once(pairs, lexicon_.contact(sentence[at - 1], sentence[at]));
  }
  const auto accepts = [&](const std::vector<bool>& parted) {
    const auto before = lexicon_.tight;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      if (!parted[at]) lexicon_.tight.insert(pairs[at]);
    }
    const Text text = lexicon_.write(sentence);
    lexicon_.tight = before;
    return questioner_.accepts(text);
  };
  if (!accepts(std::vector<bool>(pairs.size()))) return false;
  const std::vector<bool> parted = sift(pairs.size(), accepts);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    if (!parted[at]) lexicon_.tight.insert(pairs[at]);
  }
  return true;
}

bool Classifier::classify(Pieces& pieces) {
  Occurrences words;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    Piece& piece = pieces[at];
    if (piece.token != none) continue;
    if (piece.kind == Piece::Kind::quoted) {
      piece.token = quoted_token(piece.quote);
    } else if (piece.kind == Piece::Kind::fixed) {
      piece.token = lexicon_.literal(piece.text);
      const Token string = quoted_token(piece.quote);
      lexicon_.alphabet.tokens[piece.token].also = string;
    } else if (std::ranges::any_of(piece.text, is_alnum)) {
      words[piece.text].push_back(at);
    } else {
      const bool named = is_word(piece.text[0]) && lexicon_.name() != none &&
                         takes(pieces, {at}, lexicon_[lexicon_.name()].pool.back());
      piece.token = named ? lexicon_.name() : lexicon_.literal(piece.text);
    }
  }
  presume(pieces, words);
  if (!questioner_.accepts(lexicon_.write(sentence_of(pieces)))) find_narrow_strings(pieces);
  if (!questioner_.accepts(lexicon_.write(sentence_of(pieces)))) find_agreements(pieces, words);
  const Sentence sentence = sentence_of(pieces);
  if (!questioner_.accepts(lexicon_.write(sentence)) && !find_tight_pairs(pieces)) return false;
  std::vector<Text> alike = lexicon_.spell(sentence);
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    TokenType& type = lexicon_.notes(sentence[at]);
    if (type.kind == WordKind::word && type.spelled_like == none) type.seen.insert(pieces[at].text);
    if (!type.pool.empty()) alike[at] = type.pool[0];
  }
  constexpr int seeds_checked = 24;
  if (checked_++ < seeds_checked && !questioner_.accepts(lexicon_.write(sentence, alike))) {
    note_constraint("some names must differ, as unique keys do", lexicon_.write(sentence),
                    lexicon_.write(sentence, alike));
    // A number may be such a name too.
    for (Token token = 0; token < lexicon_.size(); ++token) {
      std::vector<Text>& pool = lexicon_.notes(token).pool;
      if (pool != std::vector<Text>{U"1"}) continue;
      for (char32_t digit = '2'; digit <= '9'; ++digit) pool.push_back({digit});
      if (!questioner_.accepts(lexicon_.write(sentence))) pool.resize(1);
    }
  }
  return true;
}

}  // namespace gramlearn::learning
