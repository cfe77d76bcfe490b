#include "learn/present/surface.hpp"

#include "learn/ask/sift.hpp"
#include "learn/model/walk.hpp"
#include "learn/present/proofread.hpp"

namespace gramlearn::learning {
namespace {

// The parts of the text as questions write it.
std::vector<Text> plain_parts(const Lexicon& lexicon, Span sentence) {
  std::vector<Text> spellings = lexicon.spell(sentence);
  std::vector<Text> visible;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    if (lexicon[sentence[at]].kind < TokenType::Kind::newline)
      visible.push_back(std::exchange(spellings[at], {blank_to_fill}));
  }
  std::vector<Text> parts(1);
  for (const char32_t code : lexicon.write(sentence, spellings)) {
    if (code == blank_to_fill) parts.insert(parts.end(), {visible[parts.size() / 2], {}});
    if (code != blank_to_fill) parts.back() += code;
  }
  return parts;
}

Text joined(std::span<const Text> parts) {
  Text text;
  for (const Text& part : parts) text += part;
  return text;
}

}  // namespace

Surface::Surface(Questioner& questioner, Reader& reader, Study& study, Details& details)
    : questioner_(questioner),
      lexicon_(reader.lexicon),
      study_(study),
      details_(details),
      shown_(reader.shown) {
  for (const Pieces& seed : reader.seeds) {
    for (std::size_t at = 1; at < seed.size(); ++at) {
      if (!seed[at].text.empty())
        contacts_.emplace(seed[at - 1].token, kin_of(seed[at].text[0]), seed[at].gap.empty());
    }
  }
}

bool Surface::is_frequent(std::uint64_t fault, int sightings) {
  return ++study_.evidence.times[key_of("surface", fault)] >= sightings;
}

void Surface::mend(const Scanned& text, Scanner& scanner) {
  std::vector<Text> parts = text.parts;
  const std::vector<Text> plain = plain_parts(lexicon_, text.sentence);
  // Margins depend on each other, so they change together.
  std::vector<std::vector<std::size_t>> changes(1);
  for (std::size_t at = 0; at < parts.size(); ++at) {
    if (parts[at] == plain[at]) continue;
    if (lexicon_.lines.indented && at % 2 == 0 && (at == 0 || has(plain[at], '\n'))) {
      changes[0].push_back(at);
    } else {
      changes.push_back({at});
    }
  }
  const auto changed = [&](const std::vector<bool>& made) {
    std::vector<Text> result = text.parts;
    for (std::size_t change = 0; change < changes.size(); ++change) {
      for (const std::size_t at : changes[change])
        result[at] = made[change] ? plain[at] : result[at];
    }
    return result;
  };
  const std::vector<bool> harmless = sift(changes.size(), [&](const std::vector<bool>& made) {
    return !questioner_.accepts(joined(changed(made)));
  });
  parts = changed(harmless);
  std::vector<std::size_t> culprits;
  for (std::size_t change = 1; change < changes.size(); ++change) {
    if (!harmless[change]) culprits.push_back(changes[change][0]);
  }
  // Parts far from each other break a demand that no grammar makes, as on names that must differ.
  if (culprits.empty() || culprits.back() > culprits.front() + 4) return;
  const auto place_of = [&](std::size_t at) {
    return Context{joined(std::span(parts).first(at)), joined(std::span(parts).subspan(at + 1))};
  };
  const auto token_before = [&](std::size_t at) {
    return at == 0 ? none : text.visible[(at - 1) / 2];
  };
  for (const std::size_t at : culprits) {
    if (at % 2 == 1 || at == 0 || at + 1 == parts.size()) continue;
    const char32_t next = text.parts[at + 1][0];
    // An odd spelling is a likelier cause than the contact that shows it.
    const bool odd = has(culprits, at - 1) && !std::ranges::any_of(parts[at - 1], is_word) &&
                     details_.spellings.contains(token_before(at));
    if (parts[at].empty() && !odd && keep_apart(token_before(at), next)) return;
    if (!plain[at].empty() || parts[at].empty()) continue;
    if (!contacts_.contains({token_before(at), kin_of(next), false}) &&
        is_frequent(key_of(token_before(at), next), 2))
      details_.glue[token_before(at)] |= CharSet(next);
    return;
  }
  for (const std::size_t at : culprits) {
    if (at % 2 == 1) {
      mend_spelling(place_of(at), parts[at], token_before(at), culprits.size() == 1, scanner);
    } else if (!parts[at].empty()) {
      mend_gap(place_of(at), parts[at], token_before(at), scanner);
    }
  }
}

bool Surface::keep_apart(Token left, char32_t next) {
  const CharSet chars = kin_of(next);
  if (contacts_.contains({left, chars, true})) return false;
  details_.apart[left] |= chars;
  if (details_.touch.contains(left)) details_.touch[left] = details_.touch[left] - chars;
  return true;
}

Text Surface::least_refused(const Context& place, const Text& part, Scanner& scanner) {
  Text least = part;
  for (std::size_t size = 8; size > 0; --size) {
    for (std::size_t at = 0; at + size <= least.size();) {
      const Text shorter = spliced(least, at, at + size, {});
      const bool refused = !shorter.empty() && scanner.accepts(place.around(shorter)) &&
                           !questioner_.accepts(place.around(shorter));
      if (refused) least = shorter;
      at += refused ? 0 : 1;
    }
  }
  return least;
}

void Surface::mend_gap(const Context& place, const Text& gap, Token left, Scanner& scanner) {
  const Text least = least_refused(place, gap, scanner);
  if (left != none && !is_blank(least[0]) && questioner_.accepts(place.around(U" " + least)) &&
      keep_apart(left, least[0]))
    return;
  const std::size_t begin = std::ranges::find_if_not(least, is_blank) - least.begin();
  Quote* comment = nullptr;
  for (Quote& quote : lexicon_.quotes) {
    if (quote.comment && least.substr(begin).starts_with(quote.open) &&
        (comment == nullptr || quote.open.size() > comment->open.size()))
      comment = &quote;
  }
  if (comment == nullptr) {
    for (const char32_t code : least) {
      // No seed shows a carriage return unless it was saved with them.
      if (!shown_.contains(code) && !has(TextView(U" \t\r\n"), code))
        lexicon_.blanks = lexicon_.blanks - CharSet(code);
    }
    return;
  }
  const std::size_t body = begin + comment->open.size();
  const std::size_t end = least.find(comment->close.empty() ? U"\n" : comment->close, body);
  if (comment->close.empty() && place.right.empty() &&
      questioner_.accepts(place.around(least + U"\n"))) {
    comment->needs_newline = true;
  } else if (comment->close.empty() && std::min(end, least.size()) <= body + 1 &&
             questioner_.accepts(place.around(spliced(least, body, body, U"a")))) {
    if (body == least.size() || is_blank(least[body])) comment->may_be_empty = false;
    if (body < least.size() && is_sign(least[body])) comment->never_first |= CharSet(least[body]);
  } else if (body < std::min(end, least.size())) {
    mend_quote(*comment, TextView(least).substr(body, end - body));
  }
}

void Surface::mend_quote(Quote& quote, TextView body) {
  const std::size_t escape = quote.escape == 0 ? TextView::npos : body.find(quote.escape);
  if (escape < body.size() - 1 && is_frequent(key_of(quote.open, body.substr(escape, 2)), 3)) {
    // One that has digits is refused for their value, and most values are good.
    for (Escape& known : quote.escapes) {
      if (known.rest.empty()) known.first = known.first - CharSet(body[escape + 1]);
    }
    std::erase_if(quote.escapes, [](const Escape& known) { return known.first.empty(); });
  }
  for (const char32_t code : escape < body.size() ? TextView() : body) {
    const auto& [sample, chars] =
        *std::ranges::find_if(atoms(), [&](const Atom& atom) { return atom.chars.contains(code); });
    if ((chars & shown_).empty() && !is_alnum(code) &&
        is_frequent(key_of(quote.open, sample), is_sign(code) || !is_ascii(code) ? 3 : 1))
      quote.body = quote.body - chars;
  }
}

void Surface::mend_spelling(const Context& place, const Text& spelling, Token token, bool alone,
                            Scanner& scanner) {
  const TokenType& type = lexicon_[token];
  if (type.kind == TokenType::Kind::literal) {
    if (alone && is_frequent(key_of(token), 2) && lowered(spelling) != spelling &&
        !questioner_.accepts(place.around(with_case_flipped(type.text))))
      lexicon_.notes(token).any_case = false;
    return;
  }
  if (type.kind == TokenType::Kind::quoted) {
    Quote& quote = lexicon_.quotes[type.quote];
    const Text least = least_refused(place, spelling, scanner);
    const std::size_t delimiters = quote.around({}).size();
    // What is left may be another token.
    if (least.size() < delimiters) return;
    if (least.size() == delimiters && !quote.shown_empty && is_frequent(key_of(token), 3))
      quote.may_be_empty = false;
    const Text body = least.substr(quote.bare ? 0 : quote.open.size(), least.size() - delimiters);
    if (body.size() == 1 && is_sign(body[0]) && !quote.bare && quote.close.size() == 1 &&
        !quote.is_single() && questioner_.accepts(place.around(quote.around(U"a" + body)))) {
      quote.never_first |= CharSet(body[0]);
    } else if (alone && least.size() > delimiters)
      mend_quote(quote, body);
    return;
  }
  const auto known = details_.spellings.find(token);
  if (known == details_.spellings.end() || known->second->refute(spelling)) return;
  if (alone && !is_plain_word(spelling) && std::ranges::any_of(spelling, is_word)) {
    misplaced_[token].push_back(spelling);
  } else {
    known->second->blame(spelling, [&](const Text& text) {
      return !scanner.accepts(place.around(text)) || questioner_.accepts(place.around(text));
    });
  }
}

void Surface::narrow_kinds() {
  for (const auto& [token, spellings] : std::exchange(misplaced_, {})) {
    if (spellings.size() < 3) continue;
    std::vector<std::pair<Move, Text>> refusing;  // with a pattern for the place
    for (const Move& move : study_.network.live_moves()) {
      if (!move.label.reads(token)) continue;
      const Context context = study_.network.context_of(move);
      const Sentence sentence = context.around({&token, 1});
      const Text pattern = lexicon_.pattern(sentence, context.left.size());
      const std::vector<Text> some = spread_of(spellings, 3);
      const auto is_refused = [&](const Text& text) {
        return !questioner_.accepts(filled(pattern, text));
      };
      if (std::ranges::count_if(some, is_refused) >= 2 && study_.valid(sentence))
        refusing.emplace_back(move, pattern);
    }
    if (refusing.empty()) continue;
    TokenType narrow = lexicon_[token];
    std::erase_if(narrow.seen, [&](const Text& text) {
      return !questioner_.accepts(filled(refusing[0].second, text));
    });
    Traits traits = lexicon_.alphabet[token];
    traits.also = token;
    const Token kind = lexicon_.add(std::move(narrow), traits);
    for (const auto& [move, pattern] : refusing) {
      study_.network.disconnect(move.from, Label::of(token));
      study_.network.connect(move.from, Label::of(kind), move.to);
    }
    study_.network.sweep();
  }
}

}  // namespace gramlearn::learning
