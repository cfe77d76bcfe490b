#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"
#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {
namespace {

class Pairing {
 public:
  Pairing(Syntax& syntax, const Grammar& grammar, const Tokens& tokens)
      : syntax_(syntax),
        grammar_(grammar),
        tokens_(tokens),
        pairs_(declared_brackets(grammar)),
        bodies_(syntax.rules.bnf.nonterminals.size()),
        unpaired_(bodies_.size()) {
    for (Production& production : std::exchange(syntax.rules.bnf.productions, {})) {
      bodies_[production.head].push_back(std::move(production.body));
    }
  }

  // A group with a lone bracket is multiplied out. Its helper comes after the one that uses it.
  void run() {
    for (auto head = static_cast<Symbol>(bodies_.size()); head-- > 0;) {
      std::vector<Body> bodies;
      for (const Body& body : bodies_[head]) {
        std::ranges::move(multiplied_out(head, body), std::back_inserter(bodies));
      }
      bodies_[head] = std::move(bodies);
      for (const Body& body : bodies_[head]) {
        if (!unpaired_[head]) unpaired_[head] = lone_bracket(body);
      }
      if (!unpaired_[head]) {
        for (const Body& body : bodies_[head]) syntax_.rules.add(head, with_blocks(head, body));
      } else if (!syntax_.rules.bnf.nonterminals[head].helper) {
        fail(head, *unpaired_[head]);
      }
    }
  }

 private:
  [[nodiscard]] const Token& token(Symbol terminal) const {
    return tokens_[syntax_.leaf(terminal).token];
  }

  [[nodiscard]] std::optional<Symbol> lone_bracket(const Body& body) const {
    Body open;
    for (const Symbol symbol : body) {
      if (!is_terminal(symbol)) continue;
      bool opens = false;
      bool closes = false;
      bool fits = false;
      for (const auto& [opener, closer] : pairs_) {
        opens = opens || same_token(opener, token(symbol).name);
        if (same_token(closer, token(symbol).name)) {
          closes = true;
          fits = fits || (!open.empty() && same_token(opener, token(open.back()).name));
        }
      }
      if (opens) {
        open.push_back(symbol);
      } else if (fits) {
        open.pop_back();
      } else if (closes) {
        return symbol;
      }
    }
    return open.empty() ? std::nullopt : std::optional(open.back());
  }

  [[nodiscard]] std::vector<Body> multiplied_out(Symbol head, const Body& body) const {
    constexpr std::size_t max_bodies = 10'000;
    std::vector<Body> result(1);
    for (const Symbol symbol : body) {
      if (is_terminal(symbol) || !unpaired_[symbol]) {
        for (Body& start : result) start.push_back(symbol);
        continue;
      }
      std::vector<Body> longer;
      for (const Body& part : bodies_[symbol]) {
        if (std::ranges::count(part, symbol) > 0 || longer.size() > max_bodies) {
          fail(head, *unpaired_[symbol]);
        }
        for (const Body& start : result) longer.push_back(start + part);
      }
      result = std::move(longer);
    }
    return result;
  }

  Body with_blocks(Symbol head, const Body& body) {
    Builder& rules = syntax_.rules;
    const std::string name = rules.name(head);
    std::vector<Body> open(1);
    for (const Symbol symbol : body) {
      const Token::Kind kind = is_terminal(symbol) ? token(symbol).kind : Token::Kind::spelled;
      if (kind == Token::Kind::indent) open.emplace_back();
      if (kind != Token::Kind::dedent) {
        open.back().push_back(symbol);
        continue;
      }
      const Body block = std::move(open.back());
      open.pop_back();
      const Symbol interior = rules.helper(name);
      rules.add(interior, {block.begin() + 1, block.end()});
      const Symbol inner = rules.either({{block[0], interior}}, name);
      open.back().push_back(rules.either({{inner, symbol}}, name));
    }
    return open[0];
  }

  [[noreturn]] void fail(Symbol head, Symbol bracket) const {
    const Expr& name = token(bracket).name;
    throw InputError(fmt::format(
        "rule {} has {} without its partner; %continue inside and %indent need both brackets in "
        "the same alternative of one rule",
        quote(grammar_.rules[owner(head)].name),
        name.kind == Expr::Kind::rule ? grammar_.rules[name.rule].name : quote(encode(name.text))));
  }

  [[nodiscard]] Symbol owner(Symbol symbol) const {
    for (Symbol user = symbol; std::cmp_greater_equal(symbol, grammar_.rules.size());) {
      for (const Body& body : bodies_[--user]) {
        if (std::ranges::count(body, symbol) > 0) symbol = user;
      }
    }
    return symbol;
  }

  Syntax& syntax_;
  const Grammar& grammar_;
  const Tokens& tokens_;
  std::vector<std::pair<Expr, Expr>> pairs_;
  std::vector<std::vector<Body>> bodies_;
  std::vector<std::optional<Symbol>> unpaired_;
};

}  // namespace

void pair_brackets(Syntax& syntax, const Grammar& grammar, const Tokens& tokens) {
  if (!declared_brackets(grammar).empty()) {
    Pairing(syntax, grammar, tokens).run();
  }
}

}  // namespace gramlearn::lowering
