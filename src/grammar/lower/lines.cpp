// Being inside brackets is handed down, and being after a token is passed along. Blank lines are
// written right after the token that lets them be skipped, and a margin before the largest phrase
// that starts its line. So neither makes copies of the rules that come next.

#include <algorithm>
#include <utility>

#include "grammar/lower/product.hpp"
#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {
namespace {

using Kind = Token::Kind;

void mark_skipped_newlines(Syntax& syntax, const Lexis& lexis, const Tokens& tokens) {
  struct Role {
    bool opens = false, closes = false, continues = false, ends_line = false;
  };
  std::vector<Role> roles;
  for (const CharSet& chars : syntax.rules.bnf.terminals) {
    const Token& token = tokens[Leaf::of(chars).token];
    const auto is_it = [&](const Expr& other) { return same_token(other, token.name); };
    using Pair = std::pair<Expr, Expr>;
    roles.push_back({std::ranges::any_of(lexis.newline_skipped_inside, is_it, &Pair::first),
                     std::ranges::any_of(lexis.newline_skipped_inside, is_it, &Pair::second),
                     std::ranges::any_of(lexis.newline_skipped_after, is_it),
                     token.kind == Kind::newline || token.kind == Kind::indent});
  }
  const bool anywhere = lexis.newline_skipped_anywhere;
  const auto rewrite = [&](const Production& production, Context depth,
                           const CopyOf& copy_of) -> std::optional<Body> {
    Body body;
    for (const Symbol symbol : production.body) {
      if (!is_terminal(symbol)) {
        body.push_back(copy_of(symbol, std::min<Context>(depth, 1)));
        continue;
      }
      const Role& role = roles[terminal_index(symbol)];
      if (role.ends_line && depth > 0) return std::nullopt;
      Leaf leaf = syntax.leaf(symbol);
      leaf.newlines_before = depth > 0 || (anywhere && !role.ends_line);
      depth = depth + (role.opens ? 1 : 0) - (role.closes ? 1 : 0);
      leaf.newlines_after = depth == 0 && role.continues;
      body.push_back(syntax.rules.terminal(leaf.as_chars()));
    }
    return body;
  };
  const auto differs_inside = [&](Symbol terminal) {
    return !anywhere || roles[terminal_index(terminal)].ends_line;
  };
  specialise(syntax.rules, reaching(syntax.rules.bnf, differs_inside), rewrite);
}

// Follows what the last token means for the next.
class LineTracker {
 public:
  LineTracker(const Syntax& syntax, const Lexis& lexis, Tokens& tokens)
      : syntax_(syntax), lexis_(lexis), tokens_(tokens), neighbours_(syntax.rules.bnf, marks()) {
    margin_ = terminal({tokens.add({.kind = Kind::margin})});
    implied_ = terminal({tokens.add({.kind = Kind::implied_newline})});
    if (!lexis.newline_skipped_anywhere) {
      const TokenId newline = tokens.tokens_for(reference(*lexis.newline))[0];
      blank_lines_ = {out_.rules.either({{}, {terminal({newline, true})}}, "skip")};
    }
  }

  Syntax run() && {
    Product product(
        syntax_.rules.bnf, out_.rules,
        {.read = [this](Symbol symbol, State state) { return read(symbol, state); },
         .enter = [this](Symbol symbol, State state) { return enter(symbol, state); },
         .leave = [this](Symbol symbol,
                         State state) { return forget(state, neighbours_.follow[symbol]); }});
    for (Root root : syntax_.roots) {
      State state = root.kind == Root::Kind::phrase ? continued : in_line;
      if (root.kind == Root::Kind::start) {
        state = lexis_.indentation ? after_dedent : continued;
      } else if (has(neighbours_.first[root.symbol], Kind::indent)) {
        state = after_newline;
      }
      const Body before = root.kind == Root::Kind::start ? blank_lines_ : Body{};
      const std::vector<Step> steps = product.phrases(root.symbol, state);
      root.symbol = out_.rules.nonterminal(syntax_.rules.bnf.nonterminals[root.symbol]);
      for (const Step& step : steps) {
        out_.rules.bnf.nonterminals[step.body.back()].helper = true;
        out_.rules.add(root.symbol, before + step.body);
      }
      out_.roots.push_back(root);
    }
    return std::move(out_);
  }

 private:
  // In all but the first a newline is skipped. The last three wait for a margin.
  enum : State { in_line, continued, after_newline, after_indent, after_dedent };

  static bool has(const CharSet& kinds, Kind kind) {
    return kinds.contains(static_cast<char32_t>(kind));
  }

  static State forget(State state, const CharSet& next) {
    if (state == after_newline && !has(next, Kind::indent)) return after_dedent;
    return state == continued && !has(next, Kind::newline) ? in_line : state;
  }

  [[nodiscard]] std::vector<CharSet> marks() const {
    std::vector<CharSet> kinds;
    for (const CharSet& chars : syntax_.rules.bnf.terminals) {
      kinds.emplace_back(static_cast<char32_t>(tokens_[Leaf::of(chars).token].kind));
    }
    return kinds;
  }

  Symbol terminal(Leaf leaf) { return out_.rules.terminal(leaf.as_chars()); }

  [[nodiscard]] Step enter(Symbol symbol, State state) const {
    const CharSet& first = neighbours_.first_of(symbol);
    if (state >= after_newline && !has(first, Kind::indent) && !has(first, Kind::dedent) &&
        !has(first, Kind::end)) {
      return {forget(continued, first), {margin_}};
    }
    return {forget(state, first)};
  }

  std::vector<Step> read(Symbol symbol, State state) {
    const Leaf leaf = syntax_.leaf(symbol);
    const Body written{terminal({leaf.token, leaf.newlines_before})};
    switch (tokens_[leaf.token].kind) {
      case Kind::newline: {
        if (state != in_line) return {};
        const State next = lexis_.indentation ? after_newline : continued;
        std::vector<Step> steps{{next, written + blank_lines_}};
        if (lexis_.final_newline_implied) steps.push_back({next, {implied_}});
        return steps;
      }
      case Kind::indent:
        if (state != after_newline) return {};
        return {{after_indent, written}};
      case Kind::dedent:
        if (state != after_newline && state != after_dedent) return {};
        return {{after_dedent, {}}};
      default:
        return {leaf.newlines_after ? Step{continued, written + blank_lines_}
                                    : Step{in_line, written}};
    }
  }

  const Syntax& syntax_;
  const Lexis& lexis_;
  Tokens& tokens_;
  Neighbours neighbours_;
  Syntax out_;
  Symbol margin_ = 0;
  Symbol implied_ = 0;
  Body blank_lines_;
};

}  // namespace

void apply_lines(Syntax& syntax, const Lexis& lexis, Tokens& tokens) {
  if (!lexis.newline) return;
  mark_skipped_newlines(syntax, lexis, tokens);
  syntax = LineTracker(syntax, lexis, tokens).run();
}

}  // namespace gramlearn::lowering
