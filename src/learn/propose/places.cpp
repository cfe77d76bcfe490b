#include "learn/propose/places.hpp"

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// With this many ways on, a state is where constructs begin, and they all begin alike.
constexpr std::size_t hub = 7;

Token last_keyword(const Alphabet& alphabet, Span text) {
  const auto last = std::find_if(text.rbegin(), text.rend(), [&](Token token) {
    return alphabet[token].role == Traits::Role::keyword;
  });
  return last == text.rend() ? none : *last;
}

// The places along the construct that starts at `head`, up to the next hub.
void follow_construct(const Network& network, const Traffic& traffic, const Place& head,
                      std::vector<Place>& places) {
  const std::size_t max_places = network.alphabet().characters ? 2 : 9;
  std::vector<Place> found{head};
  for (std::size_t at = 0; at < found.size() && found.size() < max_places; ++at) {
    const Place place = found[at];
    const State& state = network[place.state];
    for (const Edge& edge :
         state.edges.size() < hub ? std::span(state.edges) : std::span<const Edge>()) {
      // A state that does not hang on this one is reached by an edge that starts a search of its
      // own.
      const bool onward = network[edge.to].parent == place.state || edge.to == state.heir ||
                          (!network.alphabet().characters && !edge.label.is_call() &&
                           edge.label.tokens.size() == 1 &&
                           network.alphabet()[edge.label.tokens[0]].role == Traits::Role::sign);
      if (onward && std::ranges::count(found, edge.to, &Place::state) == 0)
        found.push_back({edge.to, place.access + edge.label.sample, head.weight * 0.7,
                         place.flow * traffic.chance(place.state, edge.label)});
    }
  }
  places.insert(places.end(), found.begin(), found.end());
}

// More may follow some phrases of a call than follows all.
void add_kinds_of_phrase(const Network& network, const Traffic& traffic, const Move& call,
                         std::vector<Place>& places) {
  if (!call.label.is_call() || network.alphabet().characters) return;
  const Nonterminal& callee = network.rule(call.label.callee);
  const std::vector<Edge>& firsts = network[callee.start].edges;
  if (callee.bracket != none || !callee.voters.empty() || network[call.to].edges.size() >= hub ||
      firsts.size() > 12)
    return;
  const double flow = traffic.visits(call.from) * traffic.chance(call.from, call.label);
  for (const Edge& first : firsts) {
    if (!network.is_scoped(network.onward(first)))
      places.push_back({call.to, network[call.from].access + network.onward(first), 0.3,
                        flow * traffic.chance(callee.start, first.label)});
  }
}

// A keyword that may also be a name shows what it is only in what can follow it.
void add_soft_keywords(const Network& network, const Traffic& traffic,
                       const std::vector<StateId>& states, std::vector<Place>& places) {
  const Alphabet& alphabet = network.alphabet();
  for (const StateId id : states) {
    const State& state = network[id];
    if (state.parent != none && network[state.parent].parent != none) continue;
    for (Token token = 0; token < alphabet.size(); ++token) {
      const Traits& traits = alphabet[token];
      if (traits.also == none || traits.prior < 1 || traits.role != Traits::Role::keyword ||
          network.reader(id, token) != nullptr)
        continue;
      for (const StateId after : Chart(network, id, {&token, 1}).states_at(1))
        places.push_back({after, state.access + token, 0.5, 0.01 * traffic.visits(id)});
    }
  }
}

// A new construct joins the first state that takes its plainest ending, and is likely to have more.
void mark_other_constructs(const Network& network, std::vector<Place>& places) {
  const Alphabet& alphabet = network.alphabet();
  absl::flat_hash_set<std::uint64_t> constructs;
  for (Place& place : alphabet.characters ? std::span<Place>() : places) {
    const Token last = last_keyword(alphabet, place.access);
    const bool first = constructs.insert(key_of(place.state, last)).second;
    const bool anew = network[place.state].access.empty() ||
                      place.access.starts_with(network[place.state].access);
    if (first && !anew && last != none && place.weight > 0.35 && !place.own())
      place.weight = Place::distinct;
  }
}

// The places that a seed passes, with only its plainest phrases beside them. They lie within and
// after whole constructs, where the hypothesis may have forgotten what came before.
class SeedWalk {
 public:
  SeedWalk(const Network& network, std::vector<Place>& places)
      : network_(network), places_(places) {}

  void walk(NonterminalId rule, Span phrase, const Context& context, int depth) {
    const Chart chart(network_, network_.rule(rule).start, phrase);
    const Path path = chart.accepted() && depth < 12 ? chart.path() : Path();
    std::vector<std::pair<StateId, std::size_t>> trail{{network_.rule(rule).start, 0}};
    Sentence access;
    for (const auto& [move, text] : path) {
      const Context inner{context.left + access, network_[move.to].exit + context.right};
      if (move.label.is_call()) walk(move.label.callee, text, inner, depth + 1);
      access += move.label.is_call() ? move.label.sample : text;
      const Sentence before = context.left + access;
      const Token keyword = last_keyword(network_.alphabet(), before);
      if (before.size() < 60 && !network_.is_scoped(before) &&
          seen_.insert(key_of(move.to, keyword)).second)
        places_.push_back({move.to, access, 0.5, 0.3, context, true, true});
      // An item that has been left behind twice no longer matters.
      const auto visit = std::ranges::find(trail, move.to, &std::pair<StateId, std::size_t>::first);
      if (visit != trail.end() && access.size() > visit->second + 12) {
        access.resize(visit->second);
        trail.erase(visit + 1, trail.end());
      } else if (visit == trail.end()) {
        trail.emplace_back(move.to, access.size());
      }
    }
  }

 private:
  const Network& network_;
  std::vector<Place>& places_;
  absl::flat_hash_set<std::uint64_t> seen_;
};

// Two constructs that share small brackets may have only that little in common.
void add_other_callers(const Network& network, const Traffic& traffic, NonterminalId id,
                       std::vector<Place>& places) {
  const Nonterminal& rule = network.rule(id);
  if (rule.bracket == none || rule.states.size() > 8) return;
  std::map<std::pair<StateId, Token>, std::pair<double, Context>> callers;
  for (const Move& call : network.callers(id)) {
    const Context context = network.context_of(call);
    if (context.left.empty() || network.is_scoped(context.around({}))) continue;
    Sentence lasts{context.left.back()};
    for (const Move& before : network.moves_into(call.from)) {
      if (before.label.reads(lasts[0]) && before.label.tokens.size() <= 4 &&
          network.alphabet()[lasts[0]].role == Traits::Role::keyword)
        lasts = before.label.tokens;
    }
    const double flow = traffic.visits(call.from) * traffic.chance(call.from, call.label);
    for (const Token last : lasts) {
      auto& [most, best] = callers[{
          call.to, last_keyword(network.alphabet(), network[call.from].access.substr(
                                                        0, network[call.from].access.size() - 1) +
                                                        last)}];
      if (flow > most)
        std::tie(most, best) = std::pair(
            flow, Context{context.left.substr(0, context.left.size() - 1) + last, context.right});
    }
  }
  for (const auto& [key, caller] : callers) {
    const auto& [flow, context] = caller;
    for (const StateId state :
         context == rule.home || callers.size() > 16 ? std::vector<StateId>() : rule.states) {
      if (network[state].final || network.is_start(state)) continue;
      places.push_back({state, network[state].access, 0.5,
                        flow * traffic.visits(state) / traffic.visits(rule.start), context, true});
    }
  }
}

}  // namespace

std::vector<Sentence> items_before(const Network& network, const Place& place, std::size_t steps) {
  const Chart chart(network, network.rule_of(place.state).start, place.access);
  const std::span<const Chart::Item> last = chart.items(place.access.size());
  const auto item = std::ranges::find_if(last, [&](const Chart::Item& one) {
    return one.state == place.state && one.origin == Chart::outside;
  });
  std::vector<Sentence> items;
  Sentence text;
  const Path path = item == last.end() ? Path() : chart.path_to(*item);
  for (auto step = path.rbegin(); step != path.rend() && steps > 0; ++step, --steps) {
    const Label& label = step->move.label;
    text.insert(0, step->text);
    if (network.alphabet().balanced(text) &&
        (!items.empty() || label.is_call() || label.tokens.size() > 1 ||
         network.alphabet()[label.sample[0]].role == Traits::Role::open))
      items.push_back(text);
  }
  return items;
}

std::vector<Place> places_in_seeds(const Study& study) {
  std::vector<Place> places;
  SeedWalk walk(study.network, places);
  for (const Sentence& seed : spread_of(study.evidence.seeds, 30)) {
    if (seed.size() < 600) walk.walk(Network::root, seed, {}, 0);
  }
  return places;
}

std::vector<Place> places_of(const Study& study, const Traffic& traffic) {
  const Network& network = study.network;
  const Alphabet& alphabet = network.alphabet();
  std::vector<StateId> states = network.live_states();
  // Nothing follows a closing bracket in its own nonterminal.
  std::erase_if(states, [&](StateId id) {
    return network.rule_of(id).bracket != none && (network[id].final || network.is_start(id));
  });
  std::vector<Place> places;
  for (const StateId id : states) places.push_back({id, network[id].access, 1, traffic.visits(id)});
  for (const StateId id : states) {
    // Many states have the same edge, and one of them stands for the rest.
    absl::flat_hash_set<std::uint64_t> labels;
    for (const Move& move : network.moves_into(id)) {
      const State& from = network[move.from];
      const Label& label = move.label;
      const bool first = labels.insert(key_of(label.callee, label.tokens)).second;
      // After a keyword that could be a name, what follows a name hides the rest.
      const bool soft = alphabet[label.sample[0]].also != none && !label.is_call();
      if (!first && !soft && from.edges.size() >= hub && !alphabet.characters) continue;
      const auto flow = [&](const Label& part) {
        return traffic.visits(move.from) * traffic.chance(move.from, part);
      };
      // A loop comes back to where it was.
      const bool loops = from.access.starts_with(network[id].access) && !alphabet.characters;
      follow_construct(network, traffic,
                       {id, from.access + label.sample, loops ? 0.2 : 0.6, flow(label)}, places);
      if (first && !loops) add_kinds_of_phrase(network, traffic, move, places);
      // A name may begin more than an expression, as a key or a label does.
      if (label.is_call() && !network.rule(label.callee).plain.empty() && !loops)
        places.push_back(
            {id, from.access + network.rule(label.callee).plain, 0.6, flow(label) / 2});
      for (const Token token : first ? label.tokens : Sentence()) {
        const bool keyword = alphabet[token].role == Traits::Role::keyword;
        if (label.tokens.size() <= (keyword || alphabet.characters ? 24U : 4U))
          follow_construct(network, traffic,
                           {id, from.access + token, label.tokens.size() <= 4 ? 0.7 : 0.3,
                            flow(Label::of(token))},
                           places);
      }
    }
  }
  add_soft_keywords(network, traffic, states, places);
  absl::flat_hash_set<std::uint64_t> seen;
  std::erase_if(places, [&](const Place& place) {
    return !seen.insert(key_of(place.state, place.access)).second;
  });
  mark_other_constructs(network, places);
  for (Place& place : places) place.context = study.home(network[place.state].owner, place.access);
  for (const NonterminalId rule : network.live_rules())
    add_other_callers(network, traffic, rule, places);
  return places;
}

}  // namespace gramlearn::learning
