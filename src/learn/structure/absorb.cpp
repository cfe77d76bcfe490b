// Learning from a positive example.
//
// The walk keeps one invariant: the oracle says that the current state accepts the rest. Where the
// hypothesis stops reading, the new edge goes into the innermost nonterminal that can hold it, so
// that every caller gains it. A phrase that an existing nonterminal reads becomes a call, and the
// inside of a pair of brackets always does.
#include "learn/structure/absorb.hpp"

#include <algorithm>
#include <tuple>

#include "learn/network/chart.hpp"
#include "learn/structure/connect.hpp"
#include "learn/structure/probes.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_extension_ends = 24;
constexpr std::size_t max_calls_extended = 4;
constexpr std::size_t min_promising_reach = 2;
constexpr std::size_t max_begun_callees = 2;
constexpr std::size_t max_begun_ends = 6;
constexpr std::size_t max_callees_tried = 10;
constexpr int max_times_lost = 12;

// The length of the bracket interior that starts the text, if the state follows an opening bracket.
std::size_t interior_length(const Study& study, StateId from, Span text) {
  const Sentence& access = study.network.state(from).access;
  const int kind =
      access.empty() || !study.encloses_interiors ? 0 : study.classes.bracket(access.back());
  const std::vector<std::size_t> ends = study.classes.balanced_ends(kind > 0 ? text : Span{});
  if (ends.empty() || ends.back() == text.size()) return 0;
  return study.classes.bracket(text[ends.back()]) == -kind ? ends.back() : 0;
}

// Where a longer phrase of the callee might end, the likeliest first.
std::vector<std::size_t> extension_ends(Study& study, const Chart::Call& call, Span text) {
  const Network& network = study.network;
  const Edge& edge = network.edge(call.edge);
  const std::size_t reach = call.reach - call.stop.position;
  const auto derived = Chart(network, network.start(edge.label.callee), text).ends();
  std::vector<std::size_t> ends = study.classes.balanced_ends(text);
  std::erase_if(ends,
                [&](std::size_t end) { return end < reach || std::ranges::count(derived, end); });
  if (ends.empty()) return ends;
  const std::size_t last = ends.back();
  if (interior_length(study, call.stop.state, text) == last &&
      network.can_read(edge.to, text[last])) {
    return {last};
  }
  const auto resumes = [&](std::size_t end) {
    return end == text.size() ? network.state(edge.to).final : network.can_read(edge.to, text[end]);
  };
  const auto others = std::stable_partition(ends.begin(), ends.end(), resumes) - ends.begin();
  // A callee that has just finished a phrase, or not begun one, is usually not the place.
  const bool in_phrase = reach > 0 && (derived.empty() || derived.back() < reach);
  const bool hopeless = reach < text.size() && !in_phrase &&
                        study.failed_extensions[{edge.label.callee, text[reach]}] >= 2;
  const std::size_t blind = hopeless ? 0 : (in_phrase ? 8 : 4);
  ends.resize(std::min({ends.size(), others + blind, hopeless ? 2 : max_extension_ends}));
  if (!hopeless && resumes(last) && std::ranges::count(ends, last) == 0) ends.push_back(last);
  return ends;
}

bool extend_callee(Study& study, const Chart::Call& call, Span text) {
  const Edge edge = study.network.edge(call.edge);
  for (const std::size_t end : extension_ends(study, call, text)) {
    const Span phrase = text.substr(0, end);
    // A cycle of calls could otherwise hand the same phrase round for ever.
    if (std::ranges::count(study.absorbing, std::pair(edge.label.callee, phrase)) > 0) continue;
    if (study.means(edge.label.callee, Sentence(phrase)) &&
        study.accepts(edge.to, text.substr(end))) {
      absorb(study, edge.label.callee, phrase);
      return true;
    }
  }
  const std::size_t reach = call.reach - call.stop.position;
  if (reach < text.size()) ++study.failed_extensions[{edge.label.callee, text[reach]}];
  return false;
}

// The callee reads as far as any path does, but its edge leads to a state that refuses the rest.
// Another target is better than spelling the phrase out to get there.
bool continue_after_callee(Study& study, const Chart::Call& call, Span text,
                           std::size_t furthest_stop) {
  const Network& network = study.network;
  const Edge edge = network.edge(call.edge);
  const std::vector<std::uint32_t> ends =
      Chart(network, network.start(edge.label.callee), text).ends();
  if (ends.empty() || ends.back() == 0 || call.stop.position + ends.back() < furthest_stop)
    return false;
  const Span rest = text.substr(ends.back());
  const bool connected = std::ranges::any_of(network.state(edge.from).out, [&](EdgeId id) {
    return network.edge(id).label.callee == edge.label.callee &&
           study.accepts(network.edge(id).to, rest);
  });
  if (connected || !call_fits(study, edge.from, edge.label.callee, rest)) return false;
  connect(study, edge.from, edge.label, rest);
  return true;
}

struct Callee {
  NonterminalId id;
  std::size_t length;  // of the longest balanced prefix that it derives
  std::size_t reach;
  std::size_t edges;

  [[nodiscard]] auto rank() const { return std::tuple(length, reach, edges); }
};

std::vector<Callee> likely_callees(const Study& study, StateId from, Span text, bool interior) {
  const Network& network = study.network;
  const State& state = network.state(from);
  std::vector<Callee> callees;
  if (study.flat || (study.permissive && !interior)) return callees;
  for (const NonterminalId id : network.live_nonterminals()) {
    if (!network.can_read(network.start(id), text[0]) || network.way_in(id) == none) continue;
    if (study.permissive &&
        !network.nonterminal(id).contexts.front().left.ends_with(state.access.back()))
      continue;
    if (!interior && network.edges_of(id).size() < min_callee_edges) continue;
    if (from == network.start(state.owner) &&
        std::ranges::count(network.reachable(id, true), state.owner)) {
      continue;
    }
    const Chart chart(network, network.start(id), text);
    std::vector<std::uint32_t> ends = chart.ends();
    while (!ends.empty() && !study.classes.balanced(text.substr(0, ends.back()))) ends.pop_back();
    const std::size_t length = ends.empty() ? 0 : ends.back();
    if (interior || length > 0 || chart.reach() >= min_promising_reach)
      callees.push_back({id, length, chart.reach(), network.edges_of(id).size()});
  }
  std::ranges::stable_sort(callees, std::greater{}, &Callee::rank);
  callees.resize(std::min(callees.size(), max_callees_tried));
  return callees;
}

// Contexts stay short, since every question about the nonterminal repeats them.
Context interior_context(Study& study, StateId from, Span interior, Span rest) {
  const Network& network = study.network;
  const State& state = network.state(from);
  std::vector<Sentence> tails{Sentence(rest.substr(0, 1))};
  for (const EdgeId id : network.edges_of(state.owner)) {
    if (network.edge(id).reads(rest[0]))
      tails.push_back(rest[0] + network.shortest(network.edge(id).to));
  }
  std::ranges::sort(tails, {},
                    [](const Sentence& tail) { return std::pair(tail.size(), Span(tail)); });
  tails.erase(std::unique(tails.begin(), tails.end()), tails.end());
  tails.resize(std::min<std::size_t>(tails.size(), 3));
  const auto short_tail = std::ranges::find_if(tails, [&](const Sentence& tail) {
    return tail.size() < rest.size() && study.accepts(from, join(interior, tail));
  });
  const Context& outer = network.nonterminal(state.owner).contexts.front();
  return {outer.left + state.access,
          join(short_tail == tails.end() ? rest : Span(*short_tail), outer.right)};
}

NonterminalId interior_callee(Study& study, StateId from, Span interior, Span rest) {
  for (const Callee& callee : likely_callees(study, from, interior, true)) {
    if ((callee.length == interior.size() || study.means(callee.id, Sentence(interior))) &&
        call_fits(study, from, callee.id, rest)) {
      return callee.id;
    }
  }
  const NonterminalId id =
      study.network.add_nonterminal({interior_context(study, from, interior, rest)});
  study.network.notes(study.network.start(id)).witness = interior;
  return id;
}

// The callee reads the start of the text but knows no phrase there. Finds where one ends and
// absorbs it, if the callee fits here. Returns its length, or zero.
std::size_t learn_begun_phrase(Study& study, StateId from, const Callee& callee, Span text) {
  int& failures = study.failed_beginnings[{from, callee.id}];
  if (failures >= 2) return 0;
  ++failures;
  std::vector<std::size_t> ends = study.classes.balanced_ends(text);
  std::erase_if(ends, [&](std::size_t end) {
    return end < callee.reach || !study.network.can_end(callee.id, text[end - 1]);
  });
  ends.resize(std::min(ends.size(), max_begun_ends));
  const auto end = std::ranges::find_if(
      ends, [&](std::size_t at) { return study.means(callee.id, Sentence(text.substr(0, at))); });
  if (end == ends.end() ||
      std::ranges::count(study.absorbing, std::pair(callee.id, text.substr(0, *end))) > 0 ||
      !call_fits(study, from, callee.id, text.substr(*end))) {
    return 0;
  }
  absorb(study, callee.id, text.substr(0, *end));
  return *end;
}

void add_first_edge(Study& study, StateId from, Span text) {
  if (const std::size_t length = interior_length(study, from, text); length > 0) {
    const Span rest = text.substr(length);
    const Label call{.callee = interior_callee(study, from, text.substr(0, length), rest)};
    absorb(study, call.callee, text.substr(0, length));
    if (study.accepts(from, join(study.network.sample(call), rest))) {
      connect(study, from, call, rest);
      return;
    }
  }
  std::size_t begun = 0;
  for (Callee callee : likely_callees(study, from, text, false)) {
    if (callee.length == 0 && begun++ < max_begun_callees)
      callee.length = learn_begun_phrase(study, from, callee, text);
    if (callee.length > 0 && call_fits(study, from, callee.id, text.substr(callee.length))) {
      connect(study, from, {.callee = callee.id}, text.substr(callee.length));
      return;
    }
  }
  connect(study, from, {.tokens = {text[0]}}, text.substr(1));
}

// Makes the hypothesis read further from the furthest stop that accepts the rest of the text.
Chart::Stop advance(Study& study, const Chart& chart, Span text) {
  std::vector<Chart::Stop> stops = chart.stops();
  std::vector<Chart::Call> calls = chart.calls();
  const Chart::Stop origin = stops.front();
  if (study.permissive) {
    // Whatever fits inside brackets would fit there spelled out too, level upon level.
    const std::vector<bool> enclosed =
        study.classes.enclosed_positions(study.network.state(origin.state).access, text);
    std::erase_if(stops, [&](const Chart::Stop& stop) {
      return stop.position > 0 && enclosed[stop.position];
    });
  }
  std::ranges::stable_sort(
      calls, {}, [](const Chart::Call& call) { return std::pair(call.reach, call.stop.position); });
  const auto holds = [&](const Chart::Stop& stop) {
    return stop.position == 0 || study.accepts(stop.state, text.substr(stop.position));
  };
  // After a finished call, a token that the caller knows is likelier the caller's than a leak is
  // the callee's.
  const Chart::Stop last = stops.back();
  if (!calls.empty() && last.position == chart.reach() && calls.back().reach == last.position &&
      last.position < text.size() && calls.back().stop.position < last.position &&
      !study.classes.opens(study.network.state(calls.back().stop.state).access) && holds(last) &&
      connect_to_known(study, last.state, text[last.position], text.substr(last.position + 1))) {
    return last;
  }
  for (std::size_t extended = 0; stops.size() > 1 || !calls.empty();) {
    if (!calls.empty() && calls.back().reach >= stops.back().position) {
      const Chart::Call call = calls.back();
      calls.pop_back();
      if (extended == max_calls_extended || !holds(call.stop)) continue;
      ++extended;
      const Span rest = text.substr(call.stop.position);
      if (extend_callee(study, call, rest) ||
          continue_after_callee(study, call, rest, stops.back().position))
        return call.stop;
    } else if (holds(stops.back())) {
      break;
    } else {
      study.note_telling(text.substr(stops.back().position));
      stops.pop_back();
    }
  }
  const Chart::Stop stop = stops.size() > 1 ? stops.back() : origin;
  if (stop.position == text.size()) {
    study.network.set_final(stop.state);
  } else {
    add_first_edge(study, stop.state, text.substr(stop.position));
  }
  return stop;
}

template <class Item>
void sort_without_repeats(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Notes what the example's derivation uses. False if there is none.
bool rederive(const Network& network, Example& example) {
  const Chart chart(network, network.start(example.nonterminal), example.phrase);
  if (!chart.accepted()) return false;
  example.edges.clear();
  example.uses.clear();
  for (const Step& step : chart.derivation()) {
    example.edges.push_back(step.edge);
    example.uses.push_back(use_of(network.edge(step.edge), example.phrase[step.begin]));
  }
  sort_without_repeats(example.edges);
  sort_without_repeats(example.uses);
  return true;
}

void absorb_example(Study& study, Example& example) {
  absorb(study, example.nonterminal, example.phrase);
  rederive(study.network, example);
}

}  // namespace

void absorb(Study& study, NonterminalId nonterminal, Span phrase) {
  study.absorbing.emplace_back(nonterminal, phrase);
  StateId from = study.network.start(nonterminal);
  // A consistent oracle needs at most a few steps at each token.
  constexpr int max_stalls = 12;
  for (int stalls = 0; stalls < max_stalls;) {
    const Chart chart(study.network, from, phrase);
    if (chart.accepted()) break;
    const Chart::Stop stop = advance(study, chart, phrase);
    stalls = stop.position == 0 && Chart(study.network, from, phrase).reach() <= chart.reach()
                 ? stalls + 1
                 : 0;
    from = stop.state;
    phrase.remove_prefix(stop.position);
  }
  study.absorbing.pop_back();
}

void add_example(Study& study, Example example) {
  absorb_example(study, example);
  study.examples.push_back(std::move(example));
}

std::size_t replay(Study& study, Replay which) {
  Network& network = study.network;
  std::size_t lost = 0;
  for (Example& example : study.examples) {
    if (!network.nonterminal(example.nonterminal).alive) {
      example.phrase = study.sentence({example.nonterminal, example.phrase});
      example.nonterminal = Network::root;
    } else if (std::ranges::all_of(example.edges,
                                   [&](EdgeId id) { return network.edge(id).alive; })) {
      continue;
    }
    if (rederive(network, example)) continue;
    example.times_lost += which == Replay::all ? 1 : max_times_lost + 1;
    if (!example.seed && example.times_lost > max_times_lost) continue;
    ++lost;
    absorb_example(study, example);
  }
  std::erase_if(study.examples, [](const Example& example) {
    return !example.seed && example.times_lost > max_times_lost;
  });
  network.collect_garbage();
  return lost;
}

}  // namespace gramlearn::learning
