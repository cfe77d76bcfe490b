#include "learn/lex/lines.hpp"

#include <functional>

#include "learn/ask/sift.hpp"

namespace gramlearn::learning {
namespace {

bool is_newline(const Piece& piece) { return piece.kind == Piece::Kind::newline; }
bool starts_line(const Pieces& pieces, std::size_t at) {
  return at == 0 || is_newline(pieces[at - 1]);
}

std::vector<std::size_t> newlines_of(const Pieces& pieces) {
  std::vector<std::size_t> newlines;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (is_newline(pieces[at])) newlines.push_back(at);
  }
  return newlines;
}

// For each piece, the brackets that are open before it.
std::vector<Text> open_brackets(const Pieces& pieces) {
  std::vector<Text> found;
  Text open;
  for (const Piece& piece : pieces) {
    found.push_back(open);
    if (piece.text.size() != 1) continue;
    if (has(openers, piece.text[0])) open += piece.text[0];
    if (!open.empty() && mirrored(piece.text)[0] == open.back() && has(closers, piece.text[0]))
      open.pop_back();
  }
  return found;
}

Text innermost(TextView open) { return Text(open.substr(open.empty() ? 0 : open.size() - 1)); }

class LineStudy {
 public:
  LineStudy(Questioner& questioner, std::span<const Pieces> seeds)
      : questioner_(questioner), seeds_(seeds) {}

  std::optional<Lines> run() {
    const auto flatten = [](Pieces& pieces, std::size_t at, TextView) {
      if (is_newline(pieces[at])) pieces[at].text = U" ";
    };
    const auto unindent = [](Pieces& pieces, std::size_t at, TextView) {
      if (starts_line(pieces, at)) pieces[at].gap.clear();
    };
    const auto indent = [](Pieces& pieces, std::size_t at, TextView) {
      if (at > 0 && starts_line(pieces, at)) pieces[at].gap += ' ';
    };
    const auto pad = [](Pieces& pieces, std::size_t at, TextView) {
      if (is_newline(pieces[at]) && !starts_line(pieces, at)) pieces[at].text = U" \n\n";
      if (at + 1 == pieces.size() && !is_newline(pieces[at])) pieces[at].text += ' ';
    };
    lines_.indented = share(unindent) < 0.7;
    if (share(pad) < 0.7 || (!lines_.indented && share(indent) < 0.7)) return std::nullopt;
    const double breakable = share([](Pieces& pieces, std::size_t at, TextView) {
      if (!pieces[at].gap.empty()) pieces[at].gap = U"\n";
    });
    // A scanner may have a few tokens of several words, and still care nothing for lines.
    const auto break_one = [](Pieces& pieces, std::size_t at, TextView) {
      const auto gap = std::find_if(pieces.begin() + std::ssize(pieces) / 2, pieces.end(),
                                    [](const Piece& piece) { return !piece.gap.empty(); });
      if (at == 0 && gap != pieces.end()) gap->gap = U"\n";
    };
    if (!lines_.indented && share(flatten) >= 0.95 &&
        (breakable >= 0.7 || share(break_one, 20) >= 0.85))
      return lines_;
    lines_.significant = true;
    lines_.implied_at_end = share([](Pieces& pieces, std::size_t at, TextView) {
                              if (at + 1 < pieces.size()) return;
                              if (!is_newline(pieces[at])) pieces[at].text += '\n';
                              for (; at > 0 && is_newline(pieces[at]); --at)
                                pieces[at].text.clear();
                            }) >= 0.7;
    find_skipped_newlines();
    return lines_;
  }

 private:
  using Change = std::function<void(Pieces&, std::size_t, TextView open)>;

  // The share of the seeds that it alters which stay valid; `otherwise` if it alters none.
  double share(const Change& change, std::size_t limit = 12, double otherwise = 1) {
    std::vector<Text> texts;
    // The larger seeds come last, and show the most.
    for (auto seed = seeds_.rbegin(); seed != seeds_.rend() && texts.size() < limit; ++seed) {
      Pieces changed = *seed;
      const std::vector<Text> open = open_brackets(*seed);
      for (std::size_t at = 0; at < changed.size(); ++at) change(changed, at, open[at]);
      if (Text text = text_of(changed); text != text_of(*seed)) texts.push_back(std::move(text));
    }
    if (texts.empty()) return otherwise;
    const std::vector<bool> answers = questioner_.accepts(texts);
    return static_cast<double>(std::ranges::count(answers, true)) /
           static_cast<double>(texts.size());
  }

  // Breaks the line before each chosen piece, where it is not broken already.
  bool may_break(const std::function<bool(const Pieces&, std::size_t, TextView)>& chosen,
                 double needed, std::size_t seeds = 4) {
    return share(
               [&](Pieces& pieces, std::size_t at, TextView open) {
                 if (!starts_line(pieces, at) && !is_newline(pieces[at]) &&
                     chosen(pieces, at, open)) {
                   pieces[at].gap = U"\n";
                 }
               },
               seeds, 0) >= needed;
  }

  void find_skipped_newlines() {
    const auto after_operand = [](const Pieces& pieces, std::size_t at) {
      return is_word(pieces[at - 1].text.back()) || pieces[at - 1].kind == Piece::Kind::quoted;
    };
    // Before a sign, a break that ended the statement would leave nonsense.
    if (may_break(
            [&](const Pieces& pieces, std::size_t at, TextView open) {
              return (open.empty() || open.back() == '{') && !lines_.indented &&
                     after_operand(pieces, at) && has(TextView(U"=,)"), pieces[at].text[0]) &&
                     pieces[at].text.size() == 1;
            },
            1)) {
      lines_.optional = true;
      return;
    }
    for (const char32_t bracket : openers) {
      const auto inside = [&](const Pieces&, std::size_t, TextView open) {
        return open.ends_with(bracket);
      };
      const auto telling = [&](const Pieces& pieces, std::size_t at, TextView open) {
        return open.ends_with(bracket) && after_operand(pieces, at) &&
               !has(closers, pieces[at].text[0]);
      };
      const auto unbreak = [&](Pieces& pieces, std::size_t at, TextView open) {
        if (has(open, bracket) && is_newline(pieces[at])) pieces[at].text = U" ";
      };
      if (may_break(inside, 1) && may_break(telling, 1) && share(unbreak, 4) == 1)
        lines_.skipped_inside += bracket;
    }
    // The brackets around each sign that an operand follows.
    std::map<Text, std::set<Text>> marks;
    for (const Pieces& seed : seeds_) {
      const std::vector<Text> open = open_brackets(seed);
      for (std::size_t at = 1; at < seed.size(); ++at) {
        const Text& mark = seed[at - 1].text;
        if (std::ranges::all_of(mark, is_sign) && !has(closers, mark.back()) &&
            !is_newline(seed[at]) && !has(join(closers, U",;"), seed[at].text[0]) &&
            open[at].find_first_of(lines_.skipped_inside) == Text::npos) {
          marks[mark].insert(innermost(open[at]));
        }
      }
    }
    for (const auto& [mark, brackets] : marks) {
      if (continues_line(mark, brackets)) lines_.skipped_after.insert(mark);
    }
  }

  bool continues_line(const Text& mark, const std::set<Text>& brackets) {
    const auto breaks_inside = [&](const Text& bracket) {
      return may_break(
          [&](const Pieces& pieces, std::size_t at, TextView open) {
            return pieces[at - 1].text == mark && innermost(open) == bracket;
          },
          1, 2);
    };
    const auto unbreak = [&](Pieces& pieces, std::size_t at, TextView) {
      if (pieces[at].text != mark) return;
      while (++at < pieces.size() && is_newline(pieces[at])) pieces[at].text = U" ";
    };
    return std::ranges::all_of(brackets, breaks_inside) && share(unbreak, 4) == 1;
  }

  Questioner& questioner_;
  std::span<const Pieces> seeds_;
  Lines lines_;
};

Token line_token(Lexicon& lexicon, TokenType::Kind kind) {
  if (lexicon.find(TokenType::Kind::newline) == none) {
    lexicon.add({.kind = TokenType::Kind::newline, .text = U"\n"},
                {.prior = lexicon.lines.optional ? 0.0 : 1.0, .ends_line = true});
  }
  if (lexicon.find(kind) == none) {
    lexicon.add({.kind = TokenType::Kind::indent},
                {.role = Traits::Role::unasked, .closer = lexicon.size() + 1, .prior = 0});
    lexicon.add({.kind = TokenType::Kind::dedent}, {.role = Traits::Role::unasked, .closes = true});
  }
  return lexicon.find(kind);
}

}  // namespace

std::optional<Lines> learn_lines(Questioner& questioner, std::span<const Pieces> seeds) {
  return LineStudy(questioner, seeds).run();
}

Pieces with_line_tokens(Lexicon& lexicon, const Pieces& pieces) {
  using Kind = TokenType::Kind;
  const Lines& lines = lexicon.lines;
  Pieces source = pieces;
  if (lines.implied_at_end && !lines.optional) source.push_back({Piece::Kind::newline, {}, U"\n"});
  const std::vector<Text> open = open_brackets(source);
  Pieces result;
  std::vector<std::size_t> margins{0};
  const auto set_margin = [&](std::size_t margin) {
    for (; margin < margins.back(); margins.pop_back())
      result.push_back({.token = line_token(lexicon, Kind::dedent)});
    if (margin == margins.back()) return;
    margins.push_back(margin);
    result.push_back({.token = line_token(lexicon, Kind::indent)});
  };
  bool parted = false;
  for (std::size_t at = 0; at < source.size(); ++at) {
    Piece piece = source[at];
    const bool line_start = starts_line(result, result.size());
    if (is_newline(piece)) {
      if (!lines.significant || line_start || lines.skipped_after.contains(result.back().text) ||
          open[at].find_first_of(lines.skipped_inside) != Text::npos) {
        parted = !line_start;
        continue;
      }
      piece.token = line_token(lexicon, Kind::newline);
    } else if (line_start && lines.indented) {
      set_margin(piece.gap.size());
    }
    if (std::exchange(parted, false)) piece.gap = U" ";
    result.push_back(std::move(piece));
  }
  set_margin(0);
  return result;
}

Pieces with_terminators(Questioner& questioner, Pieces pieces) {
  const std::vector<std::size_t> newlines = newlines_of(pieces);
  const std::vector<bool> replaced =
      sift_pieces(questioner, pieces, newlines, [](const Piece&) { return Text(terminator); });
  for (std::size_t at = 0; at < newlines.size(); ++at) {
    if (replaced[at]) pieces[newlines[at]] = {.gap = U" ", .text = Text(terminator)};
  }
  return pieces;
}

Pieces without_needless_newlines(Questioner& questioner, const Pieces& pieces) {
  const std::vector<std::size_t> newlines = newlines_of(pieces);
  const auto without = [&](const std::vector<bool>& made) {
    Pieces result = pieces;
    for (std::size_t at = made.size(); at-- > 0;) {
      if (!made[at]) continue;
      if (newlines[at] + 1 < result.size()) result[newlines[at] + 1].gap = U" ";
      result.erase(result.begin() + newlines[at]);
    }
    return result;
  };
  return without(sift(newlines.size(), [&](const std::vector<bool>& made) {
    return questioner.accepts(text_of(without(made)));
  }));
}

}  // namespace gramlearn::learning
