#include "grammar/lower/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/walk.hpp"

namespace gramlearn::lowering {
namespace {

std::u32string folded(const Expr& word) { return any_case_literal(word.text).text; }

bool is_soft(const Lexis& lexis, const Expr& word) {
  return std::ranges::any_of(lexis.soft, [&](const Expr& soft) { return same_token(soft, word); });
}

}  // namespace

Tokens::Tokens(const Grammar& grammar, const std::vector<Expr>& asked)
    : grammar_(grammar), lexis_(grammar.lexis.value()) {
  collect_roots(asked);
  for (std::size_t root = 0; root < roots_.size(); ++root) {
    const bool named = roots_[root].kind == Expr::Kind::rule;
    symbols_.push_back(
        static_cast<Symbol>(named ? roots_[root].rule : grammar.rules.size() + root));
  }
  source_ = spelled(Recursion::left);
  characters_ = Builder(source_);
  neighbours_.emplace(source_, source_.terminals);
  for (std::size_t root = 0; root < counted_; ++root) {
    const CharSet phrases = neighbours_->first[symbols_[root]] - CharSet(0, max_code_point);
    if (!phrases.empty()) {
      throw InputError(fmt::format(
          "token {} starts with the syntax rule {}; name that rule in capitals if it is a part of "
          "the token",
          quote(source_.nonterminals[symbols_[root]].name),
          quote(grammar.rules[phrases.at(0) - first_phrase_code].name)));
    }
  }
  automaton_.emplace(source_, symbols_, counted_);
  accepting_.resize(roots_.size());
  for (State state = 0; state < automaton_->nodes.size(); ++state) {
    for (const std::size_t root : automaton_->nodes[state].accepts) {
      accepting_[root].push_back(state);
    }
  }
}

Tokens::Key Tokens::key_of(const Expr& atom) {
  return {atom.kind, atom.rule, atom.any_case ? folded(atom) : atom.text, atom.any_case,
          atom.chars};
}

std::size_t Tokens::root_for(const Expr& atom) {
  const auto [known, is_new] = root_numbers_.try_emplace(key_of(atom), roots_.size());
  if (is_new) roots_.push_back(atom);
  return known->second;
}

void Tokens::collect_roots(const std::vector<Expr>& asked) {
  roots_ = lexis_.skip;
  if (lexis_.newline) root_for(reference(*lexis_.newline));
  for (const Expr& joiner : lexis_.line_joiners) root_for(joiner);
  if (grammar_.rules[0].token) root_for(reference(0));
  for (const Rule& rule : grammar_.rules) {
    if (rule.token) continue;
    for_each_expr(rule.body, [&](const Expr& expr) {
      if (expr.kind == Expr::Kind::text && !is_soft(lexis_, expr)) {
        reserved_.insert(root_for(expr));
      } else if (expr.kind == Expr::Kind::text || expr.kind == Expr::Kind::chars ||
                 (expr.kind == Expr::Kind::rule && grammar_.rules[expr.rule].token)) {
        root_for(expr);
      }
    });
  }
  counted_ = roots_.size();
  for (const Expr& word : lexis_.reserved) reserved_.insert(root_for(word));
  for (const Expr& token : asked) {
    if (token.parts.empty()) root_for(token);
  }
}

// The token rules, then a rule for each root. A syntax rule is a placeholder.
Bnf Tokens::spelled(Recursion repetition) const {
  Grammar flat;
  for (const Rule& rule : grammar_.rules) {
    flat.rules.push_back({rule.name, rule.token ? rule.body : choice({})});
  }
  for (std::size_t root = 0; root < roots_.size(); ++root) {
    flat.rules.push_back({root < lexis_.skip.size() ? "skip" : "word",
                          roots_[root].kind == Expr::Kind::rule ? choice({}) : roots_[root]});
  }
  Builder rules(to_bnf(flat, repetition));
  for (Symbol rule = 0; std::cmp_less(rule, flat.rules.size()); ++rule) {
    if (std::cmp_greater_equal(rule, grammar_.rules.size())) {
      rules.bnf.nonterminals[rule].helper = true;
    } else if (!grammar_.rules[rule].token) {
      rules.bnf.nonterminals[rule].helper = true;
      rules.add(rule, {rules.terminal(CharSet(first_phrase_code + rule))});
    }
  }
  return std::move(rules.bnf);
}

CharSet Tokens::onward_from(std::size_t root) const {
  CharSet onward;
  for (const State state : accepting_[root]) {
    if (state != 0 || roots_[root].kind != Expr::Kind::rule) {
      onward |= automaton_->nodes[state].onward;
    }
  }
  return onward & CharSet::any();
}

CharSet Tokens::continuations(const Expr& token) const {
  const auto item = std::ranges::find(lexis_.skip, token);
  if (item != lexis_.skip.end()) return onward_from(item - lexis_.skip.begin());
  if (!token.parts.empty()) {
    throw InputError("a token is a literal, a class, a token rule or a skipped item; give one");
  }
  return onward_from(root_numbers_.at(key_of(token)));
}

CharSet Tokens::declared(const Expr& token, CharSet apart) const {
  for (const Contact& contact : lexis_.touch) {
    if (same_token(contact.token, token)) apart = apart - contact.chars;
  }
  for (const Contact& contact : lexis_.apart) {
    if (same_token(contact.token, token)) apart |= contact.chars;
  }
  return apart & CharSet::any();
}

TokenId Tokens::add(Token token) {
  tokens_.push_back(std::move(token));
  return static_cast<TokenId>(tokens_.size() - 1);
}

const std::vector<TokenId>& Tokens::tokens_for(const Expr& atom) {
  const auto [known, is_new] = by_atom_.try_emplace(key_of(atom));
  if (is_new && atom.kind == Expr::Kind::chars) {
    for (Token& token : members(atom.chars)) known->second.push_back(add(std::move(token)));
  } else if (is_new) {
    known->second.push_back(add(whole(atom)));
  }
  return known->second;
}

bool Tokens::may_be_empty(const Expr& atom) const {
  const bool is_indentation = lexis_.indentation && (atom.rule == lexis_.indentation->first ||
                                                     atom.rule == lexis_.indentation->second);
  return atom.kind == Expr::Kind::rule && !is_indentation && neighbours_->nullable[atom.rule];
}

Token Tokens::whole(const Expr& atom) {
  const std::size_t root = root_numbers_.at(key_of(atom));
  Token token{.name = atom,
              .spelling = {symbols_[root]},
              .first = neighbours_->first[symbols_[root]],
              .apart = declared(atom, onward_from(root))};
  if (atom.kind == Expr::Kind::text) {
    if (!atom.any_case) {
      token.spelling.clear();
      for (const char32_t code : atom.text) {
        token.spelling.push_back(characters_.terminal(CharSet(code)));
      }
    }
  } else if (atom.rule == lexis_.newline) {
    token.kind = Token::Kind::newline;
  } else if (lexis_.indentation && atom.rule == lexis_.indentation->first) {
    token.kind = Token::Kind::indent;
  } else if (lexis_.indentation && atom.rule == lexis_.indentation->second) {
    token.kind = Token::Kind::dedent;
  } else {
    token.spelling = {without_reserved(root)};
  }
  return token;
}

std::vector<Token> Tokens::members(const CharSet& chars) {
  CharSet named;
  for_each_declared_expr(lexis_, [&](const Expr& expr) {
    if (expr.text.size() == 1) named |= CharSet(expr.text[0]);
  });
  std::vector<Token> result;
  const auto add_piece = [&](const Expr& name, const CharSet& piece, const CharSet& onward) {
    result.push_back({.name = name,
                      .spelling = {characters_.terminal(piece)},
                      .first = piece,
                      .apart = declared(name, onward)});
  };
  std::map<CharSet, CharSet> by_onward;
  for (const auto& [edge, target] : automaton_->nodes[0].edges) {
    const CharSet& onward = automaton_->nodes[target].onward;
    const CharSet singles = edge & chars & named;
    for (std::size_t index = 0; index < singles.size(); ++index) {
      add_piece(literal({singles.at(index)}), CharSet(singles.at(index)), onward);
    }
    if (const CharSet rest = (edge & chars) - named; !rest.empty()) by_onward[onward] |= rest;
  }
  for (const auto& [onward, piece] : by_onward) add_piece(one_of(chars), piece, onward);
  return result;
}

// Loops are right-recursive as long as a reserved word may come of them, which gives a trie. After
// that the token's own rules take over.
Symbol Tokens::without_reserved(std::size_t root) {
  std::set<Symbol> words;
  for (const State state : accepting_[root]) {
    for (const std::size_t other : automaton_->nodes[state].accepts) {
      if (reserved_.contains(other)) words.insert(symbols_[other]);
    }
  }
  if (words.empty()) return symbols_[root];

  const Bnf source = spelled(Recursion::right);
  const Neighbours neighbours(source, source.terminals);
  const Automaton trie(source, {words.begin(), words.end()}, 0);
  Machine machine = trie.machine(source, characters_);
  const State outside = machine.settled;
  const auto is_word = [&](State state) {
    return state != outside && !trie.nodes[state].accepts.empty();
  };
  machine.leave = [&](Symbol symbol, State state) {
    if (!neighbours.follow[symbol].empty()) return state;
    return is_word(state) ? no_state : outside;
  };
  std::vector<Body> bodies;
  for (Step& step : Product(source, characters_, machine).phrases(symbols_[root], 0)) {
    if (!is_word(step.state)) bodies.push_back(std::move(step.body));
  }
  return characters_.either(std::move(bodies), characters_.name(symbols_[root]));
}

std::vector<Token> Tokens::skipped_items() {
  std::vector<Token> items;
  for (std::size_t root = 0; root < lexis_.skip.size(); ++root) {
    const auto apart_in = [&](State state) {
      const bool known = state < automaton_->nodes.size();
      return declared(roots_[root], known ? automaton_->nodes[state].onward : CharSet());
    };
    std::map<CharSet, std::vector<Body>> kinds;
    for (const State state : accepting_[root]) {
      if (state != 0) kinds[apart_in(state)] = {{symbols_[root]}};
    }
    if (kinds.size() > 1) {
      kinds.clear();
      Product product(source_, characters_, automaton_->machine(source_, characters_));
      for (Step& step : product.phrases(symbols_[root], 0)) {
        kinds[apart_in(step.state)].push_back(std::move(step.body));
      }
    }
    for (auto& [apart, bodies] : kinds) {
      items.push_back({.spelling = {characters_.either(std::move(bodies), "skip")},
                       .first = neighbours_->first[symbols_[root]],
                       .apart = apart});
    }
  }
  return items;
}

std::map<RuleId, CharSet> Tokens::phrases() const {
  std::map<RuleId, CharSet> result;
  for (const Production& production : source_.productions) {
    for (const Symbol symbol : production.body) {
      if (!is_terminal(symbol) && std::cmp_less(symbol, grammar_.rules.size()) &&
          !grammar_.rules[symbol].token) {
        result[symbol] = neighbours_->follow[symbol] & CharSet::any();
      }
    }
  }
  return result;
}

}  // namespace gramlearn::lowering
