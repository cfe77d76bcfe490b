// The seeds are read as in a fresh run. A token rule of the grammar then stands for the kind of
// word or string that it spells, and what no rule spells is learned and added.
#include <map>

#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"
#include "learn/lex/reader.hpp"
#include "learn/present/emit.hpp"
#include "learn/resume/splice.hpp"
#include "learn/resume/terminals.hpp"

namespace gramlearn::learning {
namespace {

// The spellings of a token, as a grammar over characters.
Grammar spellings_of(const Grammar& grammar, Expr token) {
  Grammar plain = with_new_start({grammar.rules});
  for (Rule& rule : plain.rules) rule.token = false;
  for_each_expr(token, [](Expr& expr) { expr.rule += expr.kind == Expr::Kind::rule ? 1 : 0; });
  plain.rules[0].body = std::move(token);
  return plain;
}

class TokenTerminals final : public Terminals {
 public:
  TokenTerminals(const Grammar& grammar, std::span<const Text> inputs, Questioner& questioner)
      : questioner_(questioner), reader_(questioner, inputs), lexicon_(reader_.lexicon) {
    draft = grammar;
  }

  bool match(std::uint64_t random_seed) {
    if (!lexicon_.free_layout || !match_lines()) return false;
    for (const Expr& leaf : leaves()) {
      if (!match_leaf(leaf)) return false;
    }
    drop_scattered_brackets();
    for (const Expr& soft : draft.lexis->soft) {
      const Token token = lexicon_.find_literal(soft.text);
      if (token != none) lexicon_.alphabet.tokens[token].also = speller_of(soft.text);
    }
    for (const Scope& scope : draft.lexis->scopes) {
      for (const Label& label : labels_of(scope.token)) scoped += label.tokens;
    }
    for (const Pieces& seed : reader_.seeds) translate(seed);
    add_unspelled(random_seed);
    return true;
  }

  [[nodiscard]] const Lexicon& lexicon() const override { return lexicon_; }

  [[nodiscard]] std::vector<Label> labels_of(const Expr& leaf) const override {
    Sentence tokens;
    for (const auto& [token, exprs] : exprs_) {
      const auto is_meant = [&](const Expr& expr) {
        return expr == leaf || (expr.text.size() == 1 && leaf.chars.contains(expr.text[0]));
      };
      if (std::ranges::any_of(exprs, is_meant)) tokens += token;
    }
    if (tokens.empty()) return {};
    return {{none, tokens, {tokens[0]}}};
  }

  [[nodiscard]] Expr expr_of(const Sentence& tokens) const override {
    std::vector<Expr> options;
    for (Token token : tokens) {
      if (lexicon_[token].spelled_like != none) token = lexicon_[token].spelled_like;
      const TokenType& type = lexicon_[token];
      if (const auto known = exprs_.find(token); known != exprs_.end()) {
        for (const Expr& expr : known->second) add_once(options, expr);
      } else if (!type.text.empty()) {
        options.push_back(type.any_case ? any_case_literal(type.text) : literal(type.text));
      }
    }
    return choice(std::move(options));
  }

 private:
  using Kind = TokenType::Kind;

  [[nodiscard]] std::vector<Expr> leaves() const {
    std::vector<Expr> found;
    if (draft.rules[0].token) found.push_back(reference(0));
    for (const Rule& rule : draft.rules) {
      for_each_expr(rule.body, [&](const Expr& expr) {
        const bool named = expr.kind == Expr::Kind::rule && draft.rules[expr.rule].token;
        if (!rule.token && (named || expr.kind < Expr::Kind::rule)) add_once(found, expr);
      });
    }
    return found;
  }

  bool match_lines() {
    const Lexis& lexis = *draft.lexis;
    const Token newline = lexicon_.find(Kind::newline);
    Token indent = lexicon_.find(Kind::indent);
    if (lexis.newline.has_value() != (newline != none)) return false;
    if (lexis.newline) exprs_[newline] = {reference(*lexis.newline)};
    if (!lexis.indentation) return !lexicon_.lines.indented;
    if (indent == none) {
      indent = lexicon_.add({.kind = Kind::indent}, {.closer = lexicon_.size() + 1});
      lexicon_.add({.kind = Kind::dedent}, {.closes = true});
    }
    exprs_[indent] = {reference(lexis.indentation->first)};
    exprs_[indent + 1] = {reference(lexis.indentation->second)};
    return true;
  }

  bool match_leaf(const Expr& leaf) {
    constexpr std::size_t max_class = 128;
    if (leaf.kind == Expr::Kind::text) {
      add_once(exprs_[lexicon_.literal(leaf.text, leaf.any_case)], leaf);
    } else if (leaf.kind == Expr::Kind::chars) {
      if (leaf.chars.size() > max_class) return false;
      for (std::size_t at = 0; at < leaf.chars.size(); ++at) {
        match_leaf(literal({leaf.chars.at(at)}));
      }
    } else if (labels_of(leaf).empty()) {
      match_token_rule(leaf);
    }
    return true;
  }

  void match_token_rule(const Expr& leaf) {
    const Grammar spellings = spellings_of(draft, leaf);
    Parser parser(spellings);
    Token token = 0;
    for (; token < lexicon_.size(); ++token) {
      const TokenType& type = lexicon_[token];
      if (!type.pool.empty() && type.spelled_like == none && !exprs_.contains(token) &&
          parser.accepts(TextView(type.pool[0]))) {
        break;
      }
    }
    if (token == lexicon_.size()) {
      const std::vector<std::string> drawn = generate(spellings, {.count = 40, .max_bytes = 24});
      if (drawn.empty()) return;
      // Odd characters are where a grammar is likeliest to be wrong, and short words are keywords.
      const std::string plainest = std::ranges::min(drawn, {}, [](const std::string& text) {
        return std::tuple(std::ranges::count_if(text, [](char code) { return !is_alnum(code); }),
                          text.size() < 3, text.size());
      });
      lexicon_.add({.kind = Kind::word, .pool = {decode(plainest)}}, {.role = Traits::Role::open});
    }
    exprs_[token] = {leaf};
    spellers_.emplace(token, std::move(parser));
  }

  // The learner takes every phrase to be balanced, which an author's rules need not be.
  void drop_scattered_brackets() {
    Alphabet& alphabet = lexicon_.alphabet;
    bool scattered = false;
    const auto check = [&](std::span<const Expr> items) {
      Sentence text;
      for (const Expr& item : items) {
        for (const Label& label : labels_of(item)) text += label.tokens;
      }
      scattered = scattered || !alphabet.balanced(text);
    };
    for (const Rule& rule : draft.rules) {
      if (rule.token) continue;
      check({&rule.body, 1});
      for_each_expr(rule.body, [&](const Expr& expr) {
        if (expr.kind == Expr::Kind::sequence) return check(expr.parts);
        for (const Expr& part : expr.parts) check({&part, 1});
      });
    }
    if (!scattered) return;
    for (Traits& traits : alphabet.tokens) {
      traits.closer = none;
      traits.closes = false;
    }
  }

  Token speller_of(TextView text) {
    for (auto& [token, parser] : spellers_) {
      if (parser.accepts(text)) return token;
    }
    return none;
  }

  void translate(const Pieces& seed) {
    const Sentence read = sentence_of(seed);
    Sentence& sentence = seeds.emplace_back(read);
    for (std::size_t at = 0; at < seed.size(); ++at) {
      const TokenType& type = lexicon_[read[at]];
      const TextView text = seed[at].text;
      // A word that the seed needs as it stands is a keyword, even if it is spelled like a name.
      if (type.kind == Kind::literal && (exprs_.contains(read[at]) || is_plain_word(text)))
        continue;
      if (type.kind >= Kind::newline || type.spelled_like != none ||
          (spellers_.contains(read[at]) && spellers_.at(read[at]).accepts(text))) {
        continue;
      }
      if (const Token speller = speller_of(text); speller != none) {
        sentence[at] = speller;
      } else if (type.kind != Kind::literal) {
        unspelled_.try_emplace(read[at], lexicon_.pattern(read, at));
      }
    }
  }

  // A fresh run's writer spells the new words, strings and comments.
  void add_unspelled(std::uint64_t random_seed) {
    Network shelf(lexicon_.alphabet);
    const StateId end = shelf.add_state(Network::root, {});
    shelf.set_final(end, true);
    Details details;
    for (const auto& [token, pattern] : unspelled_) {
      shelf.connect(shelf.rule(Network::root).start, Label::of(token), end);
      if (lexicon_[token].kind != Kind::word) continue;
      details.spellings[token] = std::make_unique<Spelling>(questioner_, lexicon_, token,
                                                            std::vector{pattern}, random_seed);
      details.spellings[token]->learn();
    }
    shelf.settle();
    Parser skipped(spellings_of(draft, zero_or_more(choice(draft.lexis->skip))));
    const Emitted emitted = emit(shelf, lexicon_, details);
    const RuleId first = append_rules(draft, emitted.grammar);
    for (const auto& [token, pattern] : unspelled_) {
      const RuleId rule = first + emitted.tokens.at(token).rule;
      if (!exprs_.contains(token)) {
        exprs_[token] = {reference(rule)};
        continue;
      }
      Expr& body = draft.rules[exprs_[token].front().rule].body;
      body = choice({body, draft.rules[rule].body});
    }
    std::size_t declared = 0;  // the blanks come first, and then the comments
    for (const Quote& quote : lexicon_.quotes) {
      if (!quote.comment) continue;
      const RuleId rule = first + emitted.grammar.lexis->skip.at(++declared).rule;
      const Text comment = join(quote.open, U" a ", quote.close);
      if (!skipped.accepts(TextView(comment)) && !skipped.accepts(TextView(comment + U"\n"))) {
        draft.lexis->skip.push_back(reference(rule));
      }
    }
  }

  Questioner& questioner_;
  Reader reader_;
  Lexicon& lexicon_;
  std::map<Token, std::vector<Expr>> exprs_;  // the leaves that a token stands for
  std::map<Token, Parser> spellers_;          // of the tokens that stand for token rules
  std::map<Token, Text> unspelled_;           // with a valid input that has a blank to fill
};

}  // namespace

std::unique_ptr<Terminals> token_terminals(const Grammar& grammar, std::span<const Text> seeds,
                                           Questioner& questioner, std::uint64_t random_seed) {
  auto terminals = std::make_unique<TokenTerminals>(grammar, seeds, questioner);
  if (!terminals->match(random_seed)) return nullptr;
  return terminals;
}

}  // namespace gramlearn::learning
