// A state is only ever copied for a suffix that tells the copy from it, and both keep that suffix
// as a mark. So no merge undoes a split, and the states never outnumber those of the language for
// long.
#include "learn/core/split.hpp"

#include "learn/core/calls.hpp"

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

class Splitter {
 public:
  Splitter(Study& study, const Step& step, const Sentence& suffix)
      : study_(study),
        network_(study.network),
        step_(step),
        id_(step.move.to),
        rule_(network_[id_].owner),
        suffix_(suffix),
        wider_(fits(network_[step.move.from].access + step.text + suffix)) {}

  bool run() {
    constexpr int max_targets = 4;
    std::vector<Move> leaving = find_leaving();
    promote(network_.notes(id_).marks, suffix_, max_marks);
    std::vector<Move> rerouted;
    for (int count = 0; count < max_targets && !leaving.empty(); ++count) {
      const Sentence entry = entry_of(leaving.front());
      StateId target = find_equal(entry, leaving.front().from);
      if (target == none && !wider_ && only_remembers(entry)) {
        if (count == 0 && is_dispensable(leaving.front())) {
          study_.abandon(leaving.front());
          return true;
        }
        if (!affords_memory()) break;
      }
      if (target == none && !wider_ && !may_copy(leaving.front().from)) break;
      if (target == none) target = copy_for(entry);
      for (Move& move : take_alike(leaving, target))
        rerouted.push_back({move.from, move.label, target});
    }
    for (const Move& move : rerouted) {
      if (!wider_) study_.evidence.refused.insert(key_of(move.from, move.label.sample, id_));
      network_.connect(move.from, move.label, move.to);
    }
    network_.settle();
    return !rerouted.empty();
  }

 private:
  bool fits(const Sentence& phrase) { return study_.fits(rule_, phrase); }
  [[nodiscard]] Sentence entry_of(const Move& move) const {
    return network_[move.from].access + move.label.sample;
  }

  // The step comes first.
  std::vector<Move> find_leaving() {
    std::vector<Move> leaving;
    for (Move move : network_.moves_into(id_)) {
      const Sentence& access = network_[move.from].access;
      const bool own = move.from == step_.move.from && move.label.callee == step_.move.label.callee;
      const auto sides = [&](Span text) { return fits(join(access, text, suffix_)) == wider_; };
      if (!own && (network_.is_scoped(access) || network_.is_scoped(move.label.sample))) continue;
      if (move.label.is_call()) {
        if (own) move.label.sample = step_.text;
        if (!sides(move.label.sample)) continue;
      } else {
        Sentence tokens = move.label.tokens;
        std::erase_if(tokens, [&](Token token) { return network_.is_scoped({&token, 1}); });
        Token suspect = step_.text[0];
        if (!move.label.reads(suspect))
          suspect = own ? network_.alphabet()[suspect].also : move.label.sample[0];
        if (own && !has(tokens, suspect)) tokens = {suspect};
        const Sentence staying =
            tokens_that(network_.alphabet(), Label::of(tokens, move.label.sample[0]), suspect,
                        [&](Token token) { return !sides({&token, 1}); });
        std::erase_if(tokens, [&](Token token) { return has(staying, token); });
        if (tokens.empty()) continue;
        move.label = Label::of(tokens, suspect);
      }
      leaving.insert(own ? leaving.begin() : leaving.end(), std::move(move));
    }
    return leaving;
  }

  // A copy of a hub that only remembers how it was entered, as precedence needs, draws copies of
  // all that follows after it.
  bool only_remembers(const Sentence& entry) {
    const State& state = network_[id_];
    std::size_t ways = 0;
    for (const Edge& edge : state.edges) ways += std::max<std::size_t>(1, edge.label.tokens.size());
    const bool hub =
        network_.alphabet().characters
            ? std::ranges::any_of(state.edges,
                                  [](const Edge& edge) { return edge.label.tokens.size() > 64; })
            : (ways >= 8 && state.edges.size() >= 3) ||
                  (!network_.rule(rule_).voters.empty() && state.arrivals.size() > 1);
    return hub && !network_.alphabet().flat && !suffix_.empty() &&
           std::ranges::any_of(state.edges, [&](const Edge& edge) {
             return network_.may_begin(edge.label, suffix_[0]) &&
                    fits(entry + network_.onward(edge));
           });
  }

  [[nodiscard]] std::ptrdiff_t count_kin() const {
    return std::ranges::count_if(network_.rule(rule_).states, [&](StateId id) {
      return network_[id].family == network_[id_].family;
    });
  }

  // Such copies are not worth what only a guess has found, once there are a few.
  [[nodiscard]] bool is_dispensable(const Move& move) const {
    const bool late = study_.stage == Study::Stage::pruning;
    return network_.alphabet().characters && count_kin() >= (late ? 2 : 4) &&
           !study_.seeds_need(move);
  }

  // An early copy would have to learn everything again.
  bool affords_memory() { return network_.alphabet().characters || study_.affords_copies(); }

  // Counting, as of columns or of options that may each stand once, would take copies without end.
  [[nodiscard]] bool may_copy(StateId from) const {
    const StateId family = network_[id_].family;
    const auto is_kin = [&](StateId id) { return network_[id].family == family; };
    int on_the_way = 0;
    for (StateId id = from; id != none; id = network_[id].parent) on_the_way += is_kin(id) ? 1 : 0;
    return on_the_way < (network_.alphabet().characters ? 12 : 5) &&
           count_kin() < (network_.alphabet().characters ? 40 : 20);
  }

  // States on the way come first: passing one by would unroll a loop, one turn for each fault.
  StateId find_equal(const Sentence& entry, StateId from) {
    constexpr std::size_t max_candidates = 5;
    const State& state = network_[id_];
    std::vector<StateId> candidates;
    for (StateId id = from; id != none; id = network_[id].parent) candidates.push_back(id);
    for (const StateId id : network_.rule(rule_).states) add_once(candidates, id);
    std::erase_if(candidates, [&](StateId id) {
      const State& other = network_[id];
      const auto shared = std::ranges::count_if(other.edges, [&](const Edge& edge) {
        return network_.edge_for(id_, edge.label) != nullptr;
      });
      return id == id_ || !other.reached || network_.is_scoped(other.access) ||
             (!wider_ && derives_after(network_, id, suffix_)) ||
             (other.family != state.family &&
              (shared == 0 || 2 * shared <= std::ssize(state.edges) ||
               2 * shared <= std::ssize(other.edges)));
    });
    if (candidates.size() > max_candidates) candidates.resize(max_candidates);
    const std::vector<Way> ways = ways_from(network_, id_, 4);
    for (const StateId id : candidates) {
      const auto agrees = [&](const Sentence& rest) {
        return fits(entry + rest) == study_.goes_on(id, rest);
      };
      if (!std::ranges::all_of(state.marks, agrees) || !agrees_on_marks(study_, entry, id) ||
          !may_enter(study_, entry, id) ||
          !std::ranges::all_of(spread_of(ways, 6),
                               [&](const Way& way) { return agrees(way.text(network_)); })) {
        continue;
      }
      for (const Way& way : ways) study_.lessons.push_back({rule_, entry + way.text(network_)});
      promote(network_.notes(id).marks, suffix_, max_marks);
      return id;
    }
    return none;
  }

  StateId copy_for(const Sentence& entry) {
    const State& state = network_[id_];
    const StateId copy = network_.add_state(rule_, entry);
    network_.notes(copy).marks = state.marks;
    network_.notes(copy).heir = state.heir;
    network_.set_final(copy, state.final && (wider_ || fits(entry)));
    std::size_t lost = 0;
    for (const Edge& edge : state.edges) {
      const Sentence& exit = network_[edge.to].exit;
      const auto takes = [&](Token token) { return fits(join(entry, token, exit)); };
      // An entry that refuses one way after another is no relation of this state.
      const bool hopeless = lost >= 4 && network_[copy].edges.empty() && !network_[copy].final &&
                            !fits(entry + state.exit);
      Label label = edge.label;
      if (!wider_ && !network_.is_scoped(label.sample) &&
          (hopeless || !fits(entry + network_.onward(edge)))) {
        label.tokens =
            hopeless ? Sentence() : tokens_that(network_.alphabet(), label, label.sample[0], takes);
        study_.evidence.refused.insert(key_of(copy, label.sample, edge.to));
        if (label.tokens.empty()) {
          ++lost;
          continue;
        }
        label.sample = {label.tokens[0]};
      }
      const bool loops = edge.to == id_ && fits(join(entry, label.sample, suffix_)) == wider_ &&
                         fits(join(entry, label.sample)) == network_[copy].final;
      network_.connect(copy, label, loops ? copy : edge.to);
    }
    if (2 * lost < state.edges.size() + 1) network_.notes(copy).family = state.family;
    return copy;
  }

  // The first move, and those that lose nothing by going with it.
  std::vector<Move> take_alike(std::vector<Move>& moves, StateId target) {
    std::vector<Sentence> lost;
    if (network_[id_].final && !network_[target].final) lost.emplace_back();
    for (const Edge& edge : network_[id_].edges) {
      const Label& label = edge.label;
      if (network_.edge_for(target, label) == nullptr) lost.push_back(network_.onward(edge));
    }
    lost = spread_of(lost, 3);
    std::vector<Move> alike;
    for (Move& move : std::exchange(moves, {})) {
      const auto keeps = [&](const Sentence& rest) { return fits(entry_of(move) + rest); };
      (alike.empty() || std::ranges::none_of(lost, keeps) ? alike : moves)
          .push_back(std::move(move));
    }
    return alike;
  }

  Study& study_;
  Network& network_;
  const Step& step_;
  StateId id_;
  NonterminalId rule_;
  const Sentence& suffix_;
  bool wider_;  // the step takes the suffix, and the state does not
};

}  // namespace

bool may_enter(Study& study, const Sentence& before, StateId state) {
  constexpr std::size_t ways_tested = 4;
  const Network& network = study.network;
  const State& entered = network[state];
  std::vector<Sentence> rests;
  for (const Sentence& mark : entered.marks) {
    if (!network.is_scoped(mark) && derives_after(network, state, mark)) rests.push_back(mark);
  }
  // A way that few other states have is the likeliest to be this one's alone.
  std::vector<Way> ways = ways_from(network, state, ways_tested);
  std::ranges::stable_sort(ways, {}, [&](const Way& way) {
    return std::pair(way.lead.size(),
                     way.edge == nullptr ? 0 : network[way.edge->to].arrivals.size());
  });
  if (ways.size() > ways_tested) ways.resize(ways_tested);
  for (const Way& way : ways) add_once(rests, way.text(network));
  // What the state itself does not take is an untested guess, and says nothing.
  if (!study.fits(entered.owner, before + entered.exit)) return false;
  const Study::Forgiving forgiving(study);
  // One statement may rule out another, and that is no reason for a second list of them all.
  int tolerated = is_between_statements(network, state) && rests.size() > 1 ? 1 : 0;
  return std::ranges::all_of(rests, [&](const Sentence& rest) {
    return study.fits(entered.owner, before + rest) || !study.goes_on(state, rest) ||
           (!has(entered.marks, rest) && !rest.empty() &&
            network.alphabet()[rest[0]].role == Traits::Role::keyword && tolerated-- > 0);
  });
}

bool agrees_on_marks(Study& study, const Sentence& before, StateId state) {
  const State& entered = study.network[state];
  return std::ranges::all_of(entered.marks, [&](const Sentence& mark) {
    return study.fits(entered.owner, before + mark) == study.goes_on(state, mark);
  });
}

Sentence tokens_that(const Alphabet& alphabet, const Label& label, Token suspect,
                     const std::function<bool(Token)>& test) {
  std::map<std::uint32_t, Sentence> groups;
  for (const Token token : label.tokens) groups[alphabet[token].group] += token;
  Sentence passed;
  for (const auto& [number, group] : groups) {
    const bool first = test(group.front());
    const auto is_in_line = [&, &group = group](Token token) {
      return !has(group, token) || test(token) == first;
    };
    const bool agreed = group.size() > 6 && (first || alphabet[group[0]].uniform) &&
                        is_in_line(group.back()) && is_in_line(suspect) &&
                        is_in_line(label.sample[0]);
    for (const Token token : group) {
      if (agreed ? first : test(token)) passed += token;
    }
  }
  std::ranges::sort(passed);
  return passed;
}

bool split(Study& study, const Step& step, const Sentence& suffix) {
  return Splitter(study, step, suffix).run();
}

}  // namespace gramlearn::learning
