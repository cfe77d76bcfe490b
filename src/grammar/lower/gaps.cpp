// The state between two tokens is the set of characters that may not come next. A phrase sees only
// those that it can start with, and passes on only those that can follow it. The characters that
// may not come after a gap are in the same set, moved beyond all others.

#include <algorithm>
#include <array>
#include <utility>

#include "grammar/lower/product.hpp"
#include "grammar/lower/syntax.hpp"

namespace gramlearn::lowering {
namespace {

constexpr char32_t gap_offset = 0x1000000;

CharSet after_gap(const CharSet& chars) {
  CharSet moved;
  for (const auto& range : chars.ranges())
    moved |= CharSet(range.low + gap_offset, range.high + gap_offset);
  return moved;
}

// Numbers sets of characters, the empty one as 0.
class CharSets {
 public:
  CharSets() { number({}); }

  State number(const CharSet& chars) {
    const auto [known, is_new] = numbers_.try_emplace(chars, sets_.size());
    if (is_new) sets_.push_back(&known->first);
    return known->second;
  }

  std::vector<State> numbers(const std::vector<CharSet>& sets) {
    std::vector<State> result;
    for (const CharSet& chars : sets) result.push_back(number(chars));
    return result;
  }

  const CharSet& operator[](State state) const { return *sets_[state]; }

  State common(State left, State right) {
    if (left == 0 || left == right) return left;
    const auto [known, is_new] = common_.try_emplace({left, right});
    if (is_new) known->second = number(*sets_[left] & *sets_[right]);
    return known->second;
  }

 private:
  std::map<CharSet, State> numbers_;
  std::vector<const CharSet*> sets_;
  absl::flat_hash_map<std::pair<State, State>, State> common_;
};

// Spells tokens that must start with certain characters.
class Starts {
 public:
  explicit Starts(Builder& out)
      : out_(out),
        source_(out.bnf),
        neighbours_(source_, source_.terminals),
        product_(source_, out,
                 {.read = [this](Symbol symbol, State state) { return read(symbol, state); },
                  .enter =
                      [this](Symbol symbol, State state) {
                        return Step{sets_.number(sets_[state] & neighbours_.first_of(symbol))};
                      },
                  .settled = started}) {}

  // The spellings of `token` that start with one of `wanted`, if there are any.
  std::optional<Body> spell(const Token& token, const CharSet& wanted) {
    Body body = token.spelling;
    const CharSet& first = neighbours_.first_of(body[0]);
    if ((first & wanted).empty()) return std::nullopt;
    if ((first - wanted).empty() && (is_terminal(body[0]) || !neighbours_.nullable[body[0]])) {
      return body;
    }
    const std::vector<Step> steps = product_.phrases(body[0], sets_.number(wanted));
    if (steps.empty()) return std::nullopt;
    body[0] = steps[0].body[0];
    return body;
  }

 private:
  static constexpr State started = no_state - 1;

  std::vector<Step> read(Symbol /*terminal*/, State allowed) {
    if (allowed == 0) return {};
    return {{started, {out_.terminal(sets_[allowed])}}};
  }

  Builder& out_;
  Bnf source_;
  Neighbours neighbours_;
  CharSets sets_;
  Product product_;
};

class Gaps {
 public:
  Gaps(const Lexis& lexis, Tokens& tokens)
      : lexis_(lexis), tokens_(tokens), out_(tokens.characters()) {
    items_.fill(tokens.skipped_items());
    const auto add = [&](const Expr& item, std::size_t flag) {
      for (const std::size_t kind : {flag, with_newlines | with_joiners}) {
        items_.at(kind).push_back(tokens[tokens.tokens_for(item)[0]]);
      }
    };
    if (lexis.newline) add(reference(*lexis.newline), with_newlines);
    for (const Expr& joiner : lexis.line_joiners) add(joiner, with_joiners);
    for (std::size_t kind = 0; kind < items_.size(); ++kind) {
      for (const Token& item : items_.at(kind)) first_.at(kind) |= item.first;
    }
    for (const Contact& contact : lexis.glue) glued_ |= contact.chars;
    starts_.emplace(out_);
  }

  std::vector<Symbol> spell(const Syntax& syntax) {
    const Neighbours neighbours(syntax.rules.bnf, marks(syntax));
    const std::vector<State> own = sets_.numbers(neighbours.marks);
    const std::vector<State> first = sets_.numbers(neighbours.first);
    const std::vector<State> follow = sets_.numbers(neighbours.follow);
    const auto enter = [&](Symbol symbol, State state) {
      return Step{
          sets_.common(state, is_terminal(symbol) ? own[terminal_index(symbol)] : first[symbol])};
    };
    Product product(
        syntax.rules.bnf, out_,
        {.read = [&](Symbol symbol, State state) { return read(syntax.leaf(symbol), state); },
         .enter = enter,
         .leave = [&](Symbol symbol, State state) { return sets_.common(state, follow[symbol]); }});
    std::vector<Symbol> roots;
    for (const Root& root : syntax.roots) {
      // Nothing follows a root, so it ends in one state at most.
      const std::vector<Step> steps = product.phrases(root.symbol, 0);
      roots.push_back(steps.empty() ? out_.nonterminal({syntax.rules.name(root.symbol)})
                                    : steps[0].body[0]);
    }
    return roots;
  }

 private:
  using Kind = Token::Kind;
  // The ways to skip one or more items, by what may not follow the last.
  using Runs = std::map<State, Symbol>;
  // The kinds of gap, by what they hold besides the skipped items.
  static constexpr std::size_t with_newlines = 1;
  static constexpr std::size_t with_joiners = 2;

  [[nodiscard]] std::size_t gap_before(Leaf leaf) const {
    const bool joins = !lexis_.line_joiners.empty() && tokens_[leaf.token].kind == Kind::spelled;
    return (leaf.newlines_before ? with_newlines : 0) | (joins ? with_joiners : 0);
  }

  [[nodiscard]] CharSet state_after(const Token& token) const {
    CharSet barred = token.apart;
    for (const Contact& contact : lexis_.glue) {
      if (same_token(contact.token, token.name)) barred |= after_gap(contact.chars);
    }
    return barred;
  }

  // The part of `first` that the state wants without a gap.
  [[nodiscard]] CharSet glued_part(const CharSet& first, State state) const {
    CharSet part;
    for (const auto& range : sets_[state].ranges()) {
      if (range.low >= gap_offset) part |= CharSet(range.low - gap_offset, range.high - gap_offset);
    }
    return part & first;
  }

  // For each leaf, the characters that it must know to be allowed or not.
  [[nodiscard]] std::vector<CharSet> marks(const Syntax& syntax) const {
    std::vector<CharSet> result;
    for (const CharSet& chars : syntax.rules.bnf.terminals) {
      const Leaf leaf = Leaf::of(chars);
      const Token& token = tokens_[leaf.token];
      const bool passes_on = token.kind == Kind::margin || token.kind == Kind::indent;
      result.push_back(passes_on ? CharSet::any()
                                 : token.first | first_.at(gap_before(leaf)) |
                                       after_gap(token.first & glued_));
    }
    return result;
  }

  const Runs& runs_after(State state, std::size_t kind) {
    const CharSet refused = sets_[state] & first_.at(kind);
    const auto [known, is_new] = runs_.try_emplace({sets_.number(refused), kind});
    Runs& runs = known->second;
    if (!is_new) return runs;
    for (const Token& item : items_.at(kind)) {
      if (const State apart = sets_.number(item.apart); !runs.contains(apart)) {
        runs[apart] = out_.helper("skip");
      }
    }
    for (const Token& item : items_.at(kind)) {
      const Symbol head = runs[sets_.number(item.apart)];
      if (const auto body = starts_->spell(item, item.first - refused)) out_.add(head, *body);
      for (const auto& [apart, run] : runs) {
        if (const auto body = starts_->spell(item, item.first - sets_[apart])) {
          out_.add(head, Body{run} + *body);
        }
      }
    }
    return runs;
  }

  // The gaps after which `next` may come; all of them if that is empty.
  std::vector<Body> gaps_before(const CharSet& next, State state, const Runs& runs) {
    const auto allows = [&](State apart) { return next.empty() || !(next - sets_[apart]).empty(); };
    std::vector<Body> gaps(allows(state) ? 1 : 0);
    for (const auto& [apart, run] : runs) {
      if (allows(apart)) gaps.push_back({run});
    }
    return gaps;
  }

  std::vector<Step> read(Leaf leaf, State state) {
    const Token& token = tokens_[leaf.token];
    if (token.kind == Kind::indent) return {{state, {out_.terminal(CharSet(indent_code))}}};
    if (token.kind == Kind::margin) {
      const CharSet joiners = first_[with_joiners] - first_[0];
      return {{sets_.number(sets_[state] | CharSet(' ') | CharSet('\t') | joiners),
               {out_.terminal(CharSet(margin_code))}}};
    }
    const Runs& runs = runs_after(state, gap_before(leaf));
    if (token.kind == Kind::end || token.kind == Kind::implied_newline) {
      return {{token.kind == Kind::end ? 0 : sets_.number(CharSet::any()),
               {out_.either(gaps_before(token.first, state, runs), "skip")}}};
    }

    // The token's first characters, in pieces that each allow the same gaps.
    std::vector<CharSet> pieces{token.first};
    const auto cut = [&](const CharSet& apart) {
      for (std::size_t index = 0, count = pieces.size(); index < count; ++index) {
        if (CharSet rest = pieces[index] - apart; !rest.empty() && rest != pieces[index]) {
          pieces[index] = pieces[index] & apart;
          pieces.push_back(std::move(rest));
        }
      }
    };
    cut(sets_[state]);
    const CharSet glued = glued_part(token.first, state);
    cut(glued);
    for (const auto& [apart, run] : runs) cut(sets_[apart]);
    std::vector<Step> steps;
    for (const CharSet& piece : pieces) {
      std::vector<Body> gaps = gaps_before(piece, state, (piece & glued).empty() ? runs : Runs());
      if (const auto body = gaps.empty() ? std::nullopt : starts_->spell(token, piece)) {
        steps.push_back(
            {sets_.number(state_after(token)), Body{out_.either(std::move(gaps), "skip")} + *body});
      }
    }
    return steps;
  }

  const Lexis& lexis_;
  Tokens& tokens_;
  Builder& out_;
  // By the kind of gap.
  std::array<std::vector<Token>, 4> items_;
  std::array<CharSet, 4> first_;
  CharSet glued_;
  std::optional<Starts> starts_;
  CharSets sets_;
  std::map<std::pair<State, std::size_t>, Runs> runs_;
};

}  // namespace

std::vector<Symbol> spell_with_gaps(const Syntax& syntax, const Lexis& lexis, Tokens& tokens) {
  return Gaps(lexis, tokens).spell(syntax);
}

}  // namespace gramlearn::lowering
