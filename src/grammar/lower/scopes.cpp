#include <numeric>

#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {

void apply_scopes(Syntax& syntax, const Lexis& lexis, const Tokens& tokens) {
  std::vector<Symbol> original(syntax.rules.bnf.nonterminals.size());
  std::iota(original.begin(), original.end(), 0);
  for (const Scope& scope : lexis.scopes) {
    std::map<Symbol, Context> settings;
    for (const RuleId rule : scope.off) settings[static_cast<Symbol>(rule)] = 0;
    for (const RuleId rule : scope.on) settings[static_cast<Symbol>(rule)] = 1;
    // A rule on its own might stand anywhere, so it has the token.
    const Context at_start = settings.contains(start_symbol) ? settings[start_symbol] : 0;
    for (const Root& root : syntax.roots) {
      const auto own = settings.find(static_cast<Symbol>(root.rule));
      const Context otherwise = root.kind == Root::Kind::alone ? 1 : at_start;
      settings[root.symbol] = own == settings.end() ? otherwise : own->second;
    }

    const auto is_scoped = [&](Symbol symbol) {
      return is_terminal(symbol) && same_token(tokens[syntax.leaf(symbol).token].name, scope.token);
    };
    const auto decides = [&](Symbol symbol) { return settings.contains(original[symbol]); };
    const auto rewrite = [&](const Production& production, Context allowed,
                             const CopyOf& copy_of) -> std::optional<Body> {
      if (decides(production.head)) allowed = settings[original[production.head]];
      Body body;
      for (const Symbol symbol : production.body) {
        if (allowed == 0 && is_scoped(symbol)) return std::nullopt;
        body.push_back(copy_of(symbol, allowed));
      }
      return body;
    };
    const std::vector<bool> varies = reaching(syntax.rules.bnf, is_scoped, decides);
    for (const auto& [copy, source] : specialise(syntax.rules, varies, rewrite)) {
      original.push_back(original[source]);
    }
  }
}

}  // namespace gramlearn::lowering
