#include "learn/present/emit.hpp"

#include "gramlearn/text.hpp"
#include "learn/model/chart.hpp"
#include "learn/present/automata.hpp"

namespace gramlearn::learning {
namespace {

using TypeKind = TokenType::Kind;

CharSet chars_of(const Sentence& tokens) {
  CharSet chars;
  for (const Token token : tokens) chars |= atoms()[token].chars;
  return chars;
}

// Until a word's spelling is learned: those seen, with any run of the characters seen in long runs.
Expr provisional_spelling(const TokenType& type) {
  CharSet firsts;
  CharSet others;
  std::vector<Expr> options{literal(type.pool.front())};
  for (const Text& text : type.seen) {
    if (!is_plain_word(text) && !std::ranges::all_of(text, is_digit)) {
      options.push_back(literal(text));
      continue;
    }
    firsts |= CharSet(text[0]);
    for (const char32_t code : text.substr(1)) others |= CharSet(code);
  }
  options.push_back(sequence({one_of(firsts), zero_or_more(one_of(others))}));
  return choice(std::move(options));
}

class Emitter {
 public:
  Emitter(const Network& network, const Lexicon& lexicon, const Details& details)
      : network_(network),
        lexicon_(lexicon),
        details_(details),
        syntax_(network, grammar_, add_rule(grammar_, "start"),
                [this](const Move& move) { return label_expr(move); }) {
    for (const Move& move : network.live_moves()) {
      for (const Token token : move.label.tokens) homes_[token].emplace_back(move.from, move.to);
    }
  }

  Emitted run() {
    if (lexicon_.free_layout) grammar_.lexis.emplace();
    declare_scopes();
    syntax_.write();
    if (lexicon_.free_layout) {
      declare_skipped_text();
      declare_lines();
      declare_words();
    }
    return {std::move(grammar_), std::move(tokens_)};
  }

 private:
  RuleId add_token_rule(const std::string& name, Expr body) {
    const RuleId id = add_rule(grammar_, name, lexicon_.free_layout);
    grammar_.rules[id].body = std::move(body);
    return id;
  }

  [[nodiscard]] bool is_path(const Move& move, const Sentence& text) const {
    return has(Chart(network_, move.from, text).states_at(text.size()), move.to);
  }

  Expr label_expr(const Move& move) {
    const Sentence& tokens = move.label.tokens;
    CharSet chars;
    for (const Token token : tokens) chars |= lexicon_[token].chars;
    std::vector<Expr> options;
    if (!chars.empty()) options.push_back(one_of(chars));
    for (const Token token : tokens) {
      const TokenType& type = lexicon_[token];
      // Running text spells a keyword letter by letter anyway.
      const Sentence& letters = lexicon_.alphabet[token].letters;
      const bool spelled = !letters.empty() && is_path(move, letters) &&
                           (!type.any_case || is_path(move, with_case_flipped(letters)));
      const bool named = move.label.reads(lexicon_.alphabet[token].also);
      if (type.kind != TypeKind::atom && !spelled && !named) add_once(options, token_expr(token));
    }
    return choice(std::move(options));
  }

  Expr token_expr(Token token) {
    if (const auto known = tokens_.find(token); known != tokens_.end()) return known->second;
    const TokenType& type = lexicon_[token];
    Expr expr;
    if (type.spelled_like != none) {
      expr = token_expr(type.spelled_like);
    } else if (type.kind == TypeKind::literal) {
      expr = type.any_case ? any_case_literal(type.text) : literal(type.text);
    } else if (type.kind == TypeKind::word) {
      expr = word_expr(token);
    } else if (type.kind == TypeKind::quoted) {
      expr = string_expr(token);
    } else if (type.kind == TypeKind::newline) {
      const Expr line_feed = literal(U"\n");
      expr = reference(add_token_rule(
          "NEWLINE",
          lexicon_.lines.crlf ? sequence({zero_or_one(literal(U"\r")), line_feed}) : line_feed));
    } else {
      expr = reference(
          add_token_rule(type.kind == TypeKind::indent ? "INDENT" : "DEDENT", sequence({})));
    }
    return tokens_[token] = expr;
  }

  Expr word_expr(Token token) {
    const TokenType& type = lexicon_[token];
    const Text& example = type.pool.front();
    const bool numeric = is_digit(example[is_sign(example[0]) && example.size() > 1 ? 1 : 0]);
    const std::string name = numeric ? "NUMBER" : (is_plain_word(example) ? "NAME" : "WORD");
    const RuleId id = add_token_rule(lexicon_.free_layout ? name : "name", {});
    const auto spelling = details_.spellings.find(token);
    if (spelling == details_.spellings.end()) {
      grammar_.rules[id].body = provisional_spelling(type);
    } else {
      const Network& network = spelling->second->network();
      AutomataWriter(network, grammar_, id, [&](const Move& move) {
        return one_of(chars_of(move.label.tokens));
      }).write();
      // Some spellings of the seeds fit only other places than those that judged the rest.
      std::vector<Expr> options{grammar_.rules[id].body};
      for (const Text& text : type.seen) {
        if (!spelling->second->spells(text)) options.push_back(literal(text));
      }
      grammar_.rules[id].body = choice(std::move(options));
    }
    return reference(id);
  }

  // Kinds of string that stand in the same places are one token.
  Expr string_expr(Token token) {
    const bool bare = lexicon_.is_running_text(token);
    const RuleId id = add_token_rule(bare ? "TEXT" : "STRING", {});
    std::vector<Token> kinds;
    for (const auto& [other, homes] : homes_) {
      if (lexicon_[other].kind != TypeKind::quoted || homes != homes_.at(token) ||
          lexicon_.is_running_text(other) != bare)
        continue;
      tokens_[other] = reference(id);
      kinds.push_back(other);
    }
    std::vector<Expr> options;
    for (const Token kind : kinds) {
      std::vector<Expr> parts{quote_expr(lexicon_[kind].quote)};
      for (const char32_t letter : lexicon_.quotes[lexicon_[kind].quote].suffixes)
        parts.push_back(zero_or_one(literal({letter})));
      options.push_back(sequence(std::move(parts)));
    }
    grammar_.rules[id].body = choice(std::move(options));
    return reference(id);
  }

  // What may stand in a quote beside plain characters.
  std::vector<Expr> special_exprs(std::size_t index) {
    const Quote& quote = lexicon_.quotes[index];
    std::vector<Expr> escapes;
    for (const Escape& escape : quote.escapes) {
      std::vector<Expr> parts{one_of(escape.first)};
      for (const CharSet& chars : escape.rest) parts.push_back(one_of(chars));
      if (escape.braced) {
        // Any five digits are a code point.
        Expr digits = parts.back();
        for (int count = 1; count < 5; ++count)
          digits = sequence({parts.back(), zero_or_one(digits)});
        parts = {parts[0], literal(U"{"), digits, literal(U"}")};
      }
      escapes.push_back(sequence(std::move(parts)));
    }
    std::vector<Expr> specials;
    if (!escapes.empty())
      specials.push_back(sequence({literal({quote.escape}), choice(std::move(escapes))}));
    for (const char32_t code : quote.inner)
      specials.push_back(sequence({literal({code}), one_of(quote.body)}));
    for (const char32_t code : quote.doubled) specials.push_back(literal(Text(2, code)));
    if (const auto inner = details_.interpolated.find(index);
        inner != details_.interpolated.end() && network_.rule(inner->second).called) {
      Expr start =
          sequence({literal(quote.interpolation), reference(syntax_.rule_for(inner->second))});
      for (const auto& [sign, letters, braced] : quote.flags) {
        const Expr rest = letters.empty() ? zero_or_more(literal(U" ")) : one_of(letters[0]);
        start = sequence({start, zero_or_one(sequence({one_of(sign), rest}))});
      }
      const Expr end = literal(mirrored(quote.interpolation).substr(0, 1));
      std::vector<Expr> endings{end};
      for (const char32_t sign : quote.format) {
        const Expr item = choice({one_of(quote.body), sequence({start, end})});
        endings.push_back(sequence({literal({sign}), zero_or_more(item), end}));
      }
      specials.push_back(sequence({start, choice(std::move(endings))}));
    }
    return specials;
  }

  Expr quote_expr(std::size_t index) {
    const Quote& quote = lexicon_.quotes[index];
    const Text close = quote.needs_newline && !lexicon_.lines.significant ? U"\n" : quote.close;
    CharSet plain = quote.body;
    for (const char32_t code :
         join(close, quote.nesting == Quote::Nesting::ignored ? U"" : quote.open)) {
      plain = plain - CharSet(code);
    }
    std::vector<Expr> items = special_exprs(index);
    items.insert(items.begin(), one_of(plain));
    Expr item = choice(items);
    if (quote.bare) {
      items[0] = one_of(plain - lexicon_.blanks);
      return sequence({choice(std::move(items)), zero_or_more(std::move(item))});
    }

    if (!quote.groups.empty()) {
      item = reference(add_token_rule("_n", {}));
      for (const auto& [code, more] : quote.groups) {
        CharSet chars;
        for (const char32_t other : more) chars |= CharSet(other);
        const Expr inside = chars.empty() ? item : choice({item, one_of(chars)});
        items.push_back(
            sequence({literal({code}), one_or_more(inside), literal(mirrored({&code, 1}))}));
      }
      grammar_.rules[item.rule].body = choice(items);
    }
    if (close.size() > 1) return sequence({literal(quote.open), rest_of_quote(quote, item)});
    if (quote.comment && quote.close.empty()) {
      const Expr text = rest_of_line(quote.open, plain, quote.never_first, quote.may_be_empty);
      return sequence({literal(quote.open), text, close.empty() ? sequence({}) : literal(close)});
    }
    CharSet never_first = quote.never_first;
    for (const Quote& other : lexicon_.quotes) {
      if (other.comment && other.open.size() == quote.open.size() + 1 &&
          other.open.starts_with(quote.open))
        never_first |= CharSet(other.open.back());
    }
    items[0] = one_of(plain - never_first);
    const Expr filled = sequence({choice(std::move(items)), zero_or_more(item)});
    const Expr repeated = never_first.empty()
                              ? (quote.may_be_empty ? zero_or_more(item) : one_or_more(item))
                              : (quote.may_be_empty ? zero_or_one(filled) : filled);
    return sequence({literal(quote.open), quote.is_single() ? item : repeated,
                     close.empty() ? sequence({}) : literal(close)});
  }

  // What may follow `read` in a line comment: nothing that makes it the opener of a block comment.
  Expr rest_of_line(const Text& read, const CharSet& chars, const CharSet& never_first = {},
                    bool may_end = true) {
    std::map<char32_t, bool> completes;
    for (const Quote& block : lexicon_.quotes) {
      if (!block.close.empty() && block.open.size() > read.size() && block.open.starts_with(read))
        completes[block.open[read.size()]] |= block.open.size() == read.size() + 1;
    }
    if (completes.empty() && never_first.empty())
      return (may_end ? zero_or_more : one_or_more)(one_of(chars));
    CharSet harmless = chars - never_first;
    std::vector<Expr> options;
    for (const auto& [code, opens] : completes) {
      harmless = harmless - CharSet(code);
      if (!opens) options.push_back(sequence({literal({code}), rest_of_line(read + code, chars)}));
    }
    options.push_back(sequence({one_of(harmless), zero_or_more(one_of(chars))}));
    return may_end ? zero_or_one(choice(std::move(options))) : choice(std::move(options));
  }

  // An automaton that remembers how much of a delimiter it has just read.
  Expr rest_of_quote(const Quote& quote, const Expr& item) {
    const Text open = quote.nesting == Quote::Nesting::ignored ? U"" : quote.open;
    std::map<Text, Expr> states;
    for (const Text& mark : {quote.close, open}) {
      for (std::size_t read = 0; read < mark.size(); ++read) {
        if (!states.contains(mark.substr(0, read)))
          states[mark.substr(0, read)] = reference(add_token_rule("_t", {}));
      }
    }
    const Expr start = states.at({});
    Expr spare = sequence({});
    for (std::size_t count = 0; count < quote.spare; ++count)
      spare = zero_or_one(sequence({literal({quote.close[0]}), spare}));
    const Text codes = quote.close + open;
    for (const auto& [read, state] : states) {
      const bool bound = quote.rigid_closer && read.size() + 1 == quote.close.size();
      std::vector<Expr> options;
      if (!bound) options.push_back(sequence({item, start}));
      for (const char32_t code : std::set(codes.begin(), codes.end())) {
        Text seen = read + code;
        while (!quote.close.starts_with(seen) && !open.starts_with(seen)) seen.erase(0, 1);
        if (seen == quote.close) {
          options.push_back(sequence({literal({code}), spare}));
        } else if (!bound && states.contains(seen)) {
          options.push_back(sequence({literal({code}), states.at(seen)}));
        } else if (quote.nesting == Quote::Nesting::counted) {
          options.push_back(sequence({literal({code}), start, start}));
        }
      }
      grammar_.rules[state.rule].body = choice(std::move(options));
    }
    return start;
  }

  void declare_skipped_text() {
    grammar_.lexis->skip.push_back(
        reference(add_token_rule("SPACE", one_or_more(one_of(lexicon_.blanks)))));
    for (std::size_t index = 0; index < lexicon_.quotes.size(); ++index) {
      if (!lexicon_.quotes[index].comment) continue;
      const std::string name = lexicon_.quotes[index].close.empty() ? "COMMENT" : "BLOCK_COMMENT";
      grammar_.lexis->skip.push_back(reference(add_token_rule(name, quote_expr(index))));
    }
  }

  void declare_lines() {
    const Lines& lines = lexicon_.lines;
    const Token newline = lexicon_.find(TypeKind::newline);
    Lexis& lexis = *grammar_.lexis;
    if (lines.joined)
      (newline == none ? lexis.skip : lexis.line_joiners).push_back(literal(Text(line_joiner)));
    if (newline == none) return;
    lexis.newline = token_expr(newline).rule;
    lexis.final_newline_implied = lines.implied_at_end;
    lexis.newline_skipped_anywhere = lines.optional;
    for (const Text& text : lines.skipped_after) {
      const Token token = lexicon_.find_literal(text);
      if (tokens_.contains(token)) lexis.newline_skipped_after.push_back(tokens_[token]);
    }
    for (const char32_t opener : lines.skipped_inside) {
      const Token token = lexicon_.find_literal({&opener, 1});
      if (homes_.contains(token) && lexicon_.alphabet[token].closer != none) {
        lexis.newline_skipped_inside.emplace_back(literal({opener}),
                                                  literal(mirrored({&opener, 1})));
      }
    }
    if (const Token indent = lexicon_.find(TypeKind::indent); homes_.contains(indent)) {
      lexis.indentation = {token_expr(indent).rule, token_expr(indent + 1).rule};
    }
  }

  void declare_words() {
    Lexis& lexis = *grammar_.lexis;
    // Before anything but a blank, it would be text like all before it.
    if (tokens_.contains(lexicon_.preamble)) {
      lexis.apart.push_back({tokens_[lexicon_.preamble],
                             CharSet::any() - lexicon_.blanks - CharSet('\n') - CharSet('\r')});
    }
    for (Token token = 0; token < lexicon_.size(); ++token) {
      const TokenType& type = lexicon_[token];
      // Until the oracle has been asked, words are safer apart.
      if (!details_.contacts_known && tokens_.contains(token) && !type.example().empty() &&
          type.kind != TypeKind::quoted && is_alnum(type.example().back())) {
        lexis.apart.push_back(
            {tokens_[token], CharSet('0', '9') | CharSet('A', 'Z') | CharSet('a', 'z')});
      }
      if (type.kind != TypeKind::literal) continue;
      if (tokens_.contains(token) && lexicon_.alphabet[token].also != none)
        lexis.soft.push_back(tokens_[token]);
      if (!tokens_.contains(token) && type.reserved && !is_sign(type.text[0])) {
        lexis.reserved.push_back(type.any_case ? any_case_literal(type.text) : literal(type.text));
      }
    }
    for (const auto& [found, declared] :
         {std::pair(&details_.apart, &lexis.apart), std::pair(&details_.touch, &lexis.touch),
          std::pair(&details_.glue, &lexis.glue)}) {
      for (const auto& [token, chars] : *found) {
        if (tokens_.contains(token) && !chars.empty())
          add_once(*declared, Contact{tokens_[token], chars});
      }
    }
  }

  void declare_scopes() {
    for (const TokenScope& scope : details_.scopes) {
      const Text& word = lexicon_[scope.token].text;
      const std::string stem = is_plain_word(word) ? encode(lowered(word)) : "sign";
      Scope declared{token_expr(scope.token)};
      if (scope.on_at_top) declared.on.push_back(0);
      for (const Move& call : scope.on) add_once(declared.on, syntax_.wrap(call, "with_" + stem));
      for (const Move& call : scope.off)
        add_once(declared.off, syntax_.wrap(call, "without_" + stem));
      grammar_.lexis->scopes.push_back(std::move(declared));
    }
  }

  const Network& network_;
  const Lexicon& lexicon_;
  const Details& details_;
  Grammar grammar_;
  AutomataWriter syntax_;
  std::map<Token, Expr> tokens_;
  std::map<Token, std::vector<std::pair<StateId, StateId>>> homes_;
};

}  // namespace

Emitted emit(const Network& network, const Lexicon& lexicon, const Details& details) {
  return Emitter(network, lexicon, details).run();
}

}  // namespace gramlearn::learning
