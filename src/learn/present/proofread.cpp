#include "learn/present/proofread.hpp"

#include "learn/ask/sift.hpp"
#include "learn/lex/uses.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

CharSet first_characters(const Lexicon& lexicon, const Details& details, Token token) {
  const Text& example = lexicon[token].example();
  CharSet chars = example.empty() ? CharSet() : CharSet(example[0]);
  if (const auto spelling = details.spellings.find(token); spelling != details.spellings.end()) {
    const Network& network = spelling->second->network();
    for (const Edge& edge : network[network.rule(Network::root).start].edges) {
      for (const Token atom : edge.label.tokens) chars |= atoms()[atom].chars;
    }
  }
  return chars;
}

// By token: the characters that longest match keeps from following it directly.
std::map<Token, CharSet> barred_characters(const Network& network, const Lexicon& lexicon,
                                           const Details& details) {
  const Emitted emitted = emit(network, lexicon, details);
  std::vector<Expr> exprs;
  for (const auto& [token, expr] : emitted.tokens) exprs.push_back(expr);
  const std::vector<CharSet> found = continuations(emitted.grammar, exprs);
  std::map<Token, CharSet> barred;
  auto chars = found.begin();
  for (const auto& [token, expr] : emitted.tokens) barred[token] = *chars++;
  return barred;
}

class ContactStudy {
 public:
  ContactStudy(Questioner& questioner, const Lexicon& lexicon, Study& study, Details& details)
      : questioner_(questioner),
        lexicon_(lexicon),
        study_(study),
        details_(details),
        barred_(barred_characters(study.network, lexicon, details)) {}

  void test(const Sentence& sentence) {
    std::vector<Text> spellings = lexicon_.spell(sentence);
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      const auto spelling = details_.spellings.find(sentence[at]);
      if (spelling == details_.spellings.end() || study_.random.below(2) == 0) continue;
      const Text drawn = spelling->second->draw(study_.random);
      if (lexicon_.find_literal(drawn) == none) spellings[at] = drawn;
    }
    std::vector<Text> gaps(sentence.size(), U" ");
    std::vector<std::size_t> places;
    std::vector<std::pair<Token, CharSet>> pairs;
    for (std::size_t at = 1; at < sentence.size(); ++at) {
      const Token left = sentence[at - 1];
      if (lexicon_.is_written_tight(left, sentence[at])) gaps[at].clear();
      if (gaps[at].empty() || spellings[at].empty() ||
          lexicon_[left].kind >= TokenType::Kind::newline)
        continue;
      // Longest match is only the usual way. Whether it holds beside a sign is worth asking, unless
      // the two would open a comment, which hides the answer.
      const Text both = spellings[at - 1] + spellings[at];
      // Nor does it tell anything if they make one word.
      const auto word = details_.spellings.find(lexicon_.contact(left, left).second);
      const bool doubtful =
          (word == details_.spellings.end() || !word->second->spells(both)) &&
          lexicon_[left].kind != TokenType::Kind::quoted &&
          (is_sign(spellings[at - 1].back()) || is_sign(spellings[at][0])) &&
          std::ranges::none_of(lexicon_.quotes,
                               [&](const Quote& quote) {
                                 const std::size_t opener =
                                     both.find(quote.open, spellings[at - 1].size() - 1);
                                 return quote.open.size() > 1 && opener < spellings[at - 1].size();
                               }) &&
          (is_sign(spellings[at - 1].back()) || is_plain_word(spellings[at - 1]));
      // A keyword that may touch the sign . may not touch the number .5.
      const bool signed_word = lexicon_[left].kind == TokenType::Kind::literal &&
                               is_sign(spellings[at][0]) &&
                               lexicon_[sentence[at]].kind == TokenType::Kind::word;
      const std::pair pair(left,
                           kin_of(spellings[at][0]) | (signed_word ? CharSet('0') : CharSet()));
      if ((doubtful || !barred_[left].contains(spellings[at][0])) &&
          details_.contacts_asked[pair] < enough && add_once(pairs, pair)) {
        places.push_back(at);
      }
    }
    const auto accepts = [&](const std::vector<bool>& made) {
      std::vector<Text> chosen = gaps;
      for (std::size_t at = 0; at < places.size(); ++at) {
        if (made[at]) chosen[places[at]].clear();
      }
      return questioner_.accepts(lexicon_.write(sentence, spellings, chosen));
    };
    if (places.empty() ||
        (!accepts(std::vector(places.size(), true)) && !accepts(std::vector(places.size(), false))))
      return;
    const std::vector<bool> touching = sift(places.size(), accepts);
    for (std::size_t at = 0; at < places.size(); ++at) {
      const Token left = sentence[places[at] - 1];
      const char32_t next = spellings[places[at]][0];
      const bool barred = barred_[left].contains(next);
      // Two tokens that fuse may leave the sentence valid by chance, so one refusal settles it.
      details_.contacts_asked[pairs[at]] += touching[at] && barred ? 1 : enough;
      if (touching[at] && barred) details_.touch[left] |= kin_of(next);
      // The answer stands for all letters, of which longest match may bar only this one.
      const bool all_barred = (kin_of(next) - barred_[left]).empty();
      if (!touching[at] && (!all_barred || details_.touch[left].contains(next)))
        details_.apart[left] |= kin_of(next);
    }
  }

 private:
  static constexpr int enough = 4;

  Questioner& questioner_;
  const Lexicon& lexicon_;
  Study& study_;
  Details& details_;
  std::map<Token, CharSet> barred_;
};

// Of the characters that longest match bars after a token, those that begin no other reading.
CharSet harmless_after(const Lexicon& lexicon, Token token, const CharSet& barred) {
  const TokenType& type = lexicon[token];
  const Text& example = type.example();
  // Running text could spell any sign.
  if (lexicon.running_text() != nullptr && !example.empty() && is_sign(example.back()))
    return barred;
  // A string ends at its closer. Where a sign also opens one, as / may, the parser tells which it
  // is.
  const bool opens = type.kind == TokenType::Kind::literal &&
                     std::ranges::any_of(lexicon.quotes, [&](const Quote& quote) {
                       return quote.open.size() == 1 && quote.open == quote.close &&
                              example.starts_with(quote.open);
                     });
  if (!opens &&
      (type.kind != TokenType::Kind::quoted || example.empty() || !is_sign(example.back())))
    return barred & (lexicon.blanks | CharSet('\n'));
  CharSet harmless = opens ? barred : barred - kin_of('a') - kin_of('0') - CharSet(example.back());
  const auto spare = [&](const Text& longer) {
    if (longer.size() > example.size() && longer.starts_with(example))
      harmless = harmless - CharSet(longer[example.size()]);
  };
  for (const Quote& quote : lexicon.quotes) spare(quote.open);
  for (Token other = 0; other < lexicon.size(); ++other) {
    if (lexicon[other].kind == TokenType::Kind::literal && lexicon.alphabet[other].prior == 1)
      spare(lexicon[other].text);
  }
  return harmless;
}

// Lets tokens touch wherever the seeds show that they may, and makes them where they must.
void note_seen_contacts(const Reader& reader, const Study& study, Details& details) {
  const Lexicon& lexicon = reader.lexicon;
  std::map<Token, CharSet> barred = barred_characters(study.network, lexicon, details);
  for (const auto& [token, chars] : barred) {
    const CharSet harmless = harmless_after(lexicon, token, chars);
    if (lexicon[token].kind < TokenType::Kind::newline && !lexicon.is_running_text(token) &&
        !harmless.empty())
      details.touch[token] |= harmless;
    for (const auto& [left, right] : lexicon.tight) {
      if (lexicon.is_tight(token, right))
        details.glue[token] |= first_characters(lexicon, details, right);
    }
  }
  for (const Pieces& seed : reader.seeds) {
    for (std::size_t at = 1; at < seed.size(); ++at) {
      const Token left = seed[at - 1].token;
      if (seed[at].text.empty()) continue;
      const char32_t next = seed[at].text[0];
      if (seed[at].gap.empty() && barred[left].contains(next)) details.touch[left] |= kin_of(next);
      if (seed[at].gap.empty() && details.apart.contains(left))
        details.apart[left] = details.apart[left] - kin_of(next);
      if (!seed[at].gap.empty() && details.glue.contains(left))
        details.glue[left] = details.glue[left] - kin_of(next);
    }
  }
}

// A line goes on after a token that never ends one, if it may be broken wherever the token stands.
void find_continuing_tokens(Questioner& questioner, Lexicon& lexicon, Study& study) {
  const Token newline = lexicon.find(TokenType::Kind::newline);
  if (newline == none || lexicon.lines.optional) return;
  Sentence line_ends;
  for (const Move& move : study.network.live_moves()) {
    if (Chart(study.network, move.to, {}).readable()[newline]) line_ends += move.label.tokens;
  }
  for (Token token = 0; token < lexicon.size(); ++token) {
    const Text& text = lexicon[token].text;
    if (lexicon[token].kind != TokenType::Kind::literal || has(line_ends, token) ||
        lexicon.lines.skipped_after.contains(text) || lexicon.alphabet[token].closes ||
        lexicon.alphabet[token].also != none) {
      continue;
    }
    std::vector<Use> uses = uses_of(study, token, 6);
    std::erase_if(uses, [&](const Use& use) {
      return lexicon.skips_newline_after(Span(use.sentence).substr(0, use.at + 1));
    });
    const auto goes_on = [&](const Use& use) {
      return !chart_of(study.network, use.sentence.substr(0, use.at + 1)).readable()[newline] &&
             questioner.accepts(filled(lexicon.pattern(use.sentence, use.at), text + U"\n"));
    };
    if (!uses.empty() && std::ranges::all_of(uses, goes_on))
      lexicon.lines.skipped_after.insert(text);
  }
}

}  // namespace

CharSet kin_of(char32_t code) {
  if (is_digit(code)) return {'0', '9'};
  if (is_letter(code) || code == '_') return CharSet('a', 'z') | CharSet('A', 'Z') | CharSet('_');
  return is_ascii(code) ? CharSet(code) : CharSet::any() - CharSet(0, 0x7F);
}

void find_contacts(Questioner& questioner, Reader& reader, Study& study, Details& details) {
  details.contacts_known = true;
  if (!reader.lexicon.free_layout) return;
  find_continuing_tokens(questioner, reader.lexicon, study);
  ContactStudy contacts(questioner, reader.lexicon, study, details);
  const Network& network = study.network;
  const std::vector<Move> moves = network.live_moves();
  for (std::size_t round = 0; round < 12 * network.size() && !moves.empty(); ++round) {
    const Move& move = round < moves.size() ? moves[round] : study.random.pick(moves);
    const Sentence phrase = network[move.from].access +
                            random_text(network, move.label, study.random, 1) +
                            random_rest(network, move.to, study.random, 6, 2);
    if (network.is_scoped(phrase)) continue;
    const Sentence sentence = network.rule_of(move.from).home.around(phrase);
    if (reader.lexicon.is_normal(sentence)) contacts.test(sentence);
  }
  note_seen_contacts(reader, study, details);
  for (const auto& [token, chars] : details.apart) {
    if (details.touch.contains(token)) details.touch[token] = details.touch[token] - chars;
  }
}

std::vector<Move> find_line_ends(const Lexicon& lexicon, Study& study) {
  const Token newline = lexicon.find(TokenType::Kind::newline);
  const Token sign = lexicon.find_literal(terminator);
  if (!lexicon.lines.optional || newline == none || sign == none) return {};
  const Network& network = study.network;
  std::vector<Move> ends;
  for (const Move& move : network.live_moves()) {
    if (!move.label.reads(sign) || network.reader(move.from, newline) != nullptr) continue;
    // The newline must be needed before what comes next.
    const Context& home = study.home(network[move.from].owner, network[move.from].access);
    const Sentence head = home.left + network[move.from].access;
    std::vector<Sentence> rests;
    for (const Way& way : ways_from(network, move.to, 4))
      rests.push_back(way.text(network) + home.right);
    rests.push_back(join(network[move.from].access, sign, network[move.to].exit, home.right));
    if (std::ranges::any_of(spread_of(rests, 6), [&](const Sentence& rest) {
          return study.valid(join(head, newline, rest)) && !study.valid(head + rest);
        }))
      ends.push_back({move.from, Label::of(newline), move.to});
  }
  return ends;
}

void find_interpolations(Questioner& questioner, const Lexicon& lexicon, Study& study,
                         Details& details) {
  for (Token token = 0; token < lexicon.size(); ++token) {
    if (lexicon[token].kind != TokenType::Kind::quoted) continue;
    const Quote& quote = lexicon.quotes[lexicon[token].quote];
    const std::vector<Use> uses =
        quote.interpolation.empty() ? std::vector<Use>() : uses_of(study, token, 2);
    if (uses.empty()) continue;
    const Text pattern = lexicon.pattern(uses.back().sentence, uses.back().at);
    std::vector<NonterminalId> rules = study.rules_by_size();
    std::erase_if(rules,
                  [&](NonterminalId rule) { return study.network.rule(rule).bracket != none; });
    double best = 0;
    for (const NonterminalId rule : rules) {
      std::vector<Text> inputs;
      for (const Sentence& phrase : study.probes(rule, 24)) {
        // A string inside may end the one around it.
        if (std::ranges::any_of(
                phrase, [&](Token part) { return lexicon[part].kind == TokenType::Kind::quoted; }))
          continue;
        inputs.push_back(
            filled(pattern, join(quote.open, quote.interpolation, U" ", lexicon.write(phrase), U" ",
                                 mirrored(quote.interpolation)[0], quote.close)));
      }
      if (inputs.size() < 2) continue;
      const double share =
          static_cast<double>(std::ranges::count(questioner.accepts(inputs), true)) /
          static_cast<double>(inputs.size());
      // A smaller nonterminal must fit clearly better to win.
      if (share <= 1.25 * best || share < 0.5) continue;
      best = share;
      details.interpolated[lexicon[token].quote] = rule;
    }
  }
}

}  // namespace gramlearn::learning
