// A stretch where junk is accepted is the inside of a string or a comment. The first place where
// junk is refused shows its closer, and the characters that break it show its escapes.
#include "learn/lex/quotes.hpp"

#include <set>

#include "learn/ask/sift.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t nowhere = TextView::npos;

// After the bracket that closes the one at `open`.
std::size_t after_bracket(TextView input, std::size_t open, char32_t escape = 0) {
  const char32_t closer = mirrored(input.substr(open, 1))[0];
  int depth = 0;
  for (std::size_t at = open; at < input.size(); at += escape != 0 && input[at] == escape ? 2 : 1) {
    depth += at > open && input[at] == closer ? -1 : (input[at] == input[open] ? 1 : 0);
    if (depth == 0) return at + 1;
  }
  return nowhere;
}

CharSet hex_digits() { return CharSet('0', '9') | CharSet('A', 'F') | CharSet('a', 'f'); }

class CloserSearch {
 public:
  CloserSearch(Questioner& questioner, TextView input, std::size_t body, TextView filler)
      : questioner_(questioner), input_(input), body_(body), filler_(filler) {}

  // The closer's span. An empty one is the end of the line.
  std::optional<std::pair<std::size_t, std::size_t>> run() {
    constexpr int max_queries = 200;
    std::set<TextView> harmless;
    int queries = 0;
    for (std::size_t at = body_ + 1; at <= input_.size() && queries < max_queries; ++at) {
      const char32_t last = input_[at - 1];
      const std::size_t run = std::max(body_, at - std::min<std::size_t>(at, 3));
      TextView ending = input_.substr(run, at - run);
      while (ending.size() > 1 && !is_sign(ending[0])) ending.remove_prefix(1);
      if ((!is_sign(last) && last != '\n') || !harmless.insert(ending).second) continue;
      ++queries;
      const bool inside = takes(at, filler_);
      // Where brackets nest, one that closes nothing says nothing of the next.
      if (!inside || last == mirrored(input_.substr(body_ - 1, 1))[0]) harmless.erase(ending);
      if (inside) continue;
      if (last == '\n') return std::pair(at - 1, at - 1);
      // Inside an escape or a closer nothing fits. After an escape junk does, after a closer a
      // blank.
      for (std::size_t end = at; end <= std::min(at + 10, input_.size()); ++end) {
        queries += 2;
        if (end > at && takes(end, filler_)) break;
        if (!takes(end, U" ") || is_interpolation(end)) continue;
        if (const std::size_t begin = closer_before(end); begin != nowhere)
          return std::pair(begin, end);
      }
    }
    if (input_.find('\n', body_) != nowhere || !takes(input_.size(), filler_)) return std::nullopt;
    return std::pair(input_.size(), input_.size());
  }

 private:
  bool takes(std::size_t at, TextView text) {
    return questioner_.accepts(spliced(input_, at, at, text));
  }

  bool is_interpolation(std::size_t end) {
    if (!has(openers, input_[end - 1])) return false;
    const std::size_t after = after_bracket(input_, end - 1);
    return after != nowhere && takes(after, filler_);
  }

  std::size_t closer_before(std::size_t end) {
    for (std::size_t begin = end - 1; begin >= body_ && is_sign(input_[begin]) && end - begin <= 6;
         --begin) {
      const Text closed = join(input_.substr(0, body_), filler_, input_.substr(begin, end - begin));
      if (questioner_.accepts(join(closed, input_.substr(end))) &&
          !questioner_.accepts(join(closed, filler_, input_.substr(end)))) {
        return begin;
      }
    }
    return nowhere;
  }

  Questioner& questioner_;
  TextView input_;
  std::size_t body_;
  TextView filler_;
};

class BodyStudy {
 public:
  BodyStudy(Questioner& questioner, Quote& quote) : questioner_(questioner), quote_(quote) {}

  void run() {
    find_characters();
    if (quote_.comment) return;
    // The usual escape character is tried first. A lenient scanner lets it stand alone, too.
    const Text usual = U"\\";
    if (quote_.close.size() == 1 && !quote_.bare &&
        holds(join(usual, quote_.close, quote_.filler.substr(1)))) {
      quote_.body = quote_.body - CharSet(usual[0]);
    }
    for (const char32_t code : join(usual, signs)) {
      // An opening bracket may be allowed alone where its partner is not.
      const char32_t closer = has(openers, code) ? mirrored({&code, 1})[0] : code;
      const bool plain =
          quote_.body.contains(code) && (quote_.body.contains(closer) || has(quote_.close, closer));
      if (!plain && !has(quote_.close, code) && code != quote_.escape) find_role(code);
    }
    const Text& close = quote_.close;
    if (close.size() > 1) find_partial_delimiters();
    if (close.size() != 1 || quote_.bare || quote_.is_single()) return;
    if (holds(join(close, close, quote_.filler, close, close)) &&
        !holds(join(close, U" ", quote_.open, U"a", close, U" ", quote_.open))) {
      quote_.doubled += close;
    }
    // Two delimiters may also open a comment.
    quote_.may_be_empty =
        questioner_.accepts(quote_.home.around(quote_.around({}))) &&
        !questioner_.accepts(quote_.home.around(join(quote_.around({}), U" ", junk)));
  }

  std::vector<Text> read_escapes(TextView text) {
    constexpr std::size_t longest = 32;
    std::vector<Text> found;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      const char32_t code = text[at];
      if (quote_.body.contains(code) || !is_sign(code) || has(closers, code) ||
          quote_.groups.contains(code) || has(openers, code) || has(quote_.close, code) ||
          (quote_.escape != 0 && code != quote_.escape)) {
        continue;
      }
      const TextView rest = text.substr(++at, longest);
      if (is_known_escape(rest)) continue;
      for (std::size_t last = 1; last < rest.size() && !is_blank(rest[last]); ++last) {
        if (!is_sign(rest[last]) || !holds(join(code, rest.substr(0, last + 1)))) continue;
        Escape escape;
        for (const char32_t next : rest.substr(1, last)) escape.rest.emplace_back(next);
        quote_.escape = code;
        add_escape(rest[0], std::move(escape));
        found.push_back(join(code, rest.substr(0, last + 1)));
        break;
      }
    }
    return found;
  }

 private:
  [[nodiscard]] Text input_with(TextView body) const {
    return quote_.home.around(quote_.around(join(quote_.is_single() ? U"" : U"a", body)));
  }
  bool holds(TextView body) { return questioner_.accepts(input_with(body)); }

  [[nodiscard]] bool is_known_escape(TextView text) const {
    return (quote_.interpolation.size() > 1 && quote_.interpolation[1] == text[0]) ||
           std::ranges::any_of(quote_.escapes, [&](const Escape& escape) {
             bool fits = escape.first.contains(text[0]) && escape.rest.size() < text.size();
             for (std::size_t at = 0; fits && !escape.braced && at < escape.rest.size(); ++at) {
               fits = escape.rest[at].contains(text[at + 1]);
             }
             return fits;
           });
  }

  // What may follow the syntax in an interpolation: free text as in {x:>3}, a sign, or a sign and a
  // letter where no name fits.
  void find_endings() {
    const Text start = quote_.interpolation + U"a";
    const Text end = mirrored(quote_.interpolation);
    quote_.format = holding(start, signs, join(junk, end));
    for (const char32_t sign : holding(start, signs, U" " + end)) {
      if (!has(end + quote_.format, sign)) quote_.flags.push_back({CharSet(sign)});
    }
    for (const char32_t sign : holding(start, signs, U"r" + end)) {
      if (holds(join(start, sign, U"zqa", end))) continue;
      CharSet letters;
      for (const char32_t code : holding(start + sign, U"abcdefghijklmnopqrstuvwxyz", end))
        letters |= CharSet(code);
      quote_.flags.push_back({CharSet(sign), {letters}});
    }
  }

  // Why a sign may not stand alone.
  void find_role(char32_t code) {
    const Text mirror = mirrored({&code, 1});
    const bool paired = !has(closers, code) && code != '>' && holds(join(code, U"a", mirror)) &&
                        (mirror[0] != code || !holds(join(code, U"a")));
    if (paired && holds(join(code, mild_junk, mirror))) {
      Text others(signs);
      std::erase_if(others, [&](char32_t other) {
        return quote_.body.contains(other) || other == code || other == quote_.escape ||
               other == mirror[0];
      });
      quote_.groups[code] = holding(join(code, U"a"), others, mirror);
    } else if (paired && has(openers, code)) {
      quote_.interpolation = {code};
      if (holds(Text(2, code))) quote_.doubled += code;
      find_endings();
    } else if (has(closers, code) && holds(Text(2, code))) {
      quote_.doubled += code;
    } else if (quote_.escape == 0 && !has(openers, code) &&
               (holds(Text(2, code)) || holds(code + quote_.close.substr(0, 1)) ||
                holds(join(code, U"n")) || holds(join(code, U"u0041")))) {
      quote_.escape = code;
      find_escapes();
    } else if (holds(join(code, U"a"))) {
      quote_.inner += code;
    }
  }

  void find_partial_delimiters() {
    const Text& close = quote_.close;
    quote_.rigid_closer = !holds(spliced(close, close.size() - 1, close.size(), U"a"));
    while (quote_.spare + 1 < close.size() && close == Text(close.size(), close[0]) &&
           quote_.open.ends_with(close) && holds(close.substr(0, quote_.spare + 1))) {
      ++quote_.spare;
    }
    if (quote_.rigid_closer || quote_.open.ends_with(close) || holds(quote_.open + U"a")) return;
    quote_.nesting =
        holds(quote_.around(U"a") + U"a") ? Quote::Nesting::counted : Quote::Nesting::refused;
  }

  // The members of `codes` that hold between the two texts.
  Text holding(TextView before, TextView codes, TextView after) {
    std::vector<Text> inputs;
    for (const char32_t code : codes) inputs.push_back(input_with(join(before, code, after)));
    const std::vector<bool> answers = questioner_.accepts(inputs);
    Text held;
    for (std::size_t at = 0; at < codes.size(); ++at) {
      if (answers[at]) held += codes[at];
    }
    return held;
  }

  void find_characters() {
    // Signs go last and alone, since one may escape the next character.
    Text alone;
    std::vector<const Atom*> others;
    for (const Atom& atom : atoms()) {
      if (quote_.close.size() > 1 && has(quote_.close, atom.sample)) {
        quote_.body |= atom.chars;
      } else if (quote_.is_single() && is_alnum(atom.sample)) {
        quote_.body |= atom.chars;
      } else if ((is_sign(atom.sample) && !quote_.comment) || quote_.is_single()) {
        alone += atom.sample;
      } else if (quote_.close != Text{atom.sample} &&
                 (atom.sample != '\n' || !quote_.close.empty())) {
        others.push_back(&atom);
      }
    }
    const std::vector<bool> kept = sift(others.size(), [&](const std::vector<bool>& made) {
      Text body;
      for (std::size_t at = 0; at < made.size(); ++at) {
        if (made[at]) body += join(others[at]->sample, U"a");
      }
      return holds(body + quote_.filler);
    });
    for (std::size_t at = 0; at < others.size(); ++at) {
      if (kept[at]) quote_.body |= others[at]->chars;
    }
    std::erase_if(alone, [&](char32_t code) { return has(quote_.close, code); });
    const Text held = holding({}, alone, {});
    for (const Atom& atom : atoms()) {
      if (has(held, atom.sample)) quote_.body |= atom.chars;
    }
  }

  void add_escape(char32_t first, Escape escape) {
    for (Escape& known : quote_.escapes) {
      if (known.rest != escape.rest || known.braced != escape.braced) continue;
      known.first |= CharSet(first);
      return;
    }
    escape.first = CharSet(first);
    quote_.escapes.push_back(std::move(escape));
  }

  // A fixed number of digits, as in \x41. Each place is tested while the others hold their largest.
  void find_digits(char32_t letter, Text digits) {
    const Text head{quote_.escape, letter};
    while (digits.size() > 2 && holds(join(head, digits.substr(2)))) digits.erase(0, 2);
    Escape escape;
    for (std::size_t at = digits.size(); at-- > 0;) {
      CharSet place;
      for (const auto& [low, high] :
           {std::pair(U'0', U'0'), {'1', '7'}, {'8', '9'}, {'A', 'F'}, {'a', 'f'}}) {
        if (!holds(head + spliced(digits, at, at + 1, {&high, 1}))) continue;
        place |= CharSet(low, high);
        digits[at] = high;
      }
      escape.rest.insert(escape.rest.begin(), place);
    }
    if (digits.size() == 4 && escape.rest[0].contains('d') && !holds(head + U"d800")) {
      // Surrogates are valid only in pairs, if at all.
      const CharSet hex = escape.rest[3];
      const CharSet lead = (CharSet('D') | CharSet('d')) & escape.rest[0];
      const CharSet low = (CharSet('C', 'F') | CharSet('c', 'f')) & hex;
      add_escape(letter, {.rest = {lead, CharSet('0', '7'), hex, hex}});
      if (holds(join(head, U"d83d", head, U"de00"))) {
        add_escape(letter, {.rest = {lead, hex - low - CharSet('0', '7'), hex, hex,
                                     CharSet(head[0]), CharSet(letter), lead, low, hex, hex}});
      }
      escape.rest[0] = escape.rest[0] - lead;
    }
    add_escape(letter, escape);
    // The last plane of Unicode breaks the pattern.
    if (digits.size() == 8 && !escape.rest[2].contains('1') && holds(head + U"0010ffff")) {
      escape.rest[2] = CharSet('1');
      escape.rest[3] = CharSet('0');
      add_escape(letter, escape);
    }
  }

  void find_escapes() {
    const Text escape{quote_.escape};
    Text codes = U"\n\t";
    for (char32_t code = ' '; code < 0x7F; ++code) codes += code;
    const Text simple = holding(escape, codes, {});
    for (const char32_t code : simple) add_escape(code, {});
    if (simple.size() > codes.size() / 2 && holds(escape + U'é')) {
      quote_.escapes.front().first |= CharSet::unicode() - CharSet(0, 0x7F);
    }
    if (has(simple, '\n') && holds(escape + U"\r\n")) add_escape('\r', {.rest = {CharSet('\n')}});
    Text letters;
    for (const char32_t code : codes) {
      if (has(simple, code)) continue;
      if (is_letter(code)) letters += code;
      if (has(openers, code) && holds(join(escape, code, U"1", mirrored({&code, 1})))) {
        quote_.interpolation = escape + code;
        quote_.filler += join(escape, code, U"1", mirrored({&code, 1}));
      }
    }
    // Zeros may spell a character that is refused, and one character has no room for spare digits.
    Text numeric = holding(escape, letters, U"00000041");
    for (const char32_t letter : numeric) find_digits(letter, U"00000041");
    for (const char32_t letter : TextView(U"ux01234567")) {
      for (const Text digits : {U"41", U"0041"}) {
        if (has(simple, letter) || has(numeric, letter) || !holds(join(escape, letter, digits)))
          continue;
        find_digits(letter, digits);
        numeric += letter;
      }
    }
    for (const char32_t letter : holding(escape, letters, U"{41}")) {
      add_escape(letter, {.rest = {hex_digits()}, .braced = true});
    }
  }

  Questioner& questioner_;
  Quote& quote_;
};

}  // namespace

Quote with_body(Questioner& questioner, Quote quote) {
  BodyStudy(questioner, quote).run();
  return quote;
}

std::vector<Text> learn_escapes_from(Questioner& questioner, Quote& quote, TextView text) {
  return BodyStudy(questioner, quote).read_escapes(text);
}

std::optional<Quote> learn_quote(Questioner& questioner, TextView input, std::size_t begin,
                                 std::size_t body, TextView filler) {
  const auto closer = CloserSearch(questioner, input, body, filler).run();
  if (!closer) return std::nullopt;
  Quote quote{.open = Text(input.substr(begin, body - begin)),
              .close = Text(input.substr(closer->first, closer->second - closer->first)),
              .home = {Text(input.substr(0, begin)), Text(input.substr(closer->second))},
              .filler = Text(filler)};
  const Text plain = quote.around(filler);
  if (!questioner.accepts(quote.home.around(plain))) return std::nullopt;
  // A comment may be left out or repeated.
  const Text line = plain + U"\n";
  quote.comment = quote.close.empty() && questioner.accepts(quote.home.around(U" ")) &&
                  questioner.accepts(quote.home.around(join(line, line, plain)));
  quote.needs_newline = quote.comment && questioner.accepts(join(input, U"\n", line)) &&
                        !questioner.accepts(join(input, U"\n", plain));
  return quote;
}

std::size_t quote_end(const Quote& quote, TextView input, std::size_t begin) {
  const std::size_t body = begin + quote.open.size();
  int depth = 0;
  for (std::size_t at = body; at <= input.size(); ++at) {
    const TextView rest = input.substr(at);
    if (quote.close.empty() && (rest.empty() || rest[0] == '\n' || rest.starts_with(U"\r\n")))
      return at;
    if (rest.empty() || (quote.is_single() && at > body + 1 && input[body] != quote.escape)) break;
    if (rest.size() > 1 && rest[0] == rest[1] && has(quote.doubled, rest[0])) {
      ++at;
    } else if (!quote.interpolation.empty() && rest.starts_with(quote.interpolation)) {
      at = after_bracket(input, at + quote.interpolation.size() - 1);
      if (at-- == nowhere) break;
    } else if (quote.groups.contains(rest[0])) {
      at = after_bracket(input, at, quote.escape);
      if (at-- == nowhere) break;
    } else if (quote.escape != 0 && rest[0] == quote.escape) {
      at += rest.substr(1).starts_with(U"\r\n") ? 2 : 1;
    } else if (!quote.close.empty() && rest.starts_with(quote.close)) {
      const std::size_t end = at + quote.close.size();
      const std::size_t run = std::min(input.find_first_not_of(rest[0], end), input.size());
      if (depth-- == 0) return std::min(run, end + quote.spare);
      at = end - 1;
    } else if (quote.nesting == Quote::Nesting::counted && rest.starts_with(quote.open)) {
      ++depth;
      at += quote.open.size() - 1;
    } else if (rest[0] == '\n' && !quote.body.contains('\n')) {
      break;
    }
  }
  return nowhere;
}

}  // namespace gramlearn::learning
