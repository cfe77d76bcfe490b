// Discovering nonterminals.
//
// One place alone leaks: "a, a" fits wherever "a" is an item of a list. So a nonterminal is what
// two places have in common. Walking from two states in step shows where that ends. The states of
// the richer place, the host, are then copied for as far as the other accepts them.
#include "learn/core/factor.hpp"

#include <bit>
#include <optional>

#include "learn/core/absorb.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/region.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// A place for a phrase: after the access of `from`, and before `after`, which `to` derives.
struct Site {
  StateId from;
  StateId to;
  Sentence after;
};

struct Match {
  Site host;
  Site guest;
  Sentence phrase;  // that both spell out
  std::size_t shared;
  bool nested;  // the guest may lie inside the host
  bool marked =
      false;  // both begin with the same keywords, so that they are no neighbours by chance
};

class Matcher {
 public:
  explicit Matcher(const Network& network) : network_(network), alphabet_(network.alphabet()) {}

  std::optional<Match> match(StateId one, StateId other) {
    pairs_ = {{one, other, {}}};
    std::size_t shared = 0;
    std::size_t firsts = 0;
    telling_ = 0;
    for (std::size_t at = 0; at < pairs_.size() && at < 24; ++at) {
      shared += go_on(Pair(pairs_[at]));
      if (at == 0) firsts = shared;
    }
    if (shared < 2) return std::nullopt;
    for (const Pair& pair : std::span(pairs_).subspan(1)) {
      if (std::optional<Match> found = nested_match(pair, shared)) {
        // What both sites have next belongs to the phrase, as the end of a statement does.
        for (const Pair& longer : std::span(pairs_).subspan(1)) {
          const std::optional<Match> wider = nested_match(longer, shared);
          if (wider && wider->host.after.size() < found->host.after.size() &&
              wider->host.from == found->host.from &&
              found->host.after.ends_with(wider->host.after))
            found = wider;
        }
        return found;
      }
      if (!part(pair.one, pair.other) || !part(pair.other, pair.one)) continue;
      const auto opens = [&](StateId from, StateId to) {
        return opens_phrase(network_, from, derives_after(network_, from, network_[to].exit));
      };
      const std::size_t keywords =
          alphabet_.characters ? 0 : keywords_in_common(network_, one, other);
      const bool marked = !alphabet_.characters && telling_ >= (keywords > 1 ? 4 : 6) &&
                          !begins_earlier(one, other) &&
                          (keywords > 0 || (opens(one, pair.one) && opens(other, pair.other) &&
                                            !ends_list(one) && !ends_list(other)));
      if (!marked && (shared < 4 || firsts < 2 || (!alphabet_.characters && telling_ < 3) ||
                      !opens(one, pair.one) || !opens(other, pair.other)))
        break;
      Match found{{one, pair.one, network_[pair.one].exit},
                  {other, pair.other, network_[pair.other].exit},
                  pair.phrase,
                  alphabet_.characters ? shared : telling_,
                  false,
                  marked};
      if (wealth(found.host) < wealth(found.guest)) std::swap(found.host, found.guest);
      return found;
    }
    return std::nullopt;
  }

 private:
  struct Pair {
    StateId one;
    StateId other;
    Sentence phrase;
  };

  [[nodiscard]] std::optional<Match> nested_match(const Pair& end, std::size_t shared) const {
    for (const bool swapped : {false, true}) {
      Site outer{pairs_.front().one, end.one, network_[end.one].exit};
      Site inner{pairs_.front().other, end.other, network_[end.other].exit};
      if (swapped) std::swap(outer, inner);
      if (may_nest(outer, inner)) return Match{outer, inner, end.phrase, shared, true};
    }
    return std::nullopt;
  }

  // Returns how much the two states share, apart from what leads to the very same state.
  std::size_t go_on(const Pair& pair) {
    std::size_t shared = 0;
    for (const Edge& edge : network_[pair.one].edges) {
      const auto follow = [&](const Edge* twin, Span text) {
        if (twin == nullptr || twin->to == edge.to || network_.is_scoped(text)) return false;
        if (std::ranges::none_of(pairs_, [&](const Pair& known) {
              return known.one == edge.to && known.other == twin->to;
            }))
          pairs_.push_back({edge.to, twin->to, join(pair.phrase, text)});
        return true;
      };
      const bool called = edge.label.is_call() &&
                          follow(network_.call(pair.other, edge.label.callee), edge.label.sample);
      bool telling = called;
      std::size_t tokens = 0;
      for (const Token token : spread_of(edge.label.tokens, 6)) {
        if (is_bracket(token) || !follow(network_.reader(pair.other, token), {&token, 1})) continue;
        ++tokens;
        telling = telling || alphabet_[token].role != Traits::Role::open;
      }
      shared += called ? 1 : std::min<std::size_t>(tokens, alphabet_.characters ? 1 : 2);
      telling_ += telling ? 1 : 0;
    }
    return shared;
  }

  // Whether the two states are entered alike, and so lie inside the phrase that they share.
  [[nodiscard]] bool begins_earlier(StateId one, StateId other) const {
    const Sentence& access = network_[one].access;
    if (access.empty() || network_[other].access.empty()) return false;
    const Token last = access.back();
    const Token twin = network_[other].access.back();
    const auto ends_operand = [&](Token token) {
      return alphabet_[token].role == Traits::Role::open || alphabet_[token].closes;
    };
    return (last == twin && alphabet_[last].closer == none) ||
           (ends_operand(last) && ends_operand(twin));
  }

  // What follows a separator has also come before it.
  [[nodiscard]] bool ends_list(StateId id) const {
    const StateId parent = network_[id].parent;
    return parent != none && ways_to(network_, {parent}).contains(id) &&
           alphabet_[network_[id].access.back()].role == Traits::Role::sign &&
           !is_bracket(network_[id].access.back());
  }

  [[nodiscard]] bool is_bracket(Token token) const {
    return !alphabet_.characters && (alphabet_[token].closes || alphabet_[token].closer != none);
  }

  // Whether the way out of one state is no way on for the other.
  [[nodiscard]] bool part(StateId one, StateId other) const {
    const Sentence& exit = network_[one].exit;
    if (exit.empty()) return network_[one].owner != network_[other].owner || !network_[other].final;
    return (is_bracket(exit[0]) && alphabet_[exit[0]].closes) ||
           Chart(network_, other, Span(exit).substr(0, 1)).reached() == 0;
  }

  // The inner site has more before it, and more after it, which may be optional.
  bool may_nest(const Site& outer, Site& inner) const {
    const State& from = network_[inner.from];
    if (from.owner != network_[outer.from].owner ||
        !from.access.starts_with(network_[outer.from].access))
      return false;
    const auto has_more = [&](const Sentence& after) {
      return after.size() > outer.after.size() && after.ends_with(outer.after) &&
             !derives_after(network_, outer.to, after);
    };
    if (has_more(inner.after)) return true;
    for (const Edge& edge :
         inner.after == outer.after ? network_[inner.to].edges : std::vector<Edge>()) {
      if (network_.is_scoped(network_.onward(edge)) || !has_more(network_.onward(edge))) continue;
      inner.after = network_.onward(edge);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::size_t wealth(const Site& site) const {
    std::size_t count = 0;
    for (const StateId id : {site.from, site.to}) {
      for (const Edge& edge : network_[id].edges)
        count += 2 + std::min<std::size_t>(edge.label.tokens.size(), 4);
    }
    return count;
  }

  const Network& network_;
  const Alphabet& alphabet_;
  std::vector<Pair> pairs_;
  std::size_t telling_ = 0;  // the shared edges that are more than a name
};

class Factorer {
 public:
  Factorer(Study& study, const Match& match)
      : study_(study), network_(study.network), match_(match) {}

  bool is_likely() { return match_.nested ? nests() : differ_after(); }

  bool run() {
    if (const NonterminalId owner = network_[match_.host.from].owner;
        match_.nested && owner != Network::root && network_.is_start(match_.host.from) &&
        match_.host.after.empty()) {
      if (network_.call(match_.guest.from, owner) != nullptr) return false;
      add_call(study_, match_.guest.from, study_.call_of(owner), match_.guest.to);
      return true;
    }
    const Region region = explore(
        study_, match_.host.from, goals_of(match_.host), contexts_of(match_.guest),
        match_.nested ? none : (match_.marked ? 3 + network_[match_.host.from].edges.size() : 3));
    if (region.finals.empty() ||
        (!match_.nested && !(is_rich(region) && (match_.marked || is_mutual(region)))))
      return false;
    const NonterminalId rule = copy_out(
        network_, region, {contexts_of(match_.guest).front(), contexts_of(match_.host).front()});
    if (!derives(network_, rule, match_.phrase)) return false;
    if (match_.nested) call_inside(rule);
    for (const Site* site : {&match_.guest, &match_.host}) {
      const State& from = network_[site->from];
      if (match_.nested ? site == &match_.host
                        : network_.rule(from.owner).voters.empty() ||
                              may_call(study_, from.owner, from.access, rule, false))
        add_call(study_, site->from, study_.call_of(rule), site->to);
    }
    return true;
  }

 private:
  [[nodiscard]] std::vector<StateId> goals_of(const Site& site) const {
    return Chart::backward(network_, network_[site.from].owner, site.after)
        .states_at(site.after.size());
  }

  [[nodiscard]] std::vector<Context> contexts_of(const Site& site) const {
    std::vector<Context> contexts;
    for (const Context& outer : network_.rule_of(site.from).contexts)
      contexts.push_back({outer.left + network_[site.from].access, site.after + outer.right});
    return contexts;
  }

  // Two places that go on alike are one state that has more than the other.
  bool differ_after() {
    return network_[match_.host.from].owner != network_[match_.guest.from].owner ||
           !study_.goes_on(match_.host.from, match_.phrase + match_.guest.after) ||
           !study_.goes_on(match_.guest.from, match_.phrase + match_.host.after);
  }

  // What the guest has around it and the host has not.
  [[nodiscard]] Context layer() const {
    const Sentence& after = match_.guest.after;
    return {network_[match_.guest.from].access.substr(network_[match_.host.from].access.size()),
            after.substr(0, after.size() - match_.host.after.size())};
  }

  // Whether the two parts of the layer can be repeated, and only in step.
  bool nests() {
    const Context around = layer();
    const Sentence& after = match_.guest.after;
    return network_.alphabet().balanced(around.around({})) &&
           study_.goes_on(match_.guest.from, around.around(match_.phrase) + after) &&
           !study_.goes_on(match_.guest.from, match_.phrase + around.right + after) &&
           !study_.goes_on(match_.host.from, match_.phrase + after) &&
           !study_.goes_on(match_.host.from, match_.phrase + around.right + after) &&
           study_.goes_on(match_.guest.from, around.around(around.around(match_.phrase)) + after);
  }

  void call_inside(NonterminalId rule) {
    const Sentence left = layer().left;
    for (const StateId from :
         Chart(network_, network_.rule(rule).start, left).states_at(left.size())) {
      const std::vector<StateId> ends =
          Chart(network_, from, match_.phrase).states_at(match_.phrase.size());
      if (!ends.empty() && !network_.is_start(from))
        add_call(study_, from, study_.call_of(rule), ends[0]);
    }
  }

  // A region with few choices is cheaper to spell out again. One of which much was refused, other
  // than the ways out of it, has those choices in common with the new place only by chance.
  [[nodiscard]] bool is_rich(const Region& region) const {
    const Nonterminal& host = network_.rule_of(match_.host.from);
    const NonterminalId owner = network_[match_.host.from].owner;
    if (owner != Network::root && host.bracket == none && match_.host.after.empty() &&
        10 * region.moves.size() >= 7 * all_of(network_, owner).moves.size())
      return false;
    const auto misfits = std::ranges::count_if(region.refused, [&](const Move& move) {
      return !has(region.finals, move.from) && !(match_.marked && move.from == Region::start);
    });
    // The great kinds of phrase are few and found early. Later likenesses are ever likelier chance.
    const auto kinds = std::ranges::count_if(
        network_.live_rules(), [&](NonterminalId id) { return network_.rule(id).bracket == none; });
    return std::cmp_greater_equal(
               region.choices(network_.alphabet()),
               4 + (match_.marked ? misfits : std::min<std::ptrdiff_t>(kinds, 6) + 2 * misfits)) &&
           region.access.size() > (network_.alphabet().characters ? 3 : 2);
  }

  // If only one place takes the other's phrases, they may have those in common by chance.
  bool is_mutual(const Region& region) {
    if (3 * std::ranges::count(region.refused, Region::start, &Move::from) >
        std::ranges::count(region.moves, Region::start, &Move::from))
      return false;
    const std::map<StateId, Sentence> ways = ways_to(network_, goals_of(match_.guest));
    int lead = 0;
    for (const Edge& first : spread_of(network_[match_.guest.from].edges, 6)) {
      if (ways.contains(first.to) && !network_.is_scoped(first.label.sample))
        lead += study_.goes_on(match_.host.from,
                               join(first.label.sample, ways.at(first.to), match_.host.after))
                    ? 1
                    : -2;
    }
    return lead >= 0;
  }

  Study& study_;
  Network& network_;
  const Match& match_;
};

}  // namespace

bool factor(Study& study) {
  constexpr std::size_t max_tried = 6;
  const Network& network = study.network;
  if (network.alphabet().flat || study.informant.cost() < study.factors_from) return false;
  std::vector<StateId> states = network.live_states();
  std::erase_if(states, [&](StateId id) {
    return network.is_scoped(network[id].access) || network.is_scoped(network[id].exit);
  });
  // A change shows from the state before it too.
  std::vector<StateId> changed;
  for (const StateId id : states) {
    if (network[id].changed <= study.versions.factored) continue;
    add_once(changed, id);
    if (has(states, network[id].parent)) add_once(changed, network[id].parent);
  }
  Matcher matcher(network);
  std::vector<std::pair<std::uint64_t, Match>> matches;
  for (const StateId one : changed) {
    for (const StateId other : states) {
      const bool kin = network[one].owner != network[other].owner &&
                       network.rule_of(one).bracket == none &&
                       network.rule_of(one).family == network.rule_of(other).family;
      if (one == other || kin || (other < one && has(changed, other))) continue;
      std::optional<Match> match = matcher.match(one, other);
      if (!match) continue;
      const std::uint64_t key = key_of("factored", std::min(one, other), std::max(one, other),
                                       std::bit_width(match->shared),
                                       std::bit_width(network[match->host.from].edges.size() +
                                                      network[match->host.to].edges.size()));
      if (!study.evidence.tried.contains(key)) matches.emplace_back(key, std::move(*match));
    }
  }
  std::ranges::stable_sort(matches, std::greater{}, [&](const auto& entry) {
    const Match& match = entry.second;
    // A phrase begins where the choice is widest.
    // Recursion comes first, as nothing else can stand in for it.
    return std::tuple(
        match.nested, match.marked, match.marked ? 0 - match.phrase.size() : 0,
        match.nested ? 0
                     : match.shared + (match.marked ? 0
                                                    : 2 * (network[match.host.from].edges.size() +
                                                           network[match.guest.from].edges.size())),
        0 - network[match.host.from].access.size() - network[match.guest.from].access.size());
  });
  std::map<bool, std::size_t> tried;
  for (const auto& [key, match] : matches) {
    // Most sites that might nest are ruled out by one question.
    if (++tried[match.nested] > (match.nested ? 3 : 1) * max_tried) continue;
    study.evidence.tried.insert(key);
    Factorer factorer(study, match);
    if (!factorer.is_likely()) continue;
    const Network before = network;
    const std::uint64_t cost = study.informant.cost();
    if (factorer.run()) {
      consolidate(study);
      // A nonterminal that two places have in common by chance makes nothing smaller.
      if (network.size() <= before.size() + (match.nested ? 6 + before.size() / 4 : 0) -
                                (match.marked ? before.size() / 100 + 1 : 0))
        return true;
    }
    study.lessons.clear();
    study.network.roll_back(before);
    // Trials that fail may take only a share of the queries.
    if (const std::uint64_t wasted = study.informant.cost() - cost; wasted > 200) {
      study.factors_from = study.informant.cost() + 3 * wasted;
      return false;
    }
  }
  study.versions.factored = network.version();
  return false;
}

}  // namespace gramlearn::learning
