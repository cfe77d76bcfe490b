#include "learn/lexicon/scanner.hpp"

#include "learn/asking/group_test.hpp"

namespace gramlearn::learning {
namespace {

constexpr int settled = 3;  // answers in agreement after which a situation is not asked about

std::size_t closer_at(TextView seed, std::size_t from, const Quote& quote, bool escapes) {
  const bool one_line = quote.open == U"/";
  for (std::size_t at = from; at < seed.size() && !(one_line && seed[at] == '\n'); ++at) {
    if (seed.substr(at).starts_with(quote.close)) {
      // A longer run of quotes ends with the closer.
      while (quote.close.size() > 2 && seed.substr(at + 1).starts_with(quote.close)) ++at;
      return at;
    }
    if (escapes && seed[at] == '\\') ++at;
  }
  return TextView::npos;
}

Text piece_shape(TextView seed, const Lexeme& piece) {
  if (piece.kind == TokenKind::number) return is_digit(seed[piece.end - 1]) ? U"0" : U"0a";
  if (piece.kind == TokenKind::string) return concat(U"s", piece.in(seed).substr(0, piece.prefix));
  return piece.kind == TokenKind::word ? U"a" : Text(piece.in(seed));
}

bool touches(const std::vector<Lexeme>& pieces, std::size_t at) {
  return at > 0 && pieces[at - 1].end == pieces[at].begin;
}

// What decides whether the piece and the one before it are a single token.
Text joint_shape(TextView seed, const std::vector<Lexeme>& pieces, std::size_t at) {
  const bool operators =
      pieces[at - 1].kind == TokenKind::literal && pieces[at].kind == TokenKind::literal;
  const bool in_number =
      !operators && touches(pieces, at - 1) && pieces[at - 2].kind == TokenKind::number;
  return concat(in_number ? piece_shape(seed, pieces[at - 2]) : Text{}, U" ",
                piece_shape(seed, pieces[at - 1]), U" ", piece_shape(seed, pieces[at]));
}

bool has_bracket(TextView shape) {
  return std::ranges::any_of(shape, [](char32_t code) { return bracket_kind(code) != 0; });
}

Lexeme merged(TextView seed, std::span<const Lexeme> run) {
  if (run.size() == 1) return run.front();
  Lexeme whole{.begin = run.front().begin, .end = run.back().end};
  const auto string = std::ranges::find(run, TokenKind::string, &Lexeme::kind);
  if (string != run.end()) {
    return {TokenKind::string, whole.begin, whole.end, string->begin - whole.begin + string->prefix,
            whole.end - string->end + string->suffix};
  }
  const TextView text = whole.in(seed);
  const auto first = std::ranges::find_if(text, is_word);
  if (first == text.end()) return whole;
  const auto prefix = static_cast<std::size_t>(first - text.begin());
  if (is_digit(*first) && text.substr(0, prefix).find_first_not_of(U"+-.") == TextView::npos) {
    return {TokenKind::number, whole.begin, whole.end};
  }
  const auto suffix =
      static_cast<std::size_t>(std::find_if(text.rbegin(), text.rend(), is_word) - text.rbegin());
  return {TokenKind::word, whole.begin, whole.end, prefix, suffix};
}

}  // namespace

std::size_t Scanner::layout_end(TextView seed, std::size_t at) const {
  const TextView rest = seed.substr(at);
  if (layout_.blanks.contains(seed[at])) return at + 1;
  if (layout_.continuation && rest.starts_with(U"\\\n")) return at + 2;
  for (const Comment& comment : layout_.comments) {
    if (!rest.starts_with(comment.open)) continue;
    if (comment.close.empty()) {
      const std::size_t end = std::min(seed.find('\n', at), seed.size());
      return end < seed.size() && seed[end - 1] == '\r' ? end - 1 : end;
    }
    const std::size_t close = seed.find(comment.close, at + comment.open.size());
    if (close != TextView::npos) return close + comment.close.size();
  }
  return at;
}

Lexeme Scanner::plain_piece(TextView seed, std::size_t at) const {
  if (layout_.lines_matter() && (seed[at] == '\n' || seed.substr(at).starts_with(U"\r\n"))) {
    return {TokenKind::line_end, at, at + (seed[at] == '\r' ? 2 : 1)};
  }
  // Without free layout no space can show where a word ends, so common connectors count as inside.
  const auto in_word = [&](std::size_t index) {
    if (layout_.free) return is_word(seed[index]);
    const auto plain = [&](std::size_t other) {
      return other < seed.size() && is_word(seed[other]) && is_ascii(seed[other]);
    };
    return plain(index) || (index > at && among(seed[index], word_connectors) && plain(index + 1));
  };
  std::size_t end = at;
  while (end < seed.size() && in_word(end)) ++end;
  if (end > at) return {is_digit(seed[at]) ? TokenKind::number : TokenKind::word, at, end};
  while (!layout_.free && end < seed.size() && is_blank(seed[end])) ++end;
  return end > at ? Lexeme{TokenKind::space, at, end} : Lexeme{TokenKind::literal, at, at + 1};
}

bool Scanner::confirms_string(const Text& seed, const Lexeme& string) {
  const auto holding = [&](TextView content) {
    return questioner_.accepts(
        spliced(seed, string.begin + string.prefix, string.end - string.suffix, content));
  };
  const auto needs_opener = [&] {
    return !questioner_.accepts(spliced(seed, string.begin, string.begin + string.prefix, {}));
  };
  if (layout_.free && holding(U",")) return true;
  // Strings of letters alone; only the usual quotes are trusted on such weak evidence.
  const bool usual = string.prefix == 1 && among(seed[string.begin], layout_.free ? U"\"" : U"\"'");
  const bool prefixed = layout_.free && string.begin > 0 && is_letter(seed[string.begin - 1]) &&
                        among(seed[string.begin], U"\"'");
  return ((usual && holding(U"q")) || (prefixed && holding({}))) && needs_opener();
}

std::optional<Lexeme> Scanner::quoted(const Text& seed, std::size_t at,
                                      const std::vector<Lexeme>& before) {
  for (const Quote& quote : quote_guesses) {
    if ((quote.needs_free_layout && !layout_.free) ||
        !TextView(seed).substr(at).starts_with(quote.open))
      continue;
    const std::size_t content = at + quote.open.size();
    const std::size_t escaped = closer_at(seed, content, quote, true);
    const std::size_t plain = closer_at(seed, content, quote, false);
    for (const std::size_t close : {escaped, plain == escaped ? TextView::npos : plain}) {
      if (close == TextView::npos) continue;
      const Lexeme string{TokenKind::string, at, close + quote.close.size(), quote.open.size(),
                          quote.close.size()};
      const TextView inside = TextView(seed).substr(content, close - content);
      const bool telling = quote.open != U"\"" || !layout_.free;
      Tally& tally = quotes_[concat(
          quote.open, plain == escaped ? U"" : U"\\", among('\n', inside) ? U"\n" : U"",
          telling && among(' ', inside) ? U" " : U"",
          telling && !before.empty() ? piece_shape(seed, before.back()) : Text{})];
      if (tally.refuted >= settled && tally.confirmed == 0) continue;
      const bool confirmed =
          (tally.confirmed >= settled && tally.refuted == 0) || confirms_string(seed, string);
      ++(confirmed ? tally.confirmed : tally.refuted);
      if (confirmed) return string;
    }
  }
  return std::nullopt;
}

std::vector<Lexeme> Scanner::pieces(const Text& seed) {
  std::vector<Lexeme> found;
  for (std::size_t at = 0; at < seed.size();) {
    if (const std::size_t end = layout_end(seed, at); end > at) {
      at = end;
      continue;
    }
    const std::optional<Lexeme> string =
        is_punctuation(seed[at]) ? quoted(seed, at, found) : std::nullopt;
    found.push_back(string ? *string : plain_piece(seed, at));
    at = found.back().end;
  }
  return found;
}

std::vector<bool> Scanner::find_joints(const Text& seed, const std::vector<Lexeme>& pieces) {
  std::vector<bool> joints(pieces.size());
  std::vector<std::size_t> open;
  std::vector<std::size_t> untested;
  std::map<Text, int> planned;
  for (std::size_t at = 1; at < pieces.size() && layout_.free; ++at) {
    if (!touches(pieces, at) || pieces[at - 1].kind == TokenKind::line_end ||
        pieces[at].kind == TokenKind::line_end)
      continue;
    const Text shape = joint_shape(seed, pieces, at);
    const Tally tally = joints_[shape];
    const TextView piece = pieces[at].in(seed);
    const bool doubled =
        piece.size() == 1 && piece == pieces[at - 1].in(seed) && !among(piece[0], U"()[]{};,");
    if (doubled || (tally.confirmed >= (has_bracket(shape) ? settled : 1) && tally.refuted == 0)) {
      joints[at] = true;
    } else if (tally.confirmed > 0 || tally.refuted + planned[shape]++ < 8 * settled) {
      open.push_back(at);
    } else {
      untested.push_back(at);
    }
  }
  const std::vector<bool> spaced =
      harmless_changes(open.size(), [&](const std::vector<bool>& flags) {
        Text text;
        std::size_t copied = 0;
        for (std::size_t at = 0; at < open.size(); ++at) {
          if (!flags[at]) continue;
          text += concat(TextView(seed).substr(copied, pieces[open[at]].begin - copied), U" ");
          copied = pieces[open[at]].begin;
        }
        return questioner_.accepts(text + seed.substr(copied));
      });
  for (std::size_t at = 0; at < open.size(); ++at) {
    joints[open[at]] = !spaced[at];
    Tally& tally = joints_[joint_shape(seed, pieces, open[at])];
    ++(spaced[at] ? tally.refuted : tally.confirmed);
  }
  for (const std::size_t at : untested) {
    const Tally tally = joints_[joint_shape(seed, pieces, at)];
    joints[at] = tally.confirmed > tally.refuted;
  }
  return joints;
}

std::vector<Lexeme> Scanner::glued(const Text& seed, const std::vector<Lexeme>& pieces,
                                   const std::vector<bool>& joints) const {
  const auto joined = [&](std::size_t at) {
    if (joints[at] || !touches(pieces, at)) return static_cast<bool>(joints[at]);
    const Text shape = joint_shape(seed, pieces, at);
    const auto tally = joints_.find(shape);
    return pieces[at - 1].kind == TokenKind::literal && pieces[at].kind == TokenKind::literal &&
           !has_bracket(shape) && tally != joints_.end() && tally->second.confirmed > 0;
  };
  std::vector<Lexeme> lexemes;
  for (std::size_t first = 0, last = 1; first < pieces.size(); first = last++) {
    while (last < pieces.size() && joined(last)) ++last;
    lexemes.push_back(merged(seed, std::span(pieces).subspan(first, last - first)));
  }
  return lexemes;
}

}  // namespace gramlearn::learning
