// A margin is a context: 0 for none, then each number of spaces, then each number of tabs.

#include <algorithm>
#include <utility>

#include "gramlearn/limits.hpp"
#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {
namespace {

constexpr Context last_of_spaces = limits::margin_spaces;
constexpr Context last_of_tabs = last_of_spaces + limits::margin_tabs;

class Margins {
 public:
  Margins(Builder& rules, const std::vector<Symbol>& roots)
      : rules_(rules),
        margin_(rules.terminal(CharSet(margin_code))),
        indent_(rules.terminal(CharSet(indent_code))),
        varies_(reaching(
            rules.bnf, [this](Symbol symbol) { return symbol == margin_ || symbol == indent_; },
            [&](Symbol symbol) { return std::ranges::count(roots, symbol) > 0; })) {}

  void run() {
    specialise(rules_, varies_, [&](const Production& production, Context margin, auto& copy_of) {
      const bool indents = !production.body.empty() && production.body[0] == indent_;
      return indents ? deeper(production, margin, copy_of) : written(production, margin, copy_of);
    });
  }

 private:
  // Stretches that are the same at every margin are written once.
  std::optional<Body> written(const Production& production, Context margin, const CopyOf& copy_of) {
    Body body;
    Body fixed;
    const auto flush = [&] {
      if (fixed.size() > 1 && varies_[production.head]) {
        fixed = {rules_.either({fixed}, rules_.name(production.head))};
      }
      body = std::move(body) + std::exchange(fixed, {});
    };
    for (const Symbol symbol : production.body) {
      if (symbol == margin_) {
        flush();
        const bool tabs = margin > last_of_spaces;
        const Body blanks(tabs ? margin - last_of_spaces : margin,
                          rules_.terminal(CharSet(tabs ? '\t' : ' ')));
        body.push_back(rules_.either({blanks}, "margin"));
      } else if (!is_terminal(symbol) && varies_[symbol]) {
        flush();
        body.push_back(copy_of(symbol, margin));
      } else if (symbol != indent_) {
        fixed.push_back(symbol);
      }
    }
    flush();
    return body;
  }

  // A chain of helpers, each for one margin or any deeper one, serves all the outer margins.
  std::optional<Body> deeper(const Production& production, Context margin, const CopyOf& copy_of) {
    std::vector<Symbol>& from = chains_[production.body];
    const std::string name = rules_.name(production.head);
    if (from.empty()) {
      from.resize(last_of_tabs + 1);
      for (Context inner = last_of_tabs; inner > 0; --inner) {
        std::vector<Body> bodies{*written(production, inner, copy_of)};
        if (inner != last_of_spaces && inner != last_of_tabs) bodies.push_back({from[inner + 1]});
        from[inner] = rules_.either(std::move(bodies), name);
      }
    }
    if (margin == last_of_spaces || margin == last_of_tabs) return std::nullopt;
    if (margin > 0) return Body{from[margin + 1]};
    return Body{rules_.either({{from[1]}, {from[last_of_spaces + 1]}}, name)};
  }

  Builder& rules_;
  Symbol margin_;
  Symbol indent_;
  std::vector<bool> varies_;
  std::map<Body, std::vector<Symbol>> chains_;
};

}  // namespace

void spell_margins(Builder& rules, const std::vector<Symbol>& roots) {
  Margins(rules, roots).run();
}

}  // namespace gramlearn::lowering
