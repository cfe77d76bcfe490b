#include "learn/lex/unseen.hpp"

#include "learn/lex/uses.hpp"

namespace gramlearn::learning {
namespace {

bool is_large(const Study& study) { return study.network.size() >= 48; }

bool holds_opener(const Lexicon& lexicon, TextView text) {
  return std::ranges::any_of(lexicon.quotes, [&](const Quote& quote) {
    // What holds less than junk is often a string only where no operator can stand.
    return !quote.bare && quote.filler != mild_junk && text.find(quote.open) != TextView::npos;
  });
}

// Reads each accepted input as a seed, unless an earlier one has taught its opener.
void read_accepted(Questioner& questioner, Reader& reader, const std::vector<Text>& inputs,
                   const std::vector<Text>& marks, bool extends) {
  const std::vector<bool> answers = questioner.accepts(inputs);
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (!answers[at] || (!extends && holds_opener(reader.lexicon, marks[at]))) continue;
    if (std::optional<Pieces> pieces = reader.read(inputs[at]))
      reader.seeds.push_back(std::move(*pieces));
  }
}

void find_comments(Questioner& questioner, Reader& reader, const Study& study) {
  const Lexicon& lexicon = reader.lexicon;
  const Text host = lexicon.write(sentence_of(reader.seeds.front()));
  const std::size_t line_end = std::min(host.find('\n'), host.size());
  std::vector<Text> marks;
  for (const char32_t sign : signs) marks.push_back({sign});
  for (const char32_t first : signs) {
    for (const char32_t second : signs) {
      const bool akin = std::ranges::any_of(lexicon.quotes, [&](const Quote& quote) {
        return quote.comment && quote.open[0] == first;
      });
      if (first == second || (is_large(study) && (akin || second == '*' || has(openers, first)))) {
        marks.push_back({first, second});
      }
    }
  }
  std::erase_if(marks, [&](const Text& mark) { return holds_opener(lexicon, mark); });
  std::vector<Text> inputs;
  for (const Text& mark : marks)
    inputs.push_back(
        spliced(host, line_end, line_end, join(U" ", mark, junk, mirrored(mark), U"\n")));
  read_accepted(questioner, reader, inputs, marks, false);
  // Brackets after a line comment's opener may make it one of many lines.
  inputs.clear();
  marks.clear();
  for (const Quote& quote : lexicon.quotes) {
    for (const char32_t sign : quote.comment&& quote.close.empty() ? signs : TextView()) {
      for (const Text& more : {Text(1, sign), Text(2, sign)}) {
        if (!has(openers, sign) && (more.size() > 1 || !is_large(study))) continue;
        marks.push_back(quote.open + more);
        const Text closer = mirrored(has(openers, sign) && more.size() > 1 ? more : marks.back());
        inputs.push_back(spliced(host, line_end, line_end,
                                 join(U" ", marks.back(), junk, U"\n", junk, closer, U"\n")));
      }
    }
  }
  read_accepted(questioner, reader, inputs, marks, true);
}

// Offers quotes in one place of a valid input.
class StringSearch {
 public:
  StringSearch(Questioner& questioner, Reader& reader, bool thorough)
      : questioner_(questioner), reader_(reader), thorough_(thorough) {}

  // `modest` adds the kinds that hold less than junk.
  void run(const Text& pattern, bool modest) {
    pattern_ = pattern;
    for (const char32_t sign : signs) {
      const Text open{sign};
      offer(open, junk, mirrored(open));
      if (has(openers, sign)) offer(open + open, junk, mirrored(open + open));
      if (!modest || mirrored(open) != open) continue;
      for (const TextView little : {mild_junk, TextView(U")")}) offer(open, little, open);
    }
    read(false);
    for (const Quote& quote : reader_.lexicon.quotes) {
      if (!quote.comment && !quote.bare && quote.filler.starts_with(junk) &&
          !varied_.contains(quote.open) &&
          questioner_.accepts(filled(pattern, quote.around(junk)))) {
        offer_variants(quote);
      }
    }
    read(true);
  }

 private:
  void offer(const Text& open, TextView body, const Text& close) {
    if (std::ranges::count(reader_.lexicon.quotes, open, &Quote::open) > 0) return;
    marks_.push_back(open);
    inputs_.push_back(filled(pattern_, join(open, body, close)));
  }

  void offer_variants(const Quote& quote) {
    varied_.insert(quote.open);
    for (const char32_t sign :
         quote.open.size() == 2 && has(openers, quote.open[0]) ? signs : TextView()) {
      for (const Text& more : {Text(1, sign), Text(2, sign)}) {
        const Text open = spliced(quote.open, 1, 1, more);
        if (!has(openers, sign)) offer(open, junk, mirrored(open));
      }
    }
    if (quote.open.size() > 1) return;
    if (!quote.body.contains('\n')) {
      offer(Text(3, quote.open[0]), join(junk, U"\n", junk),
            join(quote.close, quote.close, quote.close));
    }
    for (char32_t letter = 'a'; letter <= 'z' && thorough_; ++letter)
      offer(letter + quote.open, junk, quote.close);
  }

  void read(bool extends) {
    read_accepted(questioner_, reader_, std::exchange(inputs_, {}), std::exchange(marks_, {}),
                  extends);
  }

  Questioner& questioner_;
  Reader& reader_;
  bool thorough_;
  Text pattern_;
  std::vector<Text> marks_;
  std::vector<Text> inputs_;
  std::set<Text> varied_;
};

// A word that must touch a string, as in "a"@en, is never guessed, since guesses have blanks.
void find_suffixes(Questioner& questioner, Reader& reader, const Use& use) {
  const Text pattern = reader.lexicon.pattern(use.sentence, use.at);
  const Text string = reader.lexicon[use.sentence[use.at]].example();
  for (const char32_t sign : signs) {
    const Text input = filled(pattern, join(string, sign, U"zqa"));
    if (questioner.accepts(input) &&
        !questioner.accepts(filled(pattern, join(string, U" ", sign, U"zqa")))) {
      read_accepted(questioner, reader, {input}, {}, true);
    }
  }
}

// Letters that belong to the string before them, as the flags of a regular expression do.
void find_flags(Questioner& questioner, Reader& reader, Token token) {
  Lexicon& lexicon = reader.lexicon;
  // A string that was just found is in a seed, and not yet in the hypothesis.
  Sentence sentence;
  for (const Pieces& seed : reader.seeds) {
    Sentence other = sentence_of(seed);
    if (has(other, token) && (sentence.empty() || other.size() < sentence.size()))
      sentence = std::move(other);
  }
  if (sentence.empty()) return;
  const Text pattern = lexicon.pattern(sentence, sentence.find(token));
  const TokenType& type = lexicon[token];
  const auto takes = [&](TextView more) {
    return questioner.accepts(filled(pattern, join(type.example(), more)));
  };
  Text& suffixes = lexicon.quotes[type.quote].suffixes;
  for (char32_t letter = 'a'; letter <= 'z' && !takes(U" z") && !takes(U"zqa"); ++letter) {
    if (takes(suffixes + letter)) suffixes += letter;
  }
}

// Tries the places of the first two kinds of string, and of a name.
void find_strings(Questioner& questioner, Reader& reader, Study& study) {
  const Lexicon& lexicon = reader.lexicon;
  StringSearch search(questioner, reader, is_large(study));
  int kinds = 0;
  for (Token token = 0; token < lexicon.size() && kinds < 2; ++token) {
    if (lexicon[token].kind != TokenType::Kind::quoted || lexicon.is_running_text(token)) continue;
    const std::vector<Use> uses = uses_of(study, token, 4);
    if (uses.empty()) continue;
    ++kinds;
    search.run(lexicon.pattern(uses.back().sentence, uses.back().at), false);
    find_suffixes(questioner, reader,
                  std::ranges::min(uses, {}, [](const Use& use) { return use.sentence.size(); }));
  }
  // A name may stand where no value does, and a number seldom.
  for (const Token token : {lexicon.number(), lexicon.name()}) {
    if (token == none || (kinds > 0 && !is_large(study))) continue;
    const std::vector<Use> uses = uses_of(study, token, 2);
    if (uses.empty()) continue;
    return search.run(lexicon.pattern(uses.back().sentence, uses.back().at), is_large(study));
  }
}

class OperatorSearch {
 public:
  OperatorSearch(Questioner& questioner, Reader& reader, Study& study)
      : questioner_(questioner), reader_(reader), lexicon_(reader.lexicon), study_(study) {}

  void run(std::span<const Text> vocabulary) {
    std::vector<std::pair<std::size_t, Use>> uses;
    for (Token token = 0; token < lexicon_.size(); ++token) {
      if (!is_operator(token)) continue;
      for (Use& use : uses_of(study_, token, 1)) {
        const Sentence& tokens = use.move.label.tokens;
        known_.push_back(lexicon_[token].text);
        if (std::ranges::none_of(uses, [&](const auto& other) {
              return other.second.move.label.tokens == tokens;
            })) {
          uses.emplace_back(tokens.size(), std::move(use));
        }
      }
    }
    std::ranges::stable_sort(uses, std::greater{}, [](const auto& use) { return use.first; });
    for (std::size_t at = 0; at < std::min<std::size_t>(uses.size(), is_large(study_) ? 8 : 2);
         ++at) {
      const Use& use = uses[at].second;
      std::vector<Text> candidates(vocabulary.begin(), vocabulary.end());
      const Text own = lexicon_[use.sentence[use.at]].text;
      // Where users may coin operators there is no end to them, and only the program's are tried.
      const Text pattern = lexicon_.pattern(use.sentence, use.at);
      const auto is_coined = [&](const Text& tail) { return is_token(pattern, own + tail); };
      if (std::ranges::any_of(std::array<Text, 3>{U"%^|", U"@>~", U"&/|"}, is_coined)) {
        try_at(use, candidates, false);
        continue;
      }
      for (const Text& other : known_) {
        for (const Text& text : {other + own, own + other, other + U"=", other + other})
          candidates.push_back(text);
      }
      for (const char32_t first : signs) {
        for (const char32_t second : signs) {
          const bool likely = first == second || second == '=';
          if (is_large(study_) ? at == 0 || (likely && at < 3) : at == 0 && likely)
            candidates.push_back({first, second});
        }
      }
      try_at(use, candidates, true);
      if (at == 0) find_doubled(pattern, own);
    }
  }

 private:
  [[nodiscard]] bool is_operator(Token token) const {
    const Text& text = lexicon_[token].text;
    return lexicon_[token].kind == TokenType::Kind::literal && std::ranges::all_of(text, is_sign) &&
           text.find_first_of(join(openers, closers, U",;")) == Text::npos;
  }

  bool is_token(const Text& pattern, const Text& text) {
    const auto takes = [&](const Text& filling) {
      return questioner_.accepts(filled(pattern, filling));
    };
    bool whole = takes(text);
    for (std::size_t cut = 1; whole && cut < text.size(); ++cut)
      whole = !takes(spliced(text, cut, cut, U" "));
    return whole && !takes(join(text, junk));
  }

  // A sign that may stand twice after an operator, but only apart, has a token for its double.
  void find_doubled(const Text& pattern, const Text& own) {
    for (const char32_t sign : signs) {
      const Text twice(2, sign);
      if (has(join(openers, closers), sign) || lexicon_.find_literal(twice) != none ||
          holds_opener(lexicon_, twice) ||
          !questioner_.accepts(filled(pattern, join(own, U" ", sign, U" ", sign))) ||
          questioner_.accepts(filled(pattern, join(own, U" ", twice))))
        continue;
      lexicon_.notes(lexicon_.literal(twice)).reserved = true;
    }
  }

  void try_at(const Use& use, std::vector<Text> candidates, bool lengthen) {
    const Text pattern = lexicon_.pattern(use.sentence, use.at);
    std::erase_if(candidates, [&](const Text& text) {
      return text.size() > 4 || lexicon_.is_bare(text) || lexicon_.find_literal(text) != none ||
             holds_opener(lexicon_, text) ||
             text.find_first_of(join(openers, closers, U",;")) != Text::npos;
    });
    std::vector<Text> inputs;
    for (const Text& text : candidates) inputs.push_back(filled(pattern, text));
    const std::vector<bool> answers = questioner_.accepts(inputs);
    std::vector<Text> longer;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      const Text& text = candidates[at];
      if (!answers[at] || lexicon_.find_literal(text) != none || !is_token(pattern, text)) continue;
      Pieces pieces;
      for (const Token token : use.sentence) pieces.push_back({.gap = U" ", .token = token});
      pieces[use.at].token = lexicon_.literal(text);
      reader_.seeds.push_back(std::move(pieces));
      known_.push_back(text);
      longer.insert(longer.end(), {text + U"=", text + text.back()});
    }
    if (lengthen && !longer.empty()) try_at(use, std::move(longer), true);
  }

  Questioner& questioner_;
  Reader& reader_;
  Lexicon& lexicon_;
  Study& study_;
  std::vector<Text> known_;
};

}  // namespace

void find_unseen_quotes(Questioner& questioner, Reader& reader, Study& study) {
  find_comments(questioner, reader, study);
  find_strings(questioner, reader, study);
  for (Token token = 0; token < reader.lexicon.size() && is_large(study); ++token) {
    if (reader.lexicon[token].kind == TokenType::Kind::quoted)
      find_flags(questioner, reader, token);
  }
}

void find_unseen_signs(Questioner& questioner, Reader& reader, Study& study,
                       std::span<const Text> vocabulary) {
  Lexicon& lexicon = reader.lexicon;
  std::vector<Text> operators;
  for (const Text& text : vocabulary) {
    if (operators.size() < 60 && std::ranges::all_of(text, is_sign)) operators.push_back(text);
  }
  OperatorSearch(questioner, reader, study).run(operators);
  const auto add = [&](const Text& text, double prior) {
    if (holds_opener(lexicon, text) || lexicon.is_bare(text)) return;
    const bool known = lexicon.find_literal(text) != none;
    const Token token = lexicon.literal(text);
    double& old = lexicon.alphabet.tokens[token].prior;
    old = known ? (old == 0 ? 0 : std::max(old, prior)) : prior;
  };
  // A longer one is a token of its own only if no others spell it.
  for (const Text& text : operators) {
    std::vector<bool> spelled{true};
    for (std::size_t end = 1; end <= text.size(); ++end) {
      spelled.push_back(false);
      for (std::size_t begin = 0; begin < end; ++begin)
        spelled[end] =
            spelled[end] ||
            (spelled[begin] && lexicon.find_literal(text.substr(begin, end - begin)) != none);
    }
    if (!spelled.back() && text.find_first_of(join(openers, closers)) == Text::npos) add(text, 0.1);
  }
  // These often stand where no operator does, and so are not found in the place of one.
  for (const TextView text : {U"...", U"::", U"->", U"=>"}) {
    if (is_large(study)) add(Text(text), 0.4);
  }
  // The seeds may lack numbers, or names. Without those, each word that a lenient parser takes
  // would pass for a keyword.
  const auto add_kind = [&](const Text& example) {
    lexicon.add({.kind = TokenType::Kind::word, .pool = {example}},
                {.role = Traits::Role::open, .group = 7});
  };
  if (lexicon.number() == none && lexicon.bare_word == none && lexicon.find_literal(U"1") == none)
    add_kind(U"1");
  if (lexicon.name() == none) add_kind(U"zqa");
  for (const char32_t sign : signs) {
    if (!lexicon.blanks.contains(sign) && (!lexicon.lines.joined || sign != line_joiner[0]))
      add({sign}, is_large(study) ? 0.4 : 0.1);
  }
}

}  // namespace gramlearn::learning
