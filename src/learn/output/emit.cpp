// From tokens to characters.
//
// Calls never match the empty sentence, so layout always stands between two symbols of one
// automaton. It is required wherever some last token of the left symbol would run into some first
// token of the right one. Where that is too strict ("a-b" beside "a- -b"), the tight form is added
// with a copy of the callee that is limited in its first or its last token.
#include "learn/output/emit.hpp"

#include <tuple>

#include "learn/output/spacing.hpp"
#include "learn/output/token_rules.hpp"

namespace gramlearn::learning {
namespace {

// Sets of tokens are sorted sentences.
bool insert_all(Sentence& set, Span tokens) {
  const std::size_t before = set.size();
  for (const Token token : tokens) {
    const auto at = std::ranges::lower_bound(set, token);
    if (at == set.end() || *at != token) set.insert(at, token);
  }
  return set.size() > before;
}

template <class Predicate>
Sentence filtered(Span tokens, Predicate keep) {
  Sentence kept;
  std::ranges::copy_if(tokens, std::back_inserter(kept), keep);
  return kept;
}

Sentence common(Span tokens, Span others) {
  return filtered(tokens, [&](Token token) { return has(others, token); });
}

class Emitter {
 public:
  explicit Emitter(const Model& model)
      : model_(model), network_(model.syntax), spacing_(model), tokens_(model, book_) {
    find_boundary_tokens();
  }

  Grammar run() {
    book_.add("start", [this] {
      const Layout& layout = model_.lexicon.layout;
      const Expr leading = layout.at_start ? tokens_.gap(false, false) : sequence({});
      const Expr trailing = layout.at_end ? tokens_.gap(false, false) : sequence({});
      const Expr body =
          sequence({call(Network::root, first_[Network::root], last_[Network::root]), trailing});
      return sequence({leading, network_.state(network_.start()).final ? zero_or_one(body) : body,
                       tokens_.last_comment()});
    });
    return book_.finish();
  }

 private:
  // An edge, limited to the phrases that start with one of the tokens.
  using Branch = std::pair<EdgeId, Sentence>;
  using Branches = std::vector<Branch>;

  // How a symbol ends, as far as the layout after it is concerned.
  struct Ending {
    Sentence fusing;  // of the tokens that can follow
    bool blank_first = false;
    bool never_spaced = true;
    bool wants_tight = false;
    auto operator<=>(const Ending&) const = default;
  };

  void find_boundary_tokens() {
    first_.resize(network_.nonterminal_count());
    last_.resize(network_.nonterminal_count());
    const std::vector<EdgeId> edges = network_.live_edges();
    for (bool changed = true; changed;) {
      changed = false;
      for (const EdgeId id : edges) {
        const Edge& edge = network_.edge(id);
        const NonterminalId owner = network_.state(edge.from).owner;
        if (edge.from == network_.start(owner)) changed |= insert_all(first_[owner], firsts(edge));
        if (network_.state(edge.to).final) changed |= insert_all(last_[owner], lasts(edge));
      }
    }
  }

  [[nodiscard]] Sentence firsts(const Edge& edge) const {
    return edge.label.is_call() ? first_[edge.label.callee] : edge.label.tokens;
  }
  [[nodiscard]] Sentence lasts(const Edge& edge) const {
    return edge.label.is_call() ? last_[edge.label.callee] : edge.label.tokens;
  }
  [[nodiscard]] Sentence next_tokens(StateId id) const {
    Sentence tokens;
    for (const EdgeId out : network_.state(id).out) insert_all(tokens, firsts(network_.edge(out)));
    return tokens;
  }

  [[nodiscard]] Branches branches(StateId id, Span allowed) const {
    Branches found;
    for (const EdgeId out : network_.state(id).out) {
      if (Sentence tokens = common(firsts(network_.edge(out)), allowed); !tokens.empty())
        found.emplace_back(out, std::move(tokens));
    }
    return found;
  }

  [[nodiscard]] Ending ending(Span lefts, Span rights) const {
    Ending result;
    for (const Token left : lefts) {
      const Sentence fusing =
          filtered(rights, [&](Token right) { return spacing_.fuses(left, right); });
      insert_all(result.fusing, fusing);
      result.blank_first |= spacing_.fuses_with_comment(left);
      result.never_spaced &= model_.contacts.never_spaced.contains(left);
      const auto seen = model_.contacts.seen.lower_bound({left, 0});
      const bool seen_tight = seen != model_.contacts.seen.end() && seen->first == left;
      result.wants_tight |= !fusing.empty() && seen_tight;
    }
    return result;
  }

  Expr call(NonterminalId id, Span allowed_first, Span allowed_last) {
    return body(branches(network_.start(id), allowed_first), common(last_[id], allowed_last));
  }

  // The non-empty sentences through the branches that end with one of `final_tokens`.
  Expr body(const Branches& ways, const Sentence& final_tokens) {
    if (ways.empty()) return choice({});
    return book_.once(bodies_, std::pair(ways, final_tokens), "", [=, this] {
      std::vector<Expr> options;
      for (const auto& [id, tokens] : ways) {
        const Edge& edge = network_.edge(id);
        options.push_back(edge.label.is_call() ? call_branch(edge, tokens, final_tokens)
                                               : token_branch(edge, tokens, final_tokens));
      }
      return choice(std::move(options));
    });
  }

  Expr token_branch(const Edge& edge, Span tokens, const Sentence& final_tokens) {
    const Sentence rights = next_tokens(edge.to);
    std::map<std::pair<Ending, bool>, Sentence> groups;
    for (const Token token : tokens)
      groups[{ending({&token, 1}, rights), has(final_tokens, token)}] += token;
    std::vector<Expr> options;
    for (const auto& [key, group] : groups) {
      options.push_back(
          sequence({tokens_.any_of(group), after(edge.to, key.first, key.second, final_tokens)}));
    }
    return choice(std::move(options));
  }

  Expr call_branch(const Edge& edge, Span tokens, const Sentence& final_tokens) {
    const NonterminalId callee = edge.label.callee;
    const Sentence& lefts = last_[callee];
    const Ending end = ending(lefts, next_tokens(edge.to));
    const bool may_end = common(lefts, final_tokens).size() == lefts.size();
    std::vector<Expr> options{
        sequence({call(callee, tokens, lefts), after(edge.to, end, may_end, final_tokens)})};
    if (!may_end && network_.state(edge.to).final)
      options.push_back(call(callee, tokens, final_tokens));
    std::map<Sentence, Sentence> tight;  // the last tokens that each group of next tokens may touch
    for (const Token right : end.fusing) {
      if (model_.contacts.seen_after_calls.contains({callee, right})) {
        tight[filtered(lefts, [&](Token left) { return !spacing_.fuses(left, right); })] += right;
      }
    }
    for (const auto& [safe, rights] : tight) {
      options.push_back(
          sequence({call(callee, tokens, safe), body(branches(edge.to, rights), final_tokens)}));
    }
    return choice(std::move(options));
  }

  // What follows a symbol that leads to the state.
  Expr after(StateId id, const Ending& end, bool may_end, const Sentence& final_tokens) {
    may_end = may_end && network_.state(id).final;
    return book_.once(afters_, std::tuple(id, end, may_end, final_tokens), "", [=, this] {
      Branches apart;
      Branches touching;
      Branches only_touching;
      for (const EdgeId out : network_.state(id).out) {
        const Sentence all = firsts(network_.edge(out));
        const Sentence fusing = common(all, end.fusing);
        const Sentence safe = filtered(all, [&](Token token) { return !has(fusing, token); });
        const bool whole = network_.edge(out).label.is_call() && !fusing.empty();
        if (!fusing.empty()) apart.emplace_back(out, whole ? all : fusing);
        if (!safe.empty() && (!whole || end.wants_tight))
          (whole ? only_touching : touching).emplace_back(out, safe);
      }
      std::vector<Expr> options{body(only_touching, final_tokens)};
      const auto add = [&](const Branches& ways, bool required) {
        if (ways.empty()) return;
        const Expr gap = end.never_spaced ? sequence({}) : tokens_.gap(required, end.blank_first);
        options.push_back(sequence({gap, body(ways, final_tokens)}));
      };
      add(touching, false);
      add(apart, true);
      if (may_end) options.push_back(sequence({}));
      return choice(std::move(options));
    });
  }

  const Model& model_;
  const Network& network_;
  Spacing spacing_;
  RuleBook book_;
  TokenRules tokens_;
  std::vector<Sentence> first_;
  std::vector<Sentence> last_;
  std::map<std::pair<Branches, Sentence>, Expr> bodies_;
  std::map<std::tuple<StateId, Ending, bool, Sentence>, Expr> afters_;
};

}  // namespace

Grammar emit_grammar(const Model& model) { return Emitter(model).run(); }

}  // namespace gramlearn::learning
