// Pooling what is known. Two states that agree on some ways on are likely to agree on more, so each
// is asked about the other's, for as long as the odds stay good.
#include "learn/core/spread.hpp"

#include <map>

#include "learn/core/copies.hpp"
#include "learn/core/split.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

constexpr double worth_asking = 0.3;
constexpr double close_kin = 3;  // agreements

// A way on for a state. With no target, the phrase ends there.
using Offer = Edge;

class Spreader {
 public:
  explicit Spreader(Study& study)
      : study_(study), network_(study.network), alphabet_(network_.alphabet()) {}

  void examine(StateId id) {
    if (network_.is_scoped(network_[id].access)) return;
    for (const auto& [agreed, peer] : peers_of(id)) {
      if (exchange(id, peer, agreed)) break;
    }
    for (const Edge& edge : std::vector(network_[id].edges)) {
      if (network_[id].reached && !edge.label.is_call()) widen(id, edge);
    }
    network_.settle();
  }

 private:
  [[nodiscard]] std::vector<std::pair<double, StateId>> peers_of(StateId id) const {
    constexpr std::size_t max_distant = 2;
    const State& state = network_[id];
    absl::flat_hash_map<std::uint64_t, StateId> targets;
    for (const Edge& edge : state.edges) {
      if (edge.label.is_call()) targets[std::uint64_t{none} + edge.label.callee] = edge.to;
      for (const Token token : edge.label.tokens) targets[token] = edge.to;
    }
    std::vector<std::pair<double, StateId>> peers;
    for (const StateId peer : network_.rule(state.owner).states) {
      const State& other = network_[peer];
      if (peer == id || !other.reached) continue;
      double agreed = state.final && other.final ? 0.3 : 0;
      if (state.edges.empty() && other.edges.empty()) agreed = 1;
      if (!state.access.empty() && other.access.ends_with(state.access.back())) agreed += 0.4;
      for (const Edge& edge : other.edges) {
        const auto same = targets.find(
            edge.label.is_call() ? std::uint64_t{none} + edge.label.callee : edge.label.sample[0]);
        if (same != targets.end()) agreed += same->second == edge.to ? 1 : 0.5;
      }
      if (agreed >= 0.5 && !network_.is_scoped(other.access)) peers.emplace_back(agreed, peer);
    }
    const auto likeness = [&](const auto& peer) {
      return peer.first - 0.1 * static_cast<double>(network_[peer.second].edges.size());
    };
    std::ranges::stable_sort(peers, std::greater{}, likeness);
    std::size_t distant = 0;
    std::erase_if(peers,
                  [&](const auto& peer) { return peer.first < 1 && ++distant > max_distant; });
    return peers;
  }

  // Large groups are offered whole, and other tokens one by one.
  void add_offers(StateId id, const Label& label, StateId to, std::vector<Offer>& offers) const {
    std::map<std::uint32_t, Sentence> groups;
    for (const Token token : label.tokens) {
      if (network_.reader(id, token) == nullptr && alphabet_[token].role != Traits::Role::unasked)
        groups[alphabet_[token].group] += token;
    }
    for (const auto& [number, group] : groups) {
      if (group.size() > 4) offers.push_back({Label::of(group, label.sample[0]), to});
      for (const Token token : group.size() > 4 ? Sentence() : group)
        offers.push_back({Label::of(token), to});
    }
  }

  static std::uint64_t key_for(StateId id, const Offer& offer) {
    return key_of(id, offer.label.sample, offer.to);
  }

  enum class Reply : std::uint8_t { taken, refused, mixed, needless };

  // A keyword that no seed has needs no edge where its letters are read anyway.
  [[nodiscard]] bool is_text(const State& state, const Label& label, const Sentence& exit) const {
    const Traits& traits = alphabet_[label.sample[0]];
    return !traits.letters.empty() && traits.prior < 1 &&
           derives(network_, state.owner, join(state.access, traits.letters, exit));
  }

  Reply ask(StateId id, const Offer& offer, bool trusted) {
    const State& state = network_[id];
    if (offer.to == none)
      return study_.fits(state.owner, state.access) ? Reply::taken : Reply::refused;
    const Label& label = offer.label;
    const Sentence& exit = network_[offer.to].exit;
    const std::uint64_t key = key_of(key_for(id, offer), "needless");
    // A scoped token is judged in another context, and so tells nothing about this state.
    if (network_.is_scoped(exit) ||
        (network_.is_scoped(label.sample) && !study_.evidence.scoped.contains(label.sample[0])) ||
        study_.evidence.tried.contains(key) ||
        !study_.is_normal(state.owner, join(state.access, label.sample, exit)) ||
        derives(network_, state.owner, join(state.access, label.sample, exit)) ||
        is_text(state, label, exit)) {
      study_.evidence.tried.insert(key);
      return Reply::needless;
    }
    const auto takes = [&](Token token) { return study_.goes_on(id, token + exit); };
    const bool taken = study_.goes_on(id, label.sample + exit);
    for (const Token token : spread_of(label.tokens, taken ? 3 : 2)) {
      if (takes(token) != taken) return Reply::mixed;
    }
    const bool sound =
        taken && (trusted || may_enter(study_, state.access + label.sample, offer.to)) &&
        (!label.is_call() || (label.partial && trusted) ||
         fitting_call(study_, state.owner, {state.access, exit}, label.callee, trusted ? 1 : 4));
    return sound ? Reply::taken : Reply::refused;
  }

  // Returns whether the state took them all.
  bool offer_all(StateId id, std::vector<Offer> offers, double agreed) {
    auto refused = static_cast<double>(std::erase_if(offers, [&](const Offer& offer) {
      return study_.evidence.refused.contains(key_for(id, offer));
    }));
    bool all = refused == 0;
    // An early refusal ends the offers, so those that others took go first.
    std::ranges::stable_sort(offers, std::greater{}, [&](const Offer& offer) {
      const Evidence::Tally& tally = study_.evidence.offers[key_for(none, offer)];
      return (1 + tally.taken) / (2 + tally.taken + tally.refused);
    });
    for (std::size_t at = 0; at < offers.size(); ++at) {
      const Offer offer = offers[at];
      Evidence::Tally& tally = study_.evidence.offers[key_for(none, offer)];
      if (agreed / (agreed + 1.5 * refused + 1) * (1 + tally.taken) /
              (1 + tally.taken + 0.3 * tally.refused) <
          worth_asking) {
        all = false;
        continue;
      }
      const Reply reply = ask(id, offer, agreed >= close_kin);
      if (reply == Reply::mixed) {
        const Sentence& tokens = offer.label.tokens;
        for (const Sentence& half :
             {tokens.substr(0, tokens.size() / 2), tokens.substr(tokens.size() / 2)})
          offers.push_back({Label::of(half, none), offer.to});
        agreed += 2;
      } else if (reply == Reply::taken) {
        offer.to == none ? network_.set_final(id, true)
                         : network_.connect(id, offer.label, offer.to);
        agreed += 1;
        tally.taken += 1;
      } else if (reply == Reply::refused) {
        study_.evidence.refused.insert(key_for(id, offer));
        refused += 1;
        tally.refused += 1;
      }
      all = all && (reply == Reply::taken || reply == Reply::mixed);
    }
    return all;
  }

  bool teach(StateId donor, StateId id, double agreed) {
    std::vector<Offer> offers;
    bool all = true;
    if (network_[donor].final && !network_[id].final) offers.emplace_back();
    for (const Edge& edge : network_[donor].edges) {
      if (edge.label.is_call() && network_.edge_for(id, edge.label) == nullptr)
        offers.push_back(edge);
      add_offers(id, edge.label, edge.to, offers);
      for (const Token token : edge.label.tokens)
        all = all && (alphabet_[token].role != Traits::Role::unasked ||
                      network_.reader(id, token) != nullptr);
    }
    return offer_all(id, std::move(offers), agreed) && all;
  }

  // Where the two have one symbol lead to different states, each state must suit both.
  bool have_equal_futures(StateId one, StateId other) {
    if (!agrees_on_marks(study_, network_[one].access, other)) return false;
    return std::ranges::all_of(network_[other].edges, [&](const Edge& edge) {
      const Sentence texts = edge.label.is_call() ? Sentence(1, none) : edge.label.tokens;
      std::vector<StateId> seen{edge.to};
      return std::ranges::all_of(texts, [&](Token token) {
        const Label label = token == none ? edge.label : Label::of(token);
        return !add_once(seen, network_.edge_for(one, label)->to) ||
               network_.is_scoped(label.sample) ||
               may_enter(study_, network_[one].access + label.sample, edge.to);
      });
    });
  }

  [[nodiscard]] bool ends_only_through(StateId id, StateId gate) const {
    std::vector<StateId> found{id};
    for (std::size_t at = 0; at < found.size(); ++at) {
      if (network_[found[at]].final) return false;
      for (const Edge& edge : network_[found[at]].edges) {
        if (edge.to != gate) add_once(found, edge.to);
      }
    }
    return true;
  }

  void merge(StateId kept, StateId dropped) {
    // The loop that this makes needs a way out, or the whole nonterminal would vanish.
    for (const Edge& edge :
         ends_only_through(kept, dropped) ? network_[dropped].edges : std::vector<Edge>()) {
      const StateId twin = network_.edge_for(kept, edge.label)->to;
      const StateId pupil = twin == dropped ? kept : twin;  // kept must have all that dropped has
      if (pupil != edge.to) teach(edge.to, pupil, close_kin);
    }
    for (const Edge& edge : network_[dropped].edges) {
      const Edge twin = *network_.edge_for(kept, edge.label);
      if (twin.to == edge.to || edge.to == dropped || edge.to == kept) continue;
      for (const Way& way : ways_from(network_, edge.to, 12)) {
        study_.lessons.push_back(
            {network_[kept].owner,
             join(network_[kept].access, edge.label.sample, way.text(network_))});
      }
      twins_.emplace_back(twin.to, edge.to);
    }
    for (const Sentence& mark : network_[dropped].marks)
      promote(network_.notes(kept).marks, mark, max_marks);
    for (const Move& move : network_.moves_into(dropped))
      network_.connect(move.from, move.label, kept);
    network_.settle();
  }

  // Returns whether the two were merged.
  bool exchange(StateId one, StateId other, double agreed) {
    const bool first = teach(other, one, agreed);
    const std::uint64_t apart = key_of("apart", std::min(one, other), std::max(one, other));
    if (!teach(one, other, agreed) || !first || study_.evidence.tried.contains(apart)) return false;
    network_.settle();
    if (!have_equal_futures(one, other) || !have_equal_futures(other, one)) {
      study_.evidence.tried.insert(apart);
      return false;
    }
    if (std::pair(network_[other].access.size(), other) <
        std::pair(network_[one].access.size(), one))
      std::swap(one, other);
    if (++study_.evidence.times[key_of("merged", network_[one].owner, network_[one].access,
                                       network_[other].access)] > 3)
      return false;
    merge(one, other);
    for (const auto& [left, right] : std::exchange(twins_, {})) {
      if (network_[left].reached && network_[right].reached && left != right &&
          !network_.is_scoped(network_[left].access + network_[right].access))
        exchange(left, right, close_kin - 1);
    }
    return true;
  }

  // What no valid sentence suggests is left to the guesses, which know what it is worth.
  [[nodiscard]] bool is_unheard_of(StateId id, const Offer& offer) const {
    if (alphabet_.characters || network_.is_start(id)) return false;
    return std::ranges::none_of(network_.moves_into(id), [&](const Move& move) {
      return std::ranges::any_of(move.label.tokens + move.label.sample.back(), [&](Token last) {
        return std::ranges::any_of(offer.label.tokens, [&](Token next) {
          return alphabet_[next].role == Traits::Role::open ||
                 study_.plausibility({&last, 1}, {}, {&next, 1}) > 0;
        });
      });
    });
  }

  void offer_tokens(StateId id, const Edge& edge, const Label& donor, double agreed) {
    std::vector<Offer> offers;
    add_offers(id, donor, edge.to, offers);
    std::erase_if(offers, [&](const Offer& offer) {
      return network_.is_scoped(offer.label.tokens) || is_unheard_of(id, offer);
    });
    offer_all(id, std::move(offers), agreed);
  }

  // Tokens that share one label are likely to share another.
  void widen(StateId id, const Edge& edge) {
    const Label& label = edge.label;
    if (!study_.evidence.tried.insert(key_of("widened", id, label.tokens)).second) return;
    const bool new_set = label.tokens.size() > 1 &&
                         study_.evidence.tried.insert(key_of("offered", label.tokens)).second;
    std::vector<std::pair<double, Move>> fellows;
    for (const StateId from : network_.live_states()) {
      for (const Edge& other : network_[from].edges) {
        if (other.label.is_call() || other.label.tokens == label.tokens ||
            (!new_set && other.label.tokens.size() == 1))
          continue;
        const auto shared = std::ranges::count_if(
            label.tokens, [&](Token token) { return other.label.reads(token); });
        if (shared > 0)
          fellows.push_back({std::min<double>(shared, 8), {from, other.label, other.to}});
      }
    }
    std::ranges::stable_sort(fellows, std::greater{},
                             [](const auto& fellow) { return fellow.first; });
    std::vector<Sentence> donors;
    for (const auto& [shared, move] : fellows) {
      if (move.label.tokens.size() > 1 && donors.size() < 4 && add_once(donors, move.label.tokens))
        offer_tokens(id, edge, move.label, shared);
      if (new_set && !network_.is_scoped(network_[move.from].access))
        offer_tokens(move.from, {move.label, move.to}, label, shared);
    }
    Sentence kin;
    for (Token token = 0; alphabet_.characters && token < alphabet_.size(); ++token) {
      const auto is_akin = [&](Token other) {
        return alphabet_[other].group == alphabet_[token].group;
      };
      if (alphabet_[token].uniform && std::ranges::any_of(label.tokens, is_akin)) kin += token;
    }
    if (!kin.empty()) offer_tokens(id, edge, Label::of(kin, none), close_kin);
  }

  Study& study_;
  Network& network_;
  const Alphabet& alphabet_;
  std::vector<std::pair<StateId, StateId>> twins_;  // that a merge has shown to be equal
};

}  // namespace

bool spread(Study& study) {
  const Network& network = study.network;
  const std::uint64_t since = std::exchange(study.versions.spread, network.version());
  Spreader spreader(study);
  for (const StateId id : network.live_states()) {
    if (network[id].changed <= since || !network[id].reached) continue;
    if (!study.has_effort_left()) {
      study.versions.spread = since;
      return false;
    }
    spreader.examine(id);
  }
  return network.version() > study.versions.spread;
}

}  // namespace gramlearn::learning
