#include "learn/core/calls.hpp"

#include <bit>

#include "learn/core/copies.hpp"
#include "learn/core/region.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// What was tried in vain is worth another try much later, when most of its answers are known.
std::uint64_t epoch_of(const Study& study) { return study.informant.cost() / 10'000; }

bool starts_with_call(const Network& network, NonterminalId rule, NonterminalId callee) {
  std::vector<NonterminalId> leftmost{rule};
  for (std::size_t at = 0; at < leftmost.size(); ++at) {
    for (const Edge& edge : network[network.rule(leftmost[at]).start].edges) {
      if (edge.label.is_call()) add_once(leftmost, edge.label.callee);
    }
  }
  return has(leftmost, callee);
}

bool try_call(Study& study, StateId from, NonterminalId callee, StateId to) {
  const Network& network = study.network;
  const NonterminalId owner = network[from].owner;
  const Context place{network[from].access, network[to].exit};
  // A copy is worth replacing even if it lacks nothing yet, unless a call covers it already.
  const std::vector<Sentence> probes = study.probes(callee, call_probes);
  for (const Edge& edge : network[from].edges) {
    const NonterminalId other = edge.label.callee;
    const auto covers = [&](const Sentence& phrase) { return derives(network, other, phrase); };
    if (other != none && !starts_with_call(network, callee, other) &&
        10 * std::ranges::count_if(probes, covers) >=
            (network.rule(other).anchored ? 3 : 8) * std::ssize(probes))
      return false;
  }
  const bool last = network[to].final;
  if (study.evidence.tried.contains(key_of("needless", from, callee)) ||
      !may_call(study, owner, place.left, callee, last) ||
      ++study.evidence.times[key_of("called", owner, place.left, callee, epoch_of(study))] > 4)
    return false;
  if (!study.takes_witness(owner, place, callee)) return false;
  const Poll votes = poll(study, owner, place, callee);
  const bool partial =
      !votes.refused.empty() ||
      (!network.alphabet().characters && !study.takes_call(owner, place, callee, call_probes));
  if (partial && (network.alphabet().characters || !votes.is_well_taken() ||
                  !study.fits(owner, place.around(study.call_of(callee).sample)) ||
                  (owner != Network::root && (last || place.left.empty()) &&
                   network.rule(callee).voters.empty())))
    return false;
  // What fits of it may be just what another call reads.
  const auto is_called = [&](const Sentence& phrase) {
    return std::ranges::any_of(network[from].edges, [&](const Edge& edge) {
      return edge.label.is_call() && !starts_with_call(network, callee, edge.label.callee) &&
             derives(network, edge.label.callee, phrase);
    });
  };
  if (partial && 10 * std::ranges::count_if(votes.taken, is_called) >= 7 * std::ssize(votes.taken))
    return false;
  if (takes_fragments(study, owner, place, callee)) return false;
  Label label = study.call_of(callee);
  label.partial = partial;
  add_call(study, from, label, to);
  return true;
}

// Edges that would clash with the caller's own are left out.
void write_out(Network& network, const Move& call, const Region& callee) {
  const auto add = [&](StateId from, Label label, StateId to) {
    std::erase_if(label.tokens,
                  [&](Token token) { return network.reader(from, token) != nullptr; });
    if (label.is_call() ? network.call(from, label.callee) == nullptr : !label.tokens.empty())
      network.connect(from, label, to);
  };
  network.disconnect(call.from, call.label);
  std::map<StateId, StateId> copies;
  for (const auto& [id, access] : callee.access)
    copies[id] = network.add_state(network[call.from].owner, network[call.from].access + access);
  for (const Move& move : callee.moves) {
    add(copies[move.from], move.label, copies[move.to]);
    if (move.from == Region::start) add(call.from, move.label, copies[move.to]);
  }
  for (const StateId id : callee.finals) {
    network.set_final(copies[id], network[call.to].final);
    for (const Edge& edge : network[call.to].edges) add(copies[id], edge.label, edge.to);
  }
}

class OverlapSearch {
 public:
  explicit OverlapSearch(Study& study) : study_(study), network_(study.network) {}

  // Tokens give way to calls, and small nonterminals to large ones.
  bool examine(StateId id, const std::vector<NonterminalId>& by_size) {
    std::vector<NonterminalId> before;
    std::vector<NonterminalId> beside;
    for (const auto& [from, edge] : network_[id].arrivals)
      add_once(before, network_[from].edges[edge].label.callee);
    for (const Edge& edge : network_[id].edges) add_once(beside, edge.label.callee);
    std::erase(before, none);
    std::erase(beside, none);
    bool dropped = false;
    std::vector<Label> suspects;
    for (const Edge& edge : std::vector(network_[id].edges)) {
      const auto overlaps = [&](Token token) {
        const Token name = network_.alphabet()[token].also;
        return (name != none && network_.reader(id, name) != nullptr) ||
               std::ranges::any_of(beside,
                                   [&](NonterminalId rule) {
                                     return rule != edge.label.callee &&
                                            network_.may_start(rule, token);
                                   }) ||
               std::ranges::any_of(before,
                                   [&](NonterminalId rule) { return goes_on_with(rule, token); });
      };
      if (edge.label.is_call() && overlaps(edge.label.sample[0])) suspects.push_back(edge.label);
      for (const Token token : edge.label.tokens) {
        const Traits& traits = network_.alphabet()[token];
        if (edge.label.reads(traits.also) && traits.role != Traits::Role::unasked) {
          network_.disconnect(id, Label::of(token));
          dropped = true;
        } else if (overlaps(token) && traits.role != Traits::Role::unasked) {
          suspects.push_back(Label::of(token));
        }
      }
    }
    std::ranges::stable_sort(suspects, std::greater{}, [&](const Label& label) {
      return std::ranges::find(by_size, label.callee) - by_size.begin();
    });
    network_.settle();
    const std::vector<Sentence> entries =
        suspects.empty() ? std::vector<Sentence>() : entries_of(id);
    for (const Label& label : suspects) dropped = drop_if_covered(id, label, entries) || dropped;
    network_.settle();
    return dropped;
  }

 private:
  // Whether a whole phrase of the nonterminal can become a longer one with the token.
  bool goes_on_with(NonterminalId rule, Token token) {
    const auto [known, added] = continuations_.try_emplace(rule, network_.alphabet().size());
    std::vector<NonterminalId> rightmost{rule};
    for (std::size_t at = 0; added && at < rightmost.size(); ++at) {
      for (const StateId id : network_.rule(rightmost[at]).states) {
        if (!network_[id].final) continue;
        const std::vector<bool> readable = Chart(network_, id, {}).readable();
        for (Token next = 0; next < readable.size(); ++next)
          known->second[next] = known->second[next] || readable[next];
        for (const Move& move : network_.moves_into(id)) {
          if (move.label.is_call()) add_once(rightmost, move.label.callee);
        }
      }
    }
    return known->second[token];
  }

  [[nodiscard]] std::vector<Sentence> entries_of(StateId id) const {
    std::vector<Sentence> entries{network_[id].access};
    for (const Move& move : network_.moves_into(id))
      add_once(entries, network_[move.from].access + move.label.sample);
    return entries;
  }

  bool drop_if_covered(StateId id, const Label& label, const std::vector<Sentence>& entries) {
    const State& state = network_[id];
    const Edge* edge = network_.edge_for(id, label);
    const std::uint64_t key = key_of("dropped", id, label.callee, label.tokens, epoch_of(study_));
    if (study_.evidence.tried.contains(key)) return false;
    const Sentence& exit = network_[edge->to].exit;
    const auto is_covered = [&](const Sentence& phrase) {
      return Chart(network_, network_.rule(state.owner).start, phrase, edge).accepted();
    };
    for (const Sentence& entry : spread_of(entries, 6)) {
      if (!is_covered(join(entry, label.sample, exit))) return false;
    }
    std::vector<Sentence> phrases;
    for (const Sentence& probe :
         label.is_call() ? study_.probes(label.callee, none) : std::vector<Sentence>())
      phrases.push_back(join(state.access, probe, exit));
    if (4 * std::ranges::count_if(phrases, is_covered) < 3 * std::ssize(phrases)) return false;
    // Of many characters that go together, one shows what is lost.
    const bool first =
        !network_.alphabet().characters || shown_.insert(key_of(id, edge->to)).second;
    for (const Sentence& entry : first ? entries : std::vector<Sentence>())
      phrases.push_back(join(entry, label.sample, exit));
    for (const Way& way : ways_from(network_, edge->to, first ? 30 : 0))
      phrases.push_back(join(state.access, label.sample, way.text(network_)));
    // Its lessons may bring it back one step further on, without end.
    const Span lately =
        Span(state.access)
            .substr(state.access.size() - std::min<std::size_t>(state.access.size(), 8));
    if (lately.size() == 8 &&
        ++study_.evidence.times[key_of("dropped", state.owner, lately, label.sample)] > 3)
      return false;
    for (Sentence& phrase : phrases) study_.lessons.push_back({state.owner, std::move(phrase)});
    study_.evidence.tried.insert(key);
    network_.disconnect(id, label);
    return true;
  }

  Study& study_;
  Network& network_;
  std::map<NonterminalId, std::vector<bool>> continuations_;
  absl::flat_hash_set<std::uint64_t> shown_;
};

}  // namespace

bool drop_if_needless(Study& study, const Move& call) {
  Network& network = study.network;
  const NonterminalId callee = call.label.callee;
  const Edge* edge = network.call(call.from, callee);
  if (!call.label.is_call() || edge == nullptr || network.alphabet().characters ||
      network.rule(callee).bracket != none)
    return false;
  const NonterminalId owner = network[call.from].owner;
  const Context place{network[call.from].access, network[call.to].exit};
  std::vector<Sentence> lost;
  std::size_t covered = 0;
  for (const Sentence& probe : study.usual_probes(callee, 2 * call_probes)) {
    const Sentence phrase = place.around(probe);
    if (Chart(network, network.rule(owner).start, phrase, edge).accepted()) {
      ++covered;
    } else if (study.fits(owner, phrase)) {
      lost.push_back(phrase);
    }
    if (lost.size() > 2 + covered / 4) return false;
  }
  if (4 * lost.size() > covered) return false;
  for (const Way& way : ways_from(network, call.to, 12))
    lost.push_back(place.left + call.label.sample + way.text(network));
  for (Sentence& phrase : lost) study.lessons.push_back({owner, std::move(phrase)});
  study.evidence.tried.insert(key_of("needless", call.from, callee));
  network.disconnect(call.from, call.label);
  network.settle();
  return true;
}

bool may_call(Study& study, NonterminalId rule, const Sentence& before, NonterminalId callee,
              bool last) {
  const Network& network = study.network;
  if (network.rule(rule).bracket != none && (before.empty() || last)) return false;
  if (network.rule(callee).bracket != none) return true;
  // Variables are some of the operands, but they grow into lists, which would spoil the expression.
  if (const Nonterminal& host = network.rule(rule);
      !host.voters.empty() && callee != rule &&
      derives(network, rule, before + study.call_of(rule).sample) &&
      derives(network, rule, before + study.call_of(callee).sample))
    return false;
  const bool kin = network.rule(rule).family == network.rule(callee).family;
  if (kin && rule == Network::root) return false;
  if (before.empty()) return !kin && !starts_with_call(network, callee, rule);
  const Sentence phrase = before + study.call_of(callee).sample;
  if (last && (kin || derives(network, callee, phrase))) return false;
  // Nor may it lie at the end of a phrase that an earlier call of the same reads.
  const Chart chart(network, network.rule(rule).start, before);
  for (std::size_t at = 0; at < before.size(); ++at) {
    for (const StateId id : chart.states_at(at)) {
      if (network.call(id, callee) != nullptr && derives(network, callee, Span(phrase).substr(at)))
        return false;
    }
  }
  return true;
}

std::size_t keywords_in_common(const Network& network, StateId one, StateId other) {
  std::size_t count = 0;
  for (const Edge& edge : network[one].edges) {
    count += std::ranges::any_of(edge.label.tokens,
                                 [&](Token token) {
                                   return network.alphabet()[token].role == Traits::Role::keyword &&
                                          network.reader(other, token) != nullptr;
                                 })
                 ? 1
                 : 0;
  }
  return count;
}

bool is_between_statements(const Network& network, StateId id) {
  return !network.rule(network.rule_of(id).family).witnesses.empty() &&
         (network[id].final || network.is_start(id)) && keywords_in_common(network, id, id) >= 2;
}

bool opens_phrase(const Network& network, StateId id, bool optional) {
  const State& state = network[id];
  if (state.parent == none) return true;
  const Label& last = std::ranges::find(network[state.parent].edges, id, &Edge::to)->label;
  const Alphabet& alphabet = network.alphabet();
  if (last.is_call()) return !optional && network.rule(last.callee).bracket != none;
  return alphabet.characters ? last.tokens.size() <= 4
                             : alphabet[last.sample[0]].role != Traits::Role::open;
}

void add_call(Study& study, StateId from, const Label& label, StateId to) {
  Network& network = study.network;
  const NonterminalId owner = network[from].owner;
  // Some of what follows the spelled phrase may follow no other, so the call gets its own target.
  const Sentence access = network[from].access + label.sample;
  const StateId target = network.add_state(owner, access);
  network.set_final(target, network[to].final && study.fits(owner, access));
  for (const Edge& edge : network[to].edges) {
    if (network.is_scoped(edge.label.sample) || study.fits(owner, access + network.onward(edge)))
      network.connect(target, edge.label, edge.to);
  }
  network.connect(from, label, target);
  network.settle();
}

bool share_calls(Study& study) {
  const Network& network = study.network;
  std::vector<StateId> states = network.live_states();
  // The outermost place first, since its call makes those inside needless.
  std::ranges::stable_sort(states, {}, [&](StateId id) { return network[id].access.size(); });
  std::vector<NonterminalId> families;
  for (const NonterminalId callee : study.rules_by_size()) {
    // A narrowed copy is found where its original fits in part.
    if (network.rule(callee).bracket != none || !add_once(families, network.rule(callee).family))
      continue;
    const std::uint64_t stage = key_of(
        "shared", callee, std::bit_width(study.probes(callee, none).size()), epoch_of(study));
    const std::uint64_t since = study.evidence.tried.contains(stage) ? study.versions.shared : 0;
    std::vector<Sentence> phrases{study.call_of(callee).sample,
                                  network[network.rule(callee).start].exit};
    for (const Edge& first : spread_of(network[network.rule(callee).start].edges, 8)) {
      for (const Token token : first.label.is_call() ? first.label.sample.substr(0, 1)
                                                     : spread_of(first.label.tokens, 3))
        add_once(phrases, token + network.onward(first).substr(1));
    }
    for (const StateId from : states) {
      if (network[from].changed <= since || network.call(from, callee) != nullptr ||
          network.is_scoped(network[from].access))
        continue;
      for (const Sentence& phrase : phrases) {
        if (std::ranges::none_of(network[from].edges, [&](const Edge& edge) {
              return network.may_begin(edge.label, phrase[0]);
            }))
          continue;
        const std::vector<StateId> ends = Chart(network, from, phrase).states_at(phrase.size());
        if (ends.empty() || network.is_scoped(phrase + network[ends[0]].exit) ||
            (keywords_in_common(network, from, network.rule(callee).start) < 2 &&
             !opens_phrase(network, from, derives_after(network, from, network[ends[0]].exit))))
          continue;
        if (study.evidence.tried.insert(key_of(stage, from, network[ends[0]].exit)).second &&
            try_call(study, from, callee, ends[0]))
          return true;
        break;
      }
    }
    study.evidence.tried.insert(stage);
  }
  study.versions.shared = network.version();
  return false;
}

bool drop_overlaps(Study& study) {
  const Network& network = study.network;
  const std::uint64_t since = std::exchange(study.versions.pruned, network.version());
  const std::vector<NonterminalId> rules = study.rules_by_size();
  const auto is_new = [&](const Label& label) {
    return label.is_call() && network.rule(label.callee).changed > since;
  };
  OverlapSearch search(study);
  bool dropped = false;
  for (const StateId id : network.live_states()) {
    const State& state = network[id];
    const bool touched = state.changed > since ||
                         std::ranges::any_of(state.edges, is_new, &Edge::label) ||
                         std::ranges::any_of(state.arrivals, [&](const State::Arrival& arrival) {
                           return network[arrival.from].changed > since ||
                                  is_new(network[arrival.from].edges[arrival.edge].label);
                         });
    if (state.reached && touched) dropped = search.examine(id, rules) || dropped;
  }
  return dropped;
}

bool straighten_list_call(Study& study) {
  Network& network = study.network;
  for (const StateId id :
       network.alphabet().characters ? std::vector<StateId>() : network.live_states()) {
    const State& state = network[id];
    for (const Edge& loop : state.edges) {
      const NonterminalId list = loop.label.callee;
      if (list == none || loop.to != id || network.rule(list).bracket != none ||
          !network.rule(list).voters.empty())
        continue;
      const Sentence& item = loop.label.sample;
      if (!derives(network, list, join(item, item, item)) ||
          !study.evidence.tried.insert(key_of("straightened", id, list)).second)
        continue;
      const StateId after = network.add_state(state.owner, state.access + item);
      network.set_final(after, state.final);
      for (const Edge& edge : state.edges) {
        if (edge.label.callee != list) network.connect(after, edge.label, edge.to);
      }
      network.connect(id, loop.label, after);
      network.settle();
      return true;
    }
  }
  return false;
}

bool dissolve_trivial_rule(Study& study) {
  Network& network = study.network;
  for (const NonterminalId id : network.live_rules()) {
    const Nonterminal& rule = network.rule(id);
    if (id == Network::root || rule.bracket != none || !rule.name.empty() || rule.anchored ||
        rule.states.size() > 6)
      continue;
    const Region whole = all_of(network, id);
    const std::vector<Move> calls = network.callers(id);
    if (whole.choices(network.alphabet()) >= 3 ||
        (whole.moves.size() > 1 && distinct_callers(network, id).size() > 2) ||
        std::ranges::any_of(calls,
                            [&](const Move& call) { return network[call.from].owner == id; }))
      continue;
    network.rule_notes(id).retired = true;
    for (const Move& call : calls) {
      const State& from = network[call.from];
      for (const Sentence& phrase : study.probes(id, none))
        study.lessons.push_back({from.owner, join(from.access, phrase, network[call.to].exit)});
      for (const Way& way : ways_from(network, call.to, 12))
        study.lessons.push_back(
            {from.owner, join(from.access, call.label.sample, way.text(network))});
    }
    for (const Move& call : calls) write_out(network, call, whole);
    network.settle();
    return true;
  }
  return false;
}

}  // namespace gramlearn::learning
