// The phrase is followed along known edges for as long as each state's meaning holds the rest of
// it. From there it is spelled in calls and tokens, until it can join a state that derives the
// rest.
#include "learn/core/extend.hpp"

#include "learn/core/calls.hpp"
#include "learn/core/copies.hpp"
#include "learn/core/split.hpp"

namespace gramlearn::learning {
namespace {

class Extender {
 public:
  Extender(Study& study, NonterminalId rule, const Sentence& phrase)
      : study_(study),
        network_(study.network),
        rule_(rule),
        phrase_(phrase),
        state_(network_.rule(rule).start) {}

  void run() {
    if (!leap()) {
      while (step()) {
      }
    }
    if (at_ == phrase_.size()) {
      network_.set_final(state_, true);
    } else if (!derives_after(network_, state_, rest(at_))) {
      branch();
    }
    network_.settle();
  }

 private:
  [[nodiscard]] Sentence rest(std::size_t at) const { return phrase_.substr(at); }

  // Whether the rest may follow most phrases of the callee, and not just the one that it read.
  bool is_general(const Move& move, const Sentence& after) {
    if (!study_.goes_on(move.from, move.label.sample + after)) return false;
    std::vector<Sentence> phrases = study_.probes(move.label.callee, max_marks + 3);
    std::erase(phrases, move.label.sample);
    std::ranges::reverse(phrases);
    int lead = 0;
    for (const Sentence& phrase :
         std::span(phrases).first(std::min<std::size_t>(phrases.size(), 3))) {
      if (std::abs(lead += study_.goes_on(move.from, phrase + after) ? 1 : -1) == 2) break;
    }
    return lead >= 0;
  }

  // As a rule, the state that the hypothesis gets furthest with is the one.
  bool leap() {
    const Chart chart(network_, state_, phrase_);
    std::size_t read = chart.reached();
    while (chart.states_at(read).empty()) --read;
    std::vector<Move> moves;
    for (const Chart::Item& item : read == 0 ? std::span<const Chart::Item>() : chart.items(read)) {
      if (item.origin == Chart::outside) moves.push_back(chart.move_to(item));
    }
    std::ranges::stable_partition(moves, [](const Move& move) { return move.label.is_call(); });
    for (const Move& move : moves) {
      if (!study_.goes_on(move.to, rest(read)) ||
          (move.label.is_call() && !is_general(move, rest(read))))
        continue;
      state_ = move.to;
      at_ = read;
      return true;
    }
    return false;
  }

  bool step() {
    std::vector<Step> steps;
    for (const Edge& edge : at_ < phrase_.size() ? network_[state_].edges : std::vector<Edge>()) {
      const Move move{state_, edge.label, edge.to};
      if (edge.label.reads(phrase_[at_])) steps.push_back({move, {phrase_[at_]}});
      if (!edge.label.is_call()) continue;
      for (const std::size_t length : lengths(edge.label.callee))
        steps.push_back({move, phrase_.substr(at_, length)});
    }
    std::ranges::stable_sort(steps, std::greater{}, [](const Step& one) {
      return std::pair(one.text.size(), one.move.label.is_call());
    });
    for (Step& next : steps) {
      const Label& label = next.move.label;
      const Sentence after = rest(at_ + next.text.size());
      if (label.is_call() && !is_general(next.move, after)) continue;
      const std::size_t length = next.text.size();
      if (label.is_call()) next.text = label.sample;
      if (!study_.goes_on(next.move.to, after)) {
        split(study_, next, after);
      }
      const Edge* edge = label.is_call() ? network_.call(state_, label.callee)
                                         : network_.reader(state_, next.text[0]);
      if (edge == nullptr) continue;
      state_ = edge->to;
      at_ += length;
      return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<std::size_t> lengths(NonterminalId callee) const {
    std::vector<std::size_t> found;
    if (!network_.may_start(callee, phrase_[at_])) return found;
    const Chart chart(network_, network_.rule(callee).start, Span(phrase_).substr(at_));
    for (std::size_t length = chart.reached(); length > 0; --length) {
      if (chart.ends_at(length)) found.push_back(length);
    }
    return found;
  }

  // What stands in brackets is a nonterminal from the start. It cannot leak, and once it is one,
  // the automaton around it stays small.
  Label new_group(const Context& place, const Sentence& group) {
    for (const NonterminalId known : rules_) {
      if (!network_.rule(known).anchored || network_.rule(known).bracket != group.front() ||
          network_.call(state_, known) != nullptr || !study_.fits(known, group) ||
          !study_.takes_call(rule_, place, known, call_probes))
        continue;
      study_.lessons.push_back({known, group});
      return study_.call_of(known);
    }
    const Context outer = study_.contexts(rule_, phrase_).front();
    const NonterminalId rule =
        network_.add_rule({{outer.left + place.left, place.right + outer.right}});
    network_.rule_notes(rule).bracket = group.front();
    network_.rule_notes(rule).closer = group.back();
    Extender(study_, rule, group).branch();
    network_.settle();
    return {rule, {}, network_[network_.rule(rule).start].exit};
  }

  // The next label after the text `before`: a call where one fits, and otherwise a token.
  Label read_label(const Sentence& before, bool first) {
    const Alphabet& alphabet = network_.alphabet();
    const bool in_group = network_.rule(rule_).bracket != none;
    std::vector<std::pair<std::size_t, NonterminalId>> calls;
    for (const NonterminalId callee : rules_) {
      for (const std::size_t length : lengths(callee)) {
        if (!(first && network_.call(state_, callee) != nullptr) &&
            may_call(study_, rule_, before, callee, at_ + length == phrase_.size()))
          calls.emplace_back(length, callee);
      }
    }
    std::ranges::stable_sort(calls, std::greater{}, [](const auto& call) { return call.first; });
    for (const auto& [length, callee] :
         std::span(calls).first(std::min<std::size_t>(calls.size(), 8))) {
      const std::optional<Label> call =
          fitting_call(study_, rule_, {before, rest(at_ + length)}, callee, call_probes);
      if (!call) continue;
      at_ += length;
      return *call;
    }
    if (alphabet.characters || alphabet[phrase_[at_]].closer == none || (at_ == 0 && in_group))
      return Label::of(phrase_[at_++]);
    std::size_t length = 2;
    while (!alphabet.balanced(Span(phrase_).substr(at_, length))) ++length;
    at_ += length;
    return new_group({before, rest(at_)}, phrase_.substr(at_ - length, length));
  }

  // A state that derives the rest, and that the oracle does not tell from the text `before`.
  StateId find_target(const Sentence& before, const Label& label, std::vector<StateId> candidates) {
    constexpr std::size_t max_candidates = 4;
    // A state whose way on is derived here already would only add a second derivation.
    std::erase_if(candidates, [&](StateId id) {
      return network_.is_scoped(network_[id].access) ||
             (network_[id].exit != rest(at_) &&
              derives(network_, rule_, before + network_[id].exit));
    });
    std::ranges::stable_sort(candidates, std::greater{}, [&](StateId id) {
      const bool alike =
          std::ranges::any_of(network_[id].arrivals, [&](const State::Arrival& arrival) {
            const Label& other = network_[arrival.from].edges[arrival.edge].label;
            return label.is_call() ? other.callee == label.callee : other.reads(label.sample[0]);
          });
      return std::tuple(alike, arrives_beside(id), network_[id].arrivals.size());
    });
    if (candidates.size() > max_candidates) candidates.resize(max_candidates);
    for (const StateId id : candidates) {
      if (is_poorer(id, before)) continue;
      // A state that leads back here would make a loop, which must hold for a second turn.
      bool loops = false;
      for (StateId on = state_; on != none; on = network_[on].parent) loops = loops || on == id;
      if (loops && !study_.fits(rule_, join(before, Span(before).substr(network_[id].access.size()),
                                            rest(at_))))
        continue;
      if (may_enter(study_, before, id) && agrees_on_marks(study_, before, id)) return id;
    }
    return none;
  }

  // Whether the state reads as tokens what is the start of a whole kind of phrase here.
  bool is_poorer(StateId id, const Sentence& before) {
    if (at_ == phrase_.size() || std::ranges::any_of(network_[id].edges, [&](const Edge& edge) {
          return edge.label.is_call() && network_.rule(edge.label.callee).bracket == none &&
                 network_.may_start(edge.label.callee, phrase_[at_]);
        }))
      return false;
    return std::ranges::any_of(rules_, [&](NonterminalId callee) {
      const std::vector<std::size_t> found =
          network_.rule(callee).voters.empty() ? std::vector<std::size_t>() : lengths(callee);
      return !found.empty() &&
             may_call(study_, rule_, before, callee, at_ + found[0] == phrase_.size()) &&
             fitting_call(study_, rule_, {before, rest(at_ + found[0])}, callee, call_probes);
    });
  }

  [[nodiscard]] bool arrives_beside(StateId id) const {
    return std::ranges::count(network_[state_].edges, id, &Edge::to) > 0;
  }

  void branch() {
    rules_ = study_.rules_by_size();
    const Chart backward = Chart::backward(network_, rule_, phrase_);
    const std::size_t begin = at_;
    std::vector<Label> labels;
    std::vector<Sentence> accesses;
    StateId target = none;
    for (Sentence before = network_[state_].access; target == none && at_ < phrase_.size();) {
      labels.push_back(read_label(before, labels.empty()));
      accesses.push_back(before += labels.back().sample);
      target = find_target(before, labels.back(), backward.states_at(phrase_.size() - at_));
    }
    note_chunk(begin, target);
    for (std::size_t at = 0; at < labels.size(); ++at) {
      const bool last = at + 1 == labels.size();
      const StateId next =
          last && target != none ? target : network_.add_state(rule_, accesses[at]);
      if (last && target == none) network_.set_final(next, true);
      network_.connect(std::exchange(state_, next), labels[at], next);
    }
  }

  void note_chunk(std::size_t begin, StateId target) {
    Chunk chunk{phrase_.substr(begin, at_ - begin)};
    if (chunk.phrase.size() < 2 || !network_.alphabet().balanced(chunk.phrase) ||
        (begin == 0 && network_.rule(rule_).bracket != none))
      return;
    if (begin > 0) chunk.before = phrase_[begin - 1];
    if (at_ < phrase_.size()) chunk.after = phrase_[at_];
    for (const Edge& rival : network_[state_].edges) {
      if (rival.to == target && !derives_after(network_, state_, rest(at_)))
        chunk.displaced += rival.label.sample[0];
    }
    add_once(study_.evidence.chunks, chunk);
  }

  Study& study_;
  Network& network_;
  NonterminalId rule_;
  const Sentence& phrase_;
  StateId state_;
  std::size_t at_ = 0;
  std::vector<NonterminalId> rules_;
};

}  // namespace

void extend(Study& study, NonterminalId rule, const Sentence& phrase) {
  Extender(study, rule, phrase).run();
}

}  // namespace gramlearn::learning
