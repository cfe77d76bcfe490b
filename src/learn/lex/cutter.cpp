#include "learn/lex/cutter.hpp"

#include "learn/ask/sift.hpp"
#include "learn/lex/quotes.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t no_quote = TextView::npos;
constexpr std::size_t max_opener = 5;

std::size_t run_end(TextView text, std::size_t at, bool (*belongs)(char32_t)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// One sign may open a string in one place and be an operator in another. What comes before tells.
char32_t kind_before(const Pieces& pieces) {
  if (pieces.empty() || pieces.back().kind == Piece::Kind::newline) return '\n';
  const char32_t last = pieces.back().text.back();
  return pieces.back().kind == Piece::Kind::quoted || is_word(last) || has(closers, last) ? 'a'
                                                                                          : '+';
}

// What matters about a piece when it touches another.
Text outline(const Piece& piece) {
  if (piece.kind != Piece::Kind::plain) return U" ";
  if (!is_word(piece.text[0])) return piece.text;
  if (!is_digit(piece.text[0])) return U"a";
  return is_digit(piece.text.back()) ? U"0" : join(U"0", piece.text.back());
}

// Signs that touch each other and nothing else were meant as one, even if they are valid apart.
bool is_set_off(const Pieces& pieces, std::size_t at) {
  const auto is_operator = [&](std::size_t place) {
    return place < pieces.size() && pieces[place].kind == Piece::Kind::plain &&
           is_sign(pieces[place].text[0]) &&
           !has(join(openers, closers, U",;"), pieces[place].text[0]);
  };
  if (!pieces[at].gap.empty() || !is_operator(at) || !is_operator(at - 1)) return false;
  std::size_t first = at - 1;
  while (first > 0 && pieces[first].gap.empty() && is_operator(first - 1)) --first;
  std::size_t end = at + 1;
  while (is_operator(end) && pieces[end].gap.empty()) ++end;
  return first > 0 && !pieces[first].gap.empty() && end < pieces.size() &&
         (!pieces[end].gap.empty() || pieces[end].kind == Piece::Kind::newline);
}

}  // namespace

Text text_of(const Pieces& pieces) {
  Text text;
  for (const Piece& piece : pieces) (text += piece.gap) += piece.text;
  return text;
}

bool Cutter::is_free(const Text& seed, std::size_t at, TextView filler) {
  return questioner_.accepts(spliced(seed, at, at, filler));
}

std::size_t Cutter::longest_opener(TextView text) const {
  std::size_t best = no_quote;
  for (std::size_t at = 0; at < lexicon_.quotes.size(); ++at) {
    const Text& open = lexicon_.quotes[at].open;
    if (text.starts_with(open) &&
        (best == no_quote || open.size() > lexicon_.quotes[best].open.size())) {
      best = at;
    }
  }
  return best;
}

// A comment may stand in every gap of the seeds, and in some where a word may not.
bool Cutter::is_comment(const Quote& quote) {
  const std::size_t tolerated = examples_.size() / 4;
  const auto refusals = [&](const Text& text, std::size_t enough) {
    std::size_t count = 0;
    for (auto seed = examples_.rbegin(); seed != examples_.rend() && count <= enough; ++seed) {
      Pieces pieces = *seed;
      for (std::size_t at = 1; at < pieces.size(); ++at) {
        Piece& piece = pieces[at];
        const bool parted = !piece.gap.empty() ||
                            (piece.kind == Piece::Kind::plain &&
                             is_word(pieces[at - 1].text.back()) && !has(openers, piece.text[0]));
        if (parted && pieces[at - 1].kind != Piece::Kind::newline)
          piece.gap = join(U" ", text, U" ");
      }
      count += questioner_.accepts(join(text_of(pieces), U" ", text)) ? 0 : 1;
    }
    return count;
  };
  if (quote.close.empty() || quote.bare || quote.is_single()) return quote.comment;
  const std::size_t count = refusals(quote.around(quote.filler), tolerated);
  return count <= tolerated && refusals(U"zqa", count) > count;
}

void Cutter::settle_comments() {
  settled_ = true;
  for (Quote& quote : lexicon_.quotes) quote.comment = is_comment(quote);
}

void Cutter::add_quote(Quote quote) {
  quote = with_body(questioner_, std::move(quote));
  if (settled_) quote.comment = is_comment(quote);
  lexicon_.quotes.push_back(std::move(quote));
  // Its contents may have been taken for syntax.
  if (!settled_) glued_.clear();
}

// Finds a new kind of quote that opens at `begin` with at least `shortest` characters.
bool Cutter::discover(const Text& seed, std::size_t begin, std::size_t shortest) {
  const std::size_t limit =
      std::min(run_end(seed, begin + shortest - 1, is_sign), begin + shortest + max_opener);
  for (std::size_t body = begin + shortest; body <= limit; ++body) {
    if (!is_free(seed, body)) continue;
    // Amid running text, only what that text refuses shows where the quote ends.
    const Quote* text = lexicon_.running_text();
    const Text telling = text == nullptr ? Text(junk) : join(junk, text->close, junk);
    const std::optional<Quote> quote =
        learn_quote(questioner_, seed, begin, body, is_free(seed, body, telling) ? telling : junk);
    if (!quote) continue;
    const std::size_t known = longest_opener(quote->open);
    // More signs after a known opener are only text, unless they change the closer.
    if (known != no_quote && lexicon_.quotes[known].close == quote->close) return false;
    // What opens a comment in most places cannot open a string.
    if (known != no_quote && lexicon_.quotes[known].comment && !quote->close.empty() &&
        !questioner_.accepts(quote->home.around(U" ")))
      return false;
    add_quote(*quote);
    return true;
  }
  return false;
}

// Finds the quote whose free text starts at `body`.
bool Cutter::open_text(const Text& seed, std::size_t body, const Pieces& earlier) {
  // In markup it runs from one tag to the next.
  const Text sign{seed[body - 1]};
  if (const Text stop = mirrored(sign); stop != sign &&
                                        seed[seed.find_first_not_of(U" \t\r\n")] == stop[0] &&
                                        !is_free(seed, body, join(junk, stop, junk))) {
    add_quote({.open = sign,
               .close = stop,
               .home = {seed.substr(0, body), seed.substr(body)},
               .bare = true,
               .may_be_empty = false});
    return true;
  }
  // The opener reaches back for as long as it cannot be split, but takes no name or string.
  const auto last = std::find_if(earlier.rbegin(), earlier.rend(), [](const Piece& piece) {
    return piece.kind != Piece::Kind::plain;
  });
  const std::size_t floor =
      last == earlier.rend()
          ? 0
          : seed.rfind(last->text, body - 1 - last->text.size()) + last->text.size();
  const Text marked = spliced(seed, body, body, junk);
  std::size_t begin = body - 1;
  while (begin > floor && !is_blank(seed[begin - 1]) && !is_free(marked, begin, U" ")) {
    std::size_t start = begin - 1;
    while (start > floor && is_word(seed[start]) && is_word(seed[start - 1])) --start;
    if (is_word(seed[start]) && questioner_.accepts(spliced(marked, start, begin, U"zqa"))) break;
    begin = start;
  }
  return discover(seed, begin, body - begin);
}

// Looks for an unknown opener among the signs that start at `at`.
void Cutter::search_signs(const Text& seed, std::size_t at, const Pieces& earlier) {
  std::size_t end = at;
  while (end < seed.size() && is_sign(seed[end]) && end - at < max_opener &&
         (end == at || longest_opener(TextView(seed).substr(end)) == no_quote)) {
    ++end;
  }
  const Place place(at > 0 && is_sign(seed[at - 1]) ? seed[at - 1] + 0x100 : kind_before(earlier),
                    seed.substr(at, end - at));
  const bool is_new = searched_.insert(place).second;
  // Free text may also start on the next line.
  if (const std::size_t next = run_end(seed, std::min(seed.find('\n', at), seed.size()), is_blank);
      is_new && end > at + 1 && next < seed.size() &&
      place.second.find_first_of(join(openers, closers)) == Text::npos) {
    suspects_[next] = place;
  }
  if (!is_new || !is_free(seed, end)) return search_pair(seed, at, earlier);
  searched_.erase(place);
  std::size_t body = at;
  while (!is_free(seed, body)) ++body;
  if (body == at || !open_text(seed, body, earlier)) lost_ = at;
}

// A sign that comes twice on a line is tried in several places, since some allow only fixed
// strings, and with less than junk: a regular expression or a single character.
void Cutter::search_pair(const Text& seed, std::size_t at, const Pieces& earlier) {
  constexpr std::size_t max_tries = 4;
  const Text sign{seed[at]};
  const TextView line = TextView(seed).substr(at, seed.find('\n', at) - at);
  const std::size_t next = line.find(sign, 2);
  const bool near = next <= 3;
  if (has(join(openers, closers, mild_junk), sign[0]) ||
      (next == TextView::npos && mirrored(sign)[0] != seed[0])) {
    return;
  }
  Text before;
  for (std::size_t back = 1; back <= std::min<std::size_t>(earlier.size(), 2); ++back) {
    before += earlier[earlier.size() - back].text;
  }
  std::set<Text>& tried = tried_[{kind_before(earlier), near ? sign + sign : sign}];
  if (tried.size() >= max_tries || !tried.insert(before).second) return;
  const bool mild = is_free(seed, at + 1, mild_junk);
  if (mild && is_free(seed, at, mild_junk)) return;
  if (mild && is_free(seed, at + 1)) {
    open_text(seed, at + 1, earlier);
    return;
  }
  Quote quote{.open = sign, .close = sign, .filler = Text(mild ? mild_junk : U")")};
  const auto holds = [&](const Text& text) { return questioner_.accepts(quote.home.around(text)); };
  for (std::size_t end = next; end != TextView::npos && (mild || end <= 3);
       end = line.find(sign, end + 1)) {
    quote.home = {seed.substr(0, at), seed.substr(at + end + 1)};
    if (holds(quote.around(quote.filler)) && holds(quote.around(U"a")) &&
        (mild ? !holds(quote.around(quote.filler) + quote.filler) : holds(quote.around(U"(")))) {
      return add_quote(quote);
    }
  }
}

// A short word that cannot be parted from a string is part of its opener.
void Cutter::search_prefix(const Text& seed, std::size_t at) {
  const std::size_t open = run_end(seed, at, is_word);
  const std::size_t known = longest_opener(TextView(seed).substr(open));
  if (open - at > 2 || is_digit(seed[at]) || known == no_quote) return;
  const Quote& base = lexicon_.quotes[known];
  const std::size_t end = quote_end(base, seed, open);
  const Text opener = seed.substr(at, open - at) + base.open;
  if (base.comment || base.bare || end == no_quote ||
      std::ranges::count(lexicon_.quotes, opener, &Quote::open) > 0 ||
      !searched_.insert({0, opener}).second)
    return;
  const Quote quote{.open = opener,
                    .close = base.close,
                    .home = {seed.substr(0, at), seed.substr(end)},
                    .filler = base.filler};
  if (questioner_.accepts(quote.home.around(quote.around(quote.filler))) &&
      !is_free(seed, open, U" "))
    add_quote(quote);
}

// The known quote that opens at `at`. It may add one instead.
std::size_t Cutter::quote_at(const Text& seed, std::size_t at, const Pieces& earlier) {
  if (plain_at_.contains(at)) return no_quote;
  const std::size_t found = longest_opener(TextView(seed).substr(at));
  if (is_word(seed[at])) search_prefix(seed, at);
  if (is_sign(seed[at]) && found == no_quote) search_signs(seed, at, earlier);
  if (found == no_quote || lexicon_.quotes[found].bare) return no_quote;
  const Quote quote = lexicon_.quotes[found];
  const std::size_t end = quote_end(quote, seed, at);
  const std::size_t body = at + quote.open.size();
  const bool reopens = end == body + quote.close.size() && !quote.close.empty() &&
                       TextView(seed).substr(end).starts_with(quote.close);
  if (end == no_quote || reopens) {
    if (discover(seed, at, (reopens ? end : body) + 1 - at) || end == no_quote) return no_quote;
  }
  const auto [known, added] = opens_.try_emplace({kind_before(earlier), quote.open});
  // An operator may be followed by a blank. If this may not, it is a string that allows little.
  if (added) {
    known->second = questioner_.accepts(spliced(seed, at, end, quote.around(quote.filler))) ||
                    is_free(seed, body) || !is_free(seed, body, U" ");
  }
  return known->second ? found : no_quote;
}

bool Cutter::joins_lines(const Text& seed, std::size_t at) {
  if (!TextView(seed).substr(at).starts_with(line_joiner)) return false;
  const auto [known, added] = opens_.try_emplace({0, seed.substr(at, 2)});
  if (added) known->second = questioner_.accepts(spliced(seed, at, at + 2, U" "));
  return known->second;
}

// Also says what kind of piece starts at `at`.
std::size_t Cutter::end_of_piece(const Text& seed, std::size_t at, const Pieces& earlier,
                                 Piece& piece) {
  if (at == 0 && lexicon_.preamble != none) {
    piece.token = lexicon_.preamble;
    return lexicon_[lexicon_.preamble].text.size();
  }
  if (opaque_.contains(at)) {
    piece.quote = longest_opener(TextView(seed).substr(at));
    if (piece.quote != no_quote) piece.kind = Piece::Kind::fixed;
    return opaque_[at];
  }
  if (seed[at] == '\n') {
    piece.kind = Piece::Kind::newline;
    return at + 1;
  }
  if (const Quote* text = lexicon_.running_text();
      text != nullptr && at > 0 && seed[at] != text->close[0]) {
    const std::size_t last = seed.find_last_not_of(U" \t\r\n", at - 1);
    if (last != Text::npos && seed[last] == text->open[0]) {
      piece.kind = Piece::Kind::quoted;
      piece.quote = static_cast<std::size_t>(text - lexicon_.quotes.data());
      return std::min(seed.find(text->close, at), seed.size());
    }
  }
  if (suspects_.contains(at) && lexicon_.running_text() == nullptr && is_free(seed, at)) {
    searched_.erase(suspects_[at]);
    lost_ = at;
    return at + 1;
  }
  piece.quote = quote_at(seed, at, earlier);
  if (piece.quote == no_quote) return is_word(seed[at]) ? run_end(seed, at, is_word) : at + 1;
  const Quote& quote = lexicon_.quotes[piece.quote];
  latest_ = {at, quote.open.size()};
  piece.kind = quote.comment ? Piece::Kind::comment : Piece::Kind::quoted;
  std::size_t end = quote_end(quote, seed, at);
  for (const char32_t letter : quote.suffixes)
    end += end < seed.size() && seed[end] == letter ? 1 : 0;
  return end;
}

std::optional<Pieces> Cutter::scan(const Text& seed, std::vector<std::size_t>& starts) {
  Pieces pieces;
  starts.clear();
  lost_.reset();
  latest_.reset();
  Text gap;
  const std::size_t quotes = lexicon_.quotes.size();
  for (std::size_t at = 0; at < seed.size() && !lost_;) {
    if (is_blank(seed[at]) && seed[at] != '\n') {
      gap += seed[at++];
    } else if (joins_lines(seed, at)) {
      gap += ' ';
      at += line_joiner.size();
    } else {
      Piece piece{.gap = std::exchange(gap, {})};
      const std::size_t end = end_of_piece(seed, at, pieces, piece);
      // A new opener may begin among the earlier pieces.
      if (lexicon_.quotes.size() > quotes) return scan(seed, starts);
      piece.text = seed.substr(at, end - at);
      pieces.push_back(std::move(piece));
      starts.push_back(std::exchange(at, end));
    }
  }
  return lost_ ? std::nullopt : std::optional(pieces);
}

// The name of a tag stays a token, since it must agree with one after other signs.
bool Cutter::names_tag(const Pieces& pieces, std::size_t at) {
  const Quote* text = lexicon_.running_text();
  if (text == nullptr || !is_word(pieces[at].text[0]) || !is_sign(pieces[at - 1].text[0]))
    return false;
  if (pieces[at - 1].text == text->close) return true;
  if (at < 2 || pieces[at - 2].text != text->close) return false;
  // Before free text it is rather part of an opener.
  const auto [known, added] = opens_.try_emplace({1, pieces[at - 1].text});
  if (added) {
    Pieces changed = pieces;
    changed[at].text = join(U"zqa ", junk);
    known->second = questioner_.accepts(text_of(changed));
  }
  return !known->second;
}

// Joins the pieces between which a blank may not stand, or may not be doubled.
Pieces Cutter::glue(const Pieces& pieces) {
  const auto touching = [&](std::size_t at) {
    return at > 0 && at < pieces.size() && pieces[at].gap.empty();
  };
  std::vector<Text> keys(pieces.size());
  std::vector<Text> unknown;
  for (std::size_t at = 1; at < pieces.size(); ++at) {
    const Piece& left = pieces[at - 1];
    if (left.kind != Piece::Kind::plain || pieces[at].kind != Piece::Kind::plain ||
        left.token != none || pieces[at].token != none ||
        (is_word(left.text[0]) && (!touching(at) || has(openers, pieces[at].text[0])))) {
      continue;
    }
    const bool inner = !is_word(left.text[0]) && touching(at - 1);
    if (names_tag(pieces, at)) continue;
    const bool outer = !is_word(pieces[at].text[0]) && touching(at + 1);
    keys[at] =
        join(inner ? outline(pieces[at - 2]) : U" ", outline(left), touching(at) ? U"" : U" ",
             outline(pieces[at]), outer ? outline(pieces[at + 1]) : U" ");
    if (!glued_.contains(keys[at])) add_once(unknown, keys[at]);
  }
  const std::vector<bool> parted = sift(unknown.size(), [&](const std::vector<bool>& made) {
    std::set<Text> chosen;
    for (std::size_t at = 0; at < made.size(); ++at) {
      if (made[at]) chosen.insert(unknown[at]);
    }
    Pieces spaced = pieces;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
      if (chosen.contains(keys[at])) spaced[at].gap += ' ';
    }
    return questioner_.accepts(text_of(spaced));
  });
  for (std::size_t at = 0; at < unknown.size(); ++at) glued_[unknown[at]] = !parted[at];
  Pieces joined;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    // A bracket or a separator stays one, however close it must stand to a word.
    const bool bracket = at > 0 && has(join(openers, closers, U",;"), pieces[at].text[0]) &&
                         std::ranges::any_of(joined.back().text, is_word);
    if (!keys[at].empty() && !bracket && (glued_.at(keys[at]) || is_set_off(pieces, at))) {
      joined.back().text += pieces[at].gap + pieces[at].text;
    } else {
      joined.push_back(pieces[at]);
    }
  }
  return joined;
}

// The place where a quote was first learned may have allowed less than this one does.
bool Cutter::find_interpolation(const Text& seed, std::size_t begin, Quote& quote) {
  const std::size_t body = begin + quote.open.size();
  for (std::size_t at = body + 1;
       quote.interpolation.empty() && at < std::min(seed.size(), body + 200); ++at) {
    if (!has(openers, seed[at]) || !is_sign(seed[at - 1])) continue;
    const Text mark = seed.substr(at - 1, 2);
    const auto takes = [&](TextView inner) {
      return questioner_.accepts(spliced(seed, body, body, join(mark, inner, mirrored(mark)[0])));
    };
    if (!takes(junk) && takes(U"1")) {
      quote.interpolation = mark;
      return true;
    }
  }
  return false;
}

// What one kind of quote holds is tried in the others too.
void Cutter::read_contents(const Pieces& pieces) {
  for (const Piece& piece : pieces) {
    if (piece.kind != Piece::Kind::quoted) continue;
    Quote& quote = lexicon_.quotes[piece.quote];
    if (piece.text == quote.around({})) quote.may_be_empty = quote.shown_empty = true;
    const TextView inside = TextView(piece.text).substr(quote.bare ? 0 : quote.open.size());
    for (const Text& escape : learn_escapes_from(questioner_, quote, inside))
      escapes_ += escape + U" ";
  }
  for (Quote& quote : lexicon_.quotes) learn_escapes_from(questioner_, quote, escapes_);
}

// The pieces before `end`, with their free text made plain, and then the rest as it is.
Pieces Cutter::cleared(const Pieces& pieces, std::size_t end) const {
  Pieces result;
  Text gap;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    Piece piece = pieces[at];
    if (at < end && piece.kind == Piece::Kind::comment) {
      gap += kind_before(result) == '\n' ? piece.gap : U" ";
      continue;
    }
    if (at < end && piece.kind == Piece::Kind::quoted) {
      piece.text = lexicon_.quotes[piece.quote].example(key_of(piece.text) % (26 * 26 * 26));
    }
    if (!gap.empty()) piece.gap = std::exchange(gap, {});
    result.push_back(std::move(piece));
  }
  return result;
}

// Free text of no known form, such as a here-document, costs only its lines and a few beside them.
std::optional<Pieces> Cutter::cut_around(const Text& seed, std::size_t at) {
  const auto line_start = [&](std::size_t end) {
    return end < 2 ? 0 : seed.rfind('\n', end - 2) + 1;
  };
  const auto line_end = [&](std::size_t start) {
    return std::min(seed.find('\n', start), seed.size() - 1) + 1;
  };
  std::size_t begin = line_start(at + 1);
  std::size_t last = line_end(at);
  while (begin > 0 && is_free(seed, begin - 1)) begin = line_start(begin);
  while (last < seed.size() && is_free(seed, line_end(last) - 1)) last = line_end(last);
  if (is_free(seed, run_end(seed, begin, is_blank))) {
    begin = line_start(begin);
    last = line_end(last);
  }
  for (int before = 0; before < 3; ++before, begin = line_start(begin)) {
    for (std::size_t after = 0, end = last; after < 3; ++after, end = line_end(end)) {
      const Text rest = spliced(seed, begin, end, {});
      if (!rest.empty() && questioner_.accepts(rest)) return cut(rest);
    }
  }
  return std::nullopt;
}

std::optional<Pieces> Cutter::cut(const Text& seed) {
  constexpr int max_repairs = 12;
  plain_at_.clear();
  opaque_.clear();
  suspects_.clear();
  std::vector<std::size_t> starts;
  for (int repair = 0; repair < max_repairs; ++repair) {
    const std::optional<Pieces> pieces = scan(seed, starts);
    // The latest quote may have had a longer opener, and not have ended.
    if (!pieces && latest_ && discover(seed, latest_->first, latest_->second + 1)) continue;
    if (!pieces) return settled_ ? cut_around(seed, *lost_) : std::nullopt;
    if (Pieces clear = cleared(*pieces, pieces->size()); questioner_.accepts(text_of(clear))) {
      read_contents(*pieces);
      clear = glue(clear);
      if (!settled_) examples_.push_back(clear);
      return clear;
    }
    std::size_t good = 0;
    for (std::size_t bad = pieces->size(); bad - good > 1;) {
      const std::size_t middle = (good + bad) / 2;
      (questioner_.accepts(text_of(cleared(*pieces, middle))) ? good : bad) = middle;
    }
    const Piece& wrong = (*pieces)[good];
    if (wrong.kind != Piece::Kind::quoted && wrong.kind != Piece::Kind::comment) break;
    if (find_interpolation(seed, starts[good], lexicon_.quotes[wrong.quote])) continue;
    if (!discover(seed, starts[good], lexicon_.quotes[wrong.quote].open.size() + 1)) {
      // Text that is not free is one token if it has no blanks, as in x'1F', and else no string.
      const bool after_word = good > 0 && wrong.gap.empty() && is_word((*pieces)[good - 1].text[0]);
      if (wrong.text.find_first_of(U" \n") == Text::npos) {
        opaque_[starts[after_word ? good - 1 : good]] = starts[good] + wrong.text.size();
      } else {
        plain_at_.insert({starts[good], starts[good] + wrong.text.size() - 1});
      }
    }
  }
  return std::nullopt;
}

}  // namespace gramlearn::learning
