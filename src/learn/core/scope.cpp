#include "learn/core/scope.hpp"

#include <optional>
#include <set>

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

Context around(const Network& network, const Move& call) {
  return {network[call.from].access, network[call.to].exit};
}

// For each nonterminal that can stand inside a phrase of `rule`, a few short ways down to it.
std::map<NonterminalId, std::vector<Context>> ways_down(const Network& network,
                                                        NonterminalId rule) {
  constexpr std::size_t max_ways = 6;
  std::map<NonterminalId, std::vector<Context>> found;
  std::set<std::uint64_t> seen;
  std::vector<std::pair<NonterminalId, Context>> order{{rule, {}}};
  for (std::size_t at = 0; at < order.size(); ++at) {
    const auto [owner, outer] = order[at];
    std::vector<std::pair<NonterminalId, Context>> calls;
    for (const StateId from : network.rule(owner).states) {
      for (const Edge& edge : network[from].edges) {
        if (!edge.label.is_call() || !seen.insert(key_of(edge.label.callee, edge.to)).second)
          continue;
        const Context inner{outer.left + network[from].access, network[edge.to].exit + outer.right};
        if (!network.is_scoped(inner.around({}))) calls.emplace_back(edge.label.callee, inner);
      }
    }
    std::ranges::stable_sort(calls, {},
                             [](const auto& call) { return call.second.around({}).size(); });
    for (const auto& [callee, inner] : calls) {
      std::vector<Context>& ways = found[callee];
      if (ways.empty() && callee != rule) order.emplace_back(callee, inner);
      if (ways.size() < max_ways) ways.push_back(inner);
    }
  }
  return found;
}

// Whether the token's own plainest phrases are valid outside, so that another token is to blame.
bool is_bystander(Study& study, Token token, const ScopedToken& scope,
                  const std::map<NonterminalId, std::vector<Context>>& ways) {
  const Network& network = study.network;
  std::vector<Sentence> phrases;
  for (const StateId id : network.live_states()) {
    const Edge* edge = network.reader(id, token);
    if (edge == nullptr || network.takes_any_word(edge->label)) continue;
    const Sentence phrase = join(network[id].access, token, network[edge->to].exit);
    const auto way = ways.find(network[id].owner);
    if (network[id].owner == scope.rule) {
      phrases.push_back(phrase);
    } else if (way != ways.end()) {
      phrases.push_back(way->second.front().around(phrase));
    }
  }
  return !phrases.empty() &&
         std::ranges::all_of(spread_of(phrases, 3), [&](const Sentence& phrase) {
           return study.valid(scope.outside.around(phrase));
         });
}

enum class Effect : std::uint8_t { inherits, on, off };

class ScopeSearch {
 public:
  ScopeSearch(Study& study, Token token, const ScopedToken& scope)
      : study_(study), network_(study.network), token_(token), scope_(scope) {}

  // Gives constructs that differ in their effect a copy each.
  void separate() {
    each_call([&](const Move& call, Effect effect) { separate(call, effect); });
    network_.settle();
  }

  std::optional<TokenScope> run() {
    TokenScope found{token_};
    each_call([&](const Move& call, Effect effect) {
      if (effect != Effect::inherits) (effect == Effect::on ? found.on : found.off).push_back(call);
    });
    found.on_at_top = phrases_.contains(Network::root) && study_.valid(phrases_[Network::root]);
    for (const Sentence& seed : study_.evidence.seeds)
      admit(found, Network::root, seed, nullptr, 0);
    return phrases_.empty() ? std::nullopt : std::optional(found);
  }

 private:
  // A call that constructs of both kinds share is on, if a seed has the token inside it.
  void admit(TokenScope& scope, NonterminalId rule, Span phrase, const Move* off, int depth,
             bool on = false) {
    constexpr int max_depth = 60;
    if (!phrase.contains(token_) || depth > max_depth) return;
    const Chart chart(network_, network_.rule(rule).start, phrase);
    for (const auto& [move, text] : chart.accepted() ? chart.path() : Path()) {
      const auto is_it = [&](const Move& call) {
        return call.from == move.from && call.label.callee == move.label.callee;
      };
      if (move.label.is_call()) {
        const bool opens = std::ranges::any_of(scope.on, is_it);
        const bool closes = std::ranges::any_of(scope.off, is_it);
        admit(scope, move.label.callee, text, closes ? &move : (opens ? nullptr : off), depth + 1,
              on || opens);
      } else if (text.contains(token_) && !network_.takes_any_word(move.label)) {
        scope.on_at_top = scope.on_at_top || (off == nullptr && !on);
        if (off != nullptr && std::erase_if(scope.off, [&](const Move& call) {
                                return call.from == off->from &&
                                       call.label.callee == off->label.callee;
                              }) > 0)
          scope.on.push_back(*off);
      }
    }
  }

  // From the token's own nonterminals outwards, through the calls that leave the scope as it is.
  template <class Visit>
  void each_call(const Visit& visit) {
    phrases_.clear();
    std::vector<NonterminalId> order;
    for (const StateId id : network_.live_states()) {
      const Edge* edge = network_.reader(id, token_);
      if (edge != nullptr && add_once(order, network_[id].owner))
        phrases_[order.back()] = join(network_[id].access, token_, network_[edge->to].exit);
    }
    find_contexts();
    for (std::size_t at = 0; at < order.size(); ++at) {
      for (const Move& call : network_.callers(order[at])) {
        const Effect effect = effect_of(call, network_[call.from].access);
        const NonterminalId owner = network_[call.from].owner;
        if (effect == Effect::inherits && add_once(order, owner))
          phrases_[owner] = around(network_, call).around(phrases_[order[at]]);
        visit(call, effect);
      }
    }
  }

  void find_contexts() {
    const std::vector<NonterminalId> rules = study_.rules_by_size();
    const auto home = std::find_if(rules.rbegin(), rules.rend(), [&](NonterminalId id) {
      return derives(network_, id, scope_.phrase);
    });
    const NonterminalId rule = network_.rule(scope_.rule).called
                                   ? scope_.rule
                                   : (home == rules.rend() ? Network::root : *home);
    ways_ = ways_down(network_, rule);
    ways_[rule] = {{}};
  }

  // `access` leads up to the call. A way down may itself set the scope, so several are tried.
  Effect effect_of(const Move& call, const Sentence& access) {
    const NonterminalId owner = network_[call.from].owner;
    const Sentence phrase = join(access, phrases_[call.label.callee], network_[call.to].exit);
    std::set<bool> answers{study_.valid(network_.rule(owner).home.around(phrase))};
    for (const Context& way :
         std::span(ways_[owner]).first(std::min<std::size_t>(ways_[owner].size(), 2))) {
      const Context& outer = *answers.begin() ? scope_.outside : scope_.inside;
      if (answers.size() == 1 && study_.valid(outer.around(way.around(
                                     join(access, call.label.sample, network_[call.to].exit)))))
        answers.insert(study_.valid(outer.around(way.around(phrase))));
    }
    return answers.size() > 1 ? Effect::inherits : (*answers.begin() ? Effect::on : Effect::off);
  }

  // Looks at the ways into the few states before the call.
  void separate(const Move& call, Effect usual) {
    constexpr std::size_t max_shared = 5;
    std::vector<StateId> chain{call.from};
    for (; chain.size() <= max_shared && network_[chain.back()].parent != none &&
           network_[chain.back()].edges.size() <= 4;
         chain.push_back(network_[chain.back()].parent)) {
      const Sentence shared =
          network_[call.from].access.substr(network_[chain.back()].access.size());
      std::map<Effect, StateId> copies;
      for (const Move& move : network_.moves_into(chain.back())) {
        const Sentence& access = network_[move.from].access;
        if (network_.is_scoped(access) || (has(chain, move.from))) continue;
        for (const Token token : move.label.is_call() ? Sentence(1, none) : move.label.tokens) {
          const Label label = token == none ? move.label : Label::of(token);
          const Effect effect = effect_of(call, access + label.sample + shared);
          if (effect == usual) continue;
          if (!copies.contains(effect)) copies[effect] = copy_chain(chain);
          network_.connect(move.from, label, copies[effect]);
        }
      }
      network_.settle();
    }
  }

  // `chain` runs backwards from a call. Returns the copy of its earliest state.
  StateId copy_chain(const std::vector<StateId>& chain) {
    StateId copy = none;
    for (std::size_t at = 0; at < chain.size(); ++at) {
      const State& state = network_[chain[at]];
      const StateId later = std::exchange(copy, network_.add_state(state.owner, state.access));
      network_.set_final(copy, state.final);
      for (const Edge& edge : state.edges)
        network_.connect(copy, edge.label, at > 0 && edge.to == chain[at - 1] ? later : edge.to);
    }
    return copy;
  }

  Study& study_;
  Network& network_;
  Token token_;
  const ScopedToken& scope_;
  std::map<NonterminalId, Sentence> phrases_;  // with the token, in the scope of their surroundings
  std::map<NonterminalId, std::vector<Context>> ways_;
};

}  // namespace

Sentence lone_tokens(const Network& network, Span phrase) {
  const Alphabet& alphabet = network.alphabet();
  Sentence found;
  for (const Token token : alphabet.characters ? Span() : phrase) {
    const Traits& traits = alphabet[token];
    std::set<std::pair<NonterminalId, Sentence>> uses;
    for (const StateId id : network.live_states()) {
      if (const Edge* edge = network.reader(id, token))
        uses.emplace(network.rule_of(id).family, network[edge->to].exit);
    }
    if (uses.size() <= (traits.role == Traits::Role::sign ? 2U : 1U) &&
        traits.role <= Traits::Role::keyword && traits.closer == none && !traits.closes)
      add_once(found, token);
  }
  return found;
}

bool note_scope(Study& study, Token token, const ScopedToken& scope) {
  // An operator that some places refuse binds too weakly for them, and has no scope.
  if (!study.network.rule(scope.rule).voters.empty() && !scope.phrase.starts_with(token))
    return false;
  const Study::Forgiving strict(study, false);
  const Context& outside = scope.outside;
  const Sentence plain = study.call_of(scope.rule).sample;
  for (const Sentence& probe : study.probes(scope.rule, none)) {
    if (has(probe, token) && study.valid(outside.around(probe))) return false;
  }
  auto ways = ways_down(study.network, scope.rule);
  if (is_bystander(study, token, scope, ways)) return false;
  // Two kinds of brackets that were taken for one differ in much more than a token.
  int lead = 0;
  for (const Sentence& probe : study.probes(scope.rule, call_probes)) {
    const auto is_other_keyword = [&](Token other) {
      return other != token && study.network.alphabet()[other].role == Traits::Role::keyword;
    };
    if (has(probe, token)) continue;
    if (!study.network.rule(scope.rule).voters.empty() ||
        std::ranges::any_of(probe, is_other_keyword))
      lead +=
          study.valid(scope.inside.around(probe)) && study.valid(outside.around(probe)) ? 1 : -1;
  }
  if (lead <= 0 || study.informant.is_lawless(scope.inside.around(scope.phrase),
                                              scope.inside.left.size() + scope.phrase.find(token)))
    return false;
  // Functions end a scope, and among statements they are many.
  const int weight = study.network.rule(scope.rule).voters.empty() ? 3 : 1;
  int witnesses = 0;
  for (const Context& way : ways[scope.rule]) {
    if (way.left.empty() || way.right.empty() || has(way.around({}), token) ||
        !study.valid(outside.around(way.around(plain))))
      continue;
    // A call that opens the scope itself says nothing either way.
    const Sentence nested = way.around(scope.phrase);
    witnesses += study.valid(scope.inside.around(nested))
                     ? (study.valid(outside.around(nested)) ? 0 : weight)
                     : -1;
  }
  if (witnesses <= 0) return false;
  study.evidence.scoped[token] = scope;
  study.network.set_scoped(token);
  // As the name of a member it has no scope, and would bring one to each question there.
  for (const StateId id : study.network.live_states()) {
    const Edge* edge = study.network[id].alive ? study.network.reader(id, token) : nullptr;
    if (edge != nullptr && study.network.takes_any_word(edge->label))
      study.abandon({id, Label::of(token), edge->to});
  }
  return true;
}

std::vector<TokenScope> find_scopes(Study& study) {
  for (const auto& [token, scope] : study.evidence.scoped)
    ScopeSearch(study, token, scope).separate();
  std::vector<TokenScope> scopes;
  for (const auto& [token, scope] : study.evidence.scoped) {
    if (std::optional<TokenScope> found = ScopeSearch(study, token, scope).run())
      scopes.push_back(std::move(*found));
  }
  return scopes;
}

}  // namespace gramlearn::learning
