#include "learn/lex/reader.hpp"

#include "learn/lex/bare_words.hpp"
#include "learn/lex/lines.hpp"

namespace gramlearn::learning {
namespace {

// Up to `count` items, spread evenly from the first.
template <class Item>
std::vector<Item> sample_of(std::span<const Item> items, std::size_t count) {
  std::vector<Item> chosen;
  count = std::min(count, items.size());
  for (std::size_t at = 0; at < count; ++at) chosen.push_back(items[at * items.size() / count]);
  return chosen;
}

}  // namespace

Reader::Reader(Questioner& questioner, std::span<const Text> inputs) : questioner_(questioner) {
  for (const Text& input : inputs) {
    for (const char32_t code : input) {
      if (!shown.contains(code)) shown |= CharSet(code);
    }
  }
  if (!try_free_layout(inputs)) {
    find_bound_names(inputs);
    for (const Text& input : inputs) {
      if (std::optional<Pieces> pieces = read(input)) seeds.push_back(std::move(*pieces));
    }
  }
  std::vector<Sentence> sentences;
  for (const Pieces& seed : seeds) sentences.push_back(sentence_of(seed));
  lexicon.find_brackets(sentences);
  for (const Sentence& sentence : sentences) {
    for (const Token token : lexicon.free_layout ? Sentence() : sentence) {
      if (lexicon[token].kind == TokenType::Kind::atom) lexicon.alphabet.tokens[token].prior = 1;
    }
  }
}

void Reader::start_over(Lexicon fresh) {
  lexicon = std::move(fresh);
  seeds.clear();
  cutter_ = std::make_unique<Cutter>(questioner_, lexicon);
  classifier_ = std::make_unique<Classifier>(questioner_, lexicon);
}

// A byte order mark, or a first line such as #!/bin/sh, is no token, since no blank may come
// before.
Text Reader::without_heading(Text input) {
  if (input.starts_with(U'\uFEFF') && questioner_.accepts(input.substr(1))) input.erase(0, 1);
  const std::size_t end = input.find('\n');
  const bool heading = end != Text::npos && is_sign(input[0]) && !has(openers, input[0]) &&
                       !questioner_.accepts(U"\n" + input) &&
                       questioner_.accepts(spliced(input, end, end, junk)) &&
                       questioner_.accepts(input.substr(end + 1));
  return input.substr(heading ? end + 1 : 0);
}

std::optional<Pieces> Reader::read(const Text& input) {
  if (!lexicon.free_layout) return read_characters(input);
  std::optional<Pieces> pieces = cutter_->cut(without_heading(input));
  if (!pieces) return std::nullopt;
  pieces = with_line_tokens(lexicon, with_bare_words(questioner_, lexicon, *pieces));
  if (lexicon.lines.optional)
    pieces = with_terminators(questioner_, without_needless_newlines(questioner_, *pieces));
  std::erase_if(*pieces, [&](const Piece& piece) {
    return piece.token == none && piece.text.size() == 1 && lexicon.blanks.contains(piece.text[0]);
  });
  return classifier_->classify(*pieces) ? pieces : std::nullopt;
}

// In a template language all is text up to a mark, so a parser that misses the mark accepts
// anything.
void Reader::find_preamble(std::span<const Text> inputs) {
  const Text& input = inputs.back();
  const Text mark = input.substr(0, input.find_first_of(U" \t\r\n"));
  if (mark.size() > 1 && mark.size() < input.size() && is_sign(mark[0]) &&
      std::ranges::all_of(inputs, [&](const Text& other) { return other.starts_with(mark); }) &&
      questioner_.accepts(join(junk, input)) &&
      !questioner_.accepts(spliced(input, mark.size() + 1, mark.size() + 1, junk))) {
    lexicon.preamble = lexicon.literal(mark);
    lexicon.alphabet.tokens[lexicon.preamble] = {.role = Traits::Role::unasked, .prior = 0};
  }
}

// Where a blank may stand inside any word, it is text like any other and parts nothing.
bool Reader::words_are_tokens(std::span<const Pieces> inputs) {
  if (std::ranges::any_of(lexicon.quotes,
                          [](const Quote& quote) { return quote.comment && quote.close.empty(); }))
    return true;
  std::vector<Text> texts;
  for (const Pieces& input : inputs) {
    for (std::size_t at = 0; at < input.size() && texts.size() < 400; ++at) {
      if (input[at].kind != Piece::Kind::plain || input[at].text.size() < 2 ||
          !is_plain_word(input[at].text))
        continue;
      Pieces split = input;
      split[at].text.insert(1, U" ");
      texts.push_back(text_of(split));
    }
  }
  const std::vector<bool> answers = questioner_.accepts(sample_of<Text>(texts, 10));
  return answers.empty() || 5 * std::ranges::count(answers, true) < 4 * std::ssize(answers);
}

bool Reader::try_free_layout(std::span<const Text> inputs) {
  start_over({});
  lexicon.free_layout = true;
  lexicon.blanks = CharSet(' ');
  std::vector<Text> padded;
  for (const Text& input : sample_of(inputs, 4)) {
    const std::size_t end = input.find_last_not_of(U"\r\n") + 1;
    padded.push_back(spliced(input, end, end, U"  "));
  }
  if (2 * std::ranges::count(questioner_.accepts(padded), true) <= std::ssize(padded)) return false;
  find_preamble(inputs);
  // Where junk is as free as blanks are, both are text.
  const auto is_text = [&](const Text& input) {
    return questioner_.accepts(join(junk, U" ", input));
  };
  if (lexicon.preamble == none && std::ranges::all_of(sample_of(inputs, 3), is_text)) return false;
  const std::vector<Text> chosen = sample_of(inputs, 24);
  std::vector<Pieces> cut;
  // The first round finds the quotes, and the second knows them from its first seed on.
  for (const bool first : {true, false}) {
    cut.clear();
    std::size_t failed = 0;
    for (const Text& input : chosen) {
      std::optional<Pieces> pieces = cutter_->cut(without_heading(input));
      if (pieces) cut.push_back(std::move(*pieces));
      if (!pieces && 3 * ++failed > chosen.size()) return false;
    }
    if (first) cutter_->settle_comments();
  }
  const std::optional<Lines> lines = learn_lines(questioner_, cut);
  if (!lines || !words_are_tokens(cut)) return false;
  lexicon.lines = *lines;
  find_bare_words(questioner_, lexicon, cut);
  for (const Text& input : inputs) {
    if (std::optional<Pieces> pieces = read(input)) seeds.push_back(std::move(*pieces));
  }
  if (2 * seeds.size() <= inputs.size()) return false;
  if (lexicon.name() != none) lexicon.alphabet.tokens[lexicon.name()].also = lexicon.bare_word;
  find_snug_brackets();
  find_blanks();
  return true;
}

// f(x) may be a call where f (x) is something else.
void Reader::find_snug_brackets() {
  std::map<std::pair<Token, Token>, int> leads;
  for (const Pieces& seed : seeds) {
    for (std::size_t at = 1; at < seed.size(); ++at) {
      const Token left = seed[at - 1].token;
      if (lexicon[left].kind == TokenType::Kind::word && !seed[at].text.empty() &&
          has(TextView(U"(["), seed[at].text[0]))
        leads[lexicon.contact(left, seed[at].token)] += seed[at].gap.empty() ? 1 : -2;
    }
  }
  for (const auto& [pair, lead] : leads) {
    if (lead > 0) lexicon.snug.insert(pair);
  }
  for (const Pieces& seed : seeds) {
    for (std::size_t at = 1; at < seed.size(); ++at) {
      const auto pair = lexicon.contact(seed[at - 1].token, seed[at].token);
      if (!seed[at].gap.empty() && lexicon.snug.contains(pair) &&
          !questioner_.accepts(lexicon.write(sentence_of(seed))))
        lexicon.snug.erase(pair);
    }
  }
}

// A blank is what may stand in every gap, without hiding what follows it.
void Reader::find_blanks() {
  // One seed may be all comment, or all in brackets.
  std::vector<Sentence> sentences;
  for (const Pieces& seed :
       sample_of(std::span<const Pieces>(seeds).first(std::min<std::size_t>(seeds.size(), 20)), 4))
    sentences.push_back(sentence_of(seed));
  std::ranges::reverse(sentences);
  const auto spread = [&](const Sentence& sentence, const Text& blank) {
    const std::vector<Text> spellings = lexicon.spell(sentence);
    std::vector<Text> gaps(sentence.size(), blank);
    for (std::size_t at = 1; at < sentence.size(); ++at) {
      const bool joins_nothing = blank.ends_with(line_joiner) && spellings[at] == U"\n";
      if (joins_nothing || lexicon.is_written_tight(sentence[at - 1], sentence[at]))
        gaps[at].clear();
    }
    return lexicon.write(sentence, spellings, gaps);
  };
  const auto parts = [&](const Text& blank, const Text& last) {
    return std::ranges::all_of(sentences, [&](const Sentence& sentence) {
      return questioner_.accepts(spread(sentence, blank) + last);
    });
  };
  const auto parts_all = [&](const Text& blank) { return parts(blank, blank); };
  lexicon.lines.joined =
      parts(join(U" ", line_joiner), {}) && !parts(join(U" ", line_joiner[0], U" "), {});
  if (!lexicon.lines.significant && shown.contains('\n')) lexicon.blanks |= CharSet('\n');
  // A form feed may reset the margin.
  Text candidates = lexicon.lines.indented ? U"\t\r" : U"\t\n\v\f\r";
  for (const char32_t sign : signs) {
    if (lexicon.find_literal({&sign, 1}) != none || has(TextView(U",;"), sign)) candidates += sign;
  }
  for (const char32_t code : candidates) {
    if ((code == '\n' && lexicon.lines.significant) || !parts_all(Text(2, code)) ||
        !parts_all({code}) || parts_all(join(code, junk))) {
      continue;
    }
    lexicon.blanks |= CharSet(code);
    if (const Token token = lexicon.find_literal({&code, 1}); token != none) {
      lexicon.alphabet.tokens[token].prior = 0;
      for (Pieces& seed : seeds)
        std::erase_if(seed, [&](const Piece& piece) { return piece.token == token; });
    }
  }
  if (lexicon.lines.significant && !lexicon.blanks.contains('\r')) {
    const Sentence& sentence = sentences.front();
    const std::vector<Text> spellings = lexicon.spell(sentence);
    std::vector<Text> returns = spellings;
    std::ranges::replace(returns, Text(U"\n"), Text(U"\r\n"));
    lexicon.lines.crlf =
        returns != spellings && questioner_.accepts(lexicon.write(sentence, returns));
  }
}

// Words, and single characters with their tokens.
Pieces Reader::cut_words(const Text& input) const {
  Pieces pieces;
  for (std::size_t at = 0; at < input.size();) {
    std::size_t end = at;
    while (end < input.size() && is_letter(input[at]) &&
           (is_alnum(input[end]) || (has(lexicon.connectors, input[end]) &&
                                     end + 1 < input.size() && is_alnum(input[end + 1])))) {
      ++end;
    }
    if (end == at) {
      pieces.push_back({.text = {input[at]}, .token = lexicon.atom_of(input[at])});
    } else {
      pieces.push_back({.text = input.substr(at, end - at)});
    }
    at += pieces.back().text.size();
  }
  return pieces;
}

// Characters cannot agree or differ, so where names must, they are tokens even without free layout.
void Reader::find_bound_names(std::span<const Text> inputs) {
  start_over(Lexicon::of_characters());
  for (const Text& input : sample_of(inputs.first(std::min<std::size_t>(inputs.size(), 40)), 4)) {
    Pieces pieces = cut_words(input);
    if (input.size() < 2000) classifier_->classify(pieces);
  }
  // A few names are only a few keywords.
  has_bound_names_ = !classifier_->constraints.empty() && lexicon.name() != none &&
                     lexicon[lexicon.name()].pool.size() > 26;
  const bool agrees_on_any =
      classifier_->agreement.empty() || questioner_.accepts(filled(classifier_->agreement, U"zqa"));
  has_bound_names_ = has_bound_names_ && agrees_on_any;
  const Text agreement = has_bound_names_ ? classifier_->agreement : Text();
  start_over(Lexicon::of_characters());
  for (const char32_t sign : agreement.empty() ? Text() : join(signs, U"_")) {
    if (questioner_.accepts(filled(agreement, join(U"a", sign, U"b")))) lexicon.connectors += sign;
  }
}

// A keyword survives no small change. Treating it as one token saves learning it letter by letter.
void Reader::find_keywords(Pieces& pieces) {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < pieces.size() && pieces.size() > 1; ++at) {
    Piece& piece = pieces[at];
    if (piece.token != none || piece.text.size() < 2 || !std::ranges::all_of(piece.text, is_letter))
      continue;
    piece.token = lexicon.find_literal(piece.text);
    if (piece.token == none && varied_.insert(piece.text).second) places.push_back(at);
  }
  const std::vector<bool> varies = sift_pieces(
      questioner_, pieces, places, [](const Piece& piece) { return mutated(piece.text); });
  for (std::size_t at = 0; at < places.size(); ++at) {
    const Text word = pieces[places[at]].text;
    const auto takes = [&](const Text& text) {
      Pieces changed = pieces;
      changed[places[at]].text = text;
      return questioner_.accepts(text_of(changed));
    };
    const std::size_t middle = word.size() / 2;
    if (!varies[at] && !takes(word.substr(1)) &&
        !takes(spliced(word, middle - 1, middle + 1, {})) && !takes(word[0] + word) &&
        !takes(spliced(word, 0, 1, word.substr(1, 1)))) {
      lexicon.literal(word, takes(with_case_flipped(word)));
    }
  }
  for (Piece& piece : pieces) {
    if (piece.token == none && pieces.size() > 1) piece.token = lexicon.find_literal(piece.text);
  }
}

std::optional<Pieces> Reader::read_characters(const Text& input) {
  Pieces words = cut_words(input);
  // A character outside ASCII that its range's sample cannot replace is an atom of its own.
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].token != none && words[at].text != lexicon[words[at].token].text)
      places.push_back(at);
  }
  std::vector<bool> kept = sift_pieces(
      questioner_, words, places, [&](const Piece& piece) { return lexicon[piece.token].text; });
  for (std::size_t at = 0; at < places.size(); ++at) {
    const char32_t code = words[places[at]].text[0];
    TokenType& range = lexicon.notes(lexicon.atom_of(code));
    if (!kept[at] && range.text[0] != code) {
      range.chars = range.chars - CharSet(code);
      lexicon.add({.kind = TokenType::Kind::atom, .text = {code}, .chars = CharSet(code)},
                  {.group = 4});
    }
    if (!kept[at]) words[places[at]].token = lexicon.atom_of(code);
  }
  places.clear();
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].token == none) places.push_back(at);
  }
  if (has_bound_names_) {
    kept = sift_pieces(questioner_, words, places,
                       [](const Piece& piece) { return join(junk, piece.text); });
  } else {
    find_keywords(words);
    kept.assign(places.size(), true);
  }
  Pieces pieces;
  for (std::size_t at = 0, word = 0; at < words.size(); ++at) {
    const bool is_text = word < places.size() && places[word] == at && kept[word++];
    if (!is_text || words[at].token != none) {
      pieces.push_back(words[at]);
      continue;
    }
    for (const char32_t code : words[at].text) pieces.push_back({.text = {code}, .token = code});
  }
  if (has_bound_names_ ? classifier_->classify(pieces)
                       : questioner_.accepts(lexicon.write(sentence_of(pieces)))) {
    return pieces;
  }
  return std::nullopt;
}

}  // namespace gramlearn::learning
