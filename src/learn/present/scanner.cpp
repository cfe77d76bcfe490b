#include "learn/present/scanner.hpp"

#include <charconv>

#include "learn/lex/lines.hpp"
#include "learn/lex/words.hpp"
#include "learn/model/chart.hpp"

namespace gramlearn::learning {
namespace {

// Lowering copies rules, and a copy keeps only its name.
Grammar with_numbers_for_names(Grammar grammar) {
  for (RuleId id = 0; id < grammar.rules.size(); ++id) grammar.rules[id].name = std::to_string(id);
  return grammar;
}

}  // namespace

Scanner::Scanner(const Emitted& emitted, const Network& network, Lexicon& lexicon,
                 const std::function<bool()>& interrupted)
    : network_(network),
      lexicon_(lexicon),
      parser_(with_numbers_for_names(emitted.grammar), interrupted) {
  for (const Expr& skipped : emitted.grammar.lexis->skip) {
    if (skipped.kind == Expr::Kind::rule) named_[skipped.rule];
  }
  for (const auto& [token, expr] : emitted.tokens) {
    if (lexicon[token].kind >= TokenType::Kind::newline) continue;
    (expr.kind == Expr::Kind::rule ? named_[expr.rule] : literals_) += token;
  }
}

Token Scanner::named_token(RuleId rule, TextView text) const {
  return std::ranges::max(named_.at(rule), {}, [&](Token token) {
    const TokenType& type = lexicon_[token];
    if (type.kind != TokenType::Kind::quoted) return std::size_t{type.spelled_like == none};
    const Text& open = lexicon_.quotes[type.quote].open;
    return text.starts_with(open) ? open.size() : 0;
  });
}

Token Scanner::longest_literal(TextView text) const {
  Token best = none;
  for (const Token token : literals_) {
    const Text& spelling = lexicon_[token].text;
    if ((best == none || spelling.size() > lexicon_[best].text.size()) &&
        lexicon_.find_literal(text.substr(0, spelling.size())) == token)
      best = token;
  }
  return best;
}

Sentence Scanner::without_optional_newlines(Span sentence) const {
  Sentence kept;
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    const bool needless =
        lexicon_.alphabet[sentence[at]].ends_line &&
        (at + 1 == sentence.size() ? chart_of(network_, kept).accepted()
                                   : chart_of(network_, kept).readable()[sentence[at + 1]]);
    if (!needless) kept += sentence[at];
  }
  return kept;
}

std::optional<Scanned> Scanner::scan(const Text& text) {
  const ParseResult result = parser_.parse(text, {.derivation = true});
  std::map<std::size_t, std::pair<std::size_t, RuleId>> leaves;  // by where they begin
  for (std::size_t at = 0; at < result.derivation.size(); ++at) {
    const DerivationNode& node = result.derivation[at];
    const gramlearn::Nonterminal& symbol = parser_.bnf().nonterminals[node.symbol];
    RuleId rule = none;
    std::from_chars(symbol.name.data(), symbol.name.data() + symbol.name.size(), rule);
    if (symbol.helper || !named_.contains(rule) || node.end == node.begin) continue;
    leaves[node.begin] = {node.end, rule};
    at += node.size - 1;
  }
  Scanned found{.parts = {{}}};
  Pieces pieces;
  Text margin;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const auto leaf = leaves.find(at);
    const auto next = leaves.upper_bound(at);
    const TextView rest = TextView(text).substr(at, next == leaves.end() ? none : next->first - at);
    Token token = none;
    if (leaf != leaves.end()) {
      end = leaf->second.first;
      if (!named_.at(leaf->second.second).empty()) token = named_token(leaf->second.second, rest);
    } else if (rest.starts_with(line_joiner) && lexicon_.lines.joined) {
      end = at + line_joiner.size();
    } else {
      token = longest_literal(rest);
      end = at + (token == none ? 1 : lexicon_[token].text.size());
    }
    const Text part = text.substr(at, end - at);
    if (token != none) {
      pieces.push_back({.gap = std::exchange(margin, {}), .text = part, .token = token});
      found.visible += token;
      found.parts.insert(found.parts.end(), {part, {}});
      continue;
    }
    found.parts.back() += part;
    margin += part;
    if (part != U"\n") continue;
    pieces.push_back({.kind = Piece::Kind::newline, .text = part});
    margin.clear();
  }
  found.sentence = sentence_of(with_line_tokens(lexicon_, pieces));
  if (lexicon_.lines.optional) found.sentence = without_optional_newlines(found.sentence);
  return chart_of(network_, found.sentence).accepted() ? std::optional(found) : std::nullopt;
}

}  // namespace gramlearn::learning
