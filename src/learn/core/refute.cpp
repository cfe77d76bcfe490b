// Learning from a negative example.
//
// The derivation is made plain, step by step, until only what the refusal needs is left. A phrase
// that does not fit its own nonterminal leads one level down (Angluin's diagnosis); otherwise a
// bisection along the path finds one unsound edge. It gets another target, or another callee.
// Deeper faults surface in the next diagnosis.
#include "learn/core/refute.hpp"

#include <optional>

#include "learn/core/blame.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/copies.hpp"
#include "learn/core/operand.hpp"
#include "learn/core/region.hpp"
#include "learn/core/scope.hpp"
#include "learn/core/split.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

class Refuter {
 public:
  Refuter(Study& study, NonterminalId rule, Path path)
      : study_(study), network_(study.network), rule_(rule), path_(std::move(path)) {}

  // Returns a phrase of a callee, if that is where the fault lies.
  std::optional<Lesson> simplify() {
    path_ = simplified(std::move(path_), [&](const Sentence& phrase) { return fits(phrase); });
    for (Step& step : path_) {
      const Label& label = step.move.label;
      if (!label.is_call()) continue;
      if (!study_.fits(label.callee, step.text)) return Lesson{label.callee, step.text};
    }
    return std::nullopt;
  }

  bool mend() {
    if (path_.empty()) {
      network_.set_final(network_.rule(rule_).start, false);
      return true;
    }
    if (is_out_of_order()) return false;
    // The rest is refused after the source of this step, and accepted after its target.
    std::size_t refused = 0;
    for (std::size_t accepted = path_.size(); accepted - refused > 1;) {
      const std::size_t middle = (refused + accepted) / 2;
      (study_.goes_on(path_[middle].move.from, text_of(std::span(path_).subspan(middle)))
           ? accepted
           : refused) = middle;
    }
    step_ = path_[refused];
    const Move& move = step_.move;
    before_ = network_[move.from].access;
    shorten_rest(refused + 1);
    // A fault that keeps coming back contradicts something else that the network must say.
    constexpr int max_times = 4;
    const std::uint64_t key = key_of(rule_, before_, step_.text, rest_);
    if (study_.evidence.times[key] >= max_times) return false;
    const bool by_callee = move.label.is_call() && fits(before_ + move.label.sample + rest_);
    if (move.label.is_call() && !by_callee) step_.text = move.label.sample;
    const bool left = !study_.affords_copies() && is_between_items();
    if (!left && (by_callee ? mend_call() : split(study_, step_, rest_))) {
      ++study_.evidence.times[key];
      return true;
    }
    if (study_.stage == Study::Stage::growing) study_.evidence.times[key] = max_times;
    return false;
  }

 private:
  bool fits(const Sentence& phrase) { return study_.fits(rule_, phrase); }

  // Whether two characters of running text only need to change places, as in [z-a]. Following that
  // would take a state for each.
  bool is_out_of_order() {
    const auto is_wide = [&](std::size_t step) {
      return path_[step].move.label.tokens.size() > 40;
    };
    for (std::size_t first = 0; first < path_.size() && network_.alphabet().characters; ++first) {
      for (std::size_t second = first + 2;
           second < std::min(path_.size(), first + 4) && is_wide(first); ++second) {
        Path changed = path_;
        changed[first].text = changed[second].text;
        if (!is_wide(second) || !fits(text_of(changed))) continue;
        changed[second].text = path_[first].text;
        if (fits(text_of(changed))) return true;
      }
    }
    return false;
  }

  // Whether the fault needs two items of a list that has no order, as a name that is declared twice
  // does. Following that would take a copy of the list for each thing to remember.
  bool is_between_items() {
    constexpr std::size_t hub = 7;
    const Sentence entry = before_ + step_.text;
    const Chart chart(network_, step_.move.to, rest_);
    for (std::size_t read = 0; read < rest_.size() && !network_.alphabet().characters; ++read) {
      for (const StateId id : chart.states_at(read)) {
        const State& state = network_[id];
        const Sentence first = entry + rest_.substr(0, read);
        // An item begins with a keyword, and the list may end before it.
        const auto keywords = std::ranges::count_if(state.edges, [&](const Edge& edge) {
          return network_.alphabet()[edge.label.sample[0]].role == Traits::Role::keyword;
        });
        const bool statements =
            is_between_statements(network_, id) ||
            std::ranges::any_of(state.edges, [&](const Edge& edge) {
              return edge.label.is_call() && !network_.rule(edge.label.callee).witnesses.empty();
            });
        if ((!statements && (state.edges.size() < hub || keywords < 4)) || state.exit.size() > 1 ||
            !network_.rule(rule_).voters.empty() || !fits(first + state.exit) ||
            !study_.goes_on(id, rest_.substr(read)))
          continue;
        const Chart next(network_, id, Span(rest_).substr(read));
        const Path path = next.accepted() ? next.path() : Path();
        if (path.empty()) return false;
        // An order between two kinds of item shows in their plainest forms, and only one way round.
        const Move& move = path[0].move;
        if (fits(first + move.label.sample + network_[move.to].exit)) return true;
        const std::map<StateId, Sentence> back = ways_to(network_, {id});
        return back.contains(move.to) && first.starts_with(state.access) &&
               !fits(join(state.access, move.label.sample, back.at(move.to),
                          first.substr(state.access.size()), state.exit));
      }
    }
    return false;
  }

  // Leaves by the first exit that still shows the fault.
  void shorten_rest(std::size_t first) {
    rest_ = text_of(std::span(path_).subspan(first));
    Sentence way;
    for (std::size_t at = first; at < path_.size(); way += path_[at++].text) {
      const Sentence rest = way + network_[path_[at].move.from].exit;
      if (rest == rest_) return;
      if (!fits(before_ + step_.text + rest) && study_.goes_on(step_.move.to, rest)) {
        rest_ = rest;
        return;
      }
    }
  }

  // The plainest phrase of the callee that the place still refuses.
  Sentence plainest_refused(NonterminalId callee, const Sentence& phrase, const Context& place,
                            int depth) {
    const Chart chart(network_, network_.rule(callee).start, phrase);
    if (!chart.accepted()) return phrase;
    const Path path = chart.path();
    for (const bool plain : {true, false}) {
      for (const Step& step : path) {
        const Context around{network_[step.move.from].access, network_[step.move.to].exit};
        const Sentence& text = plain ? step.move.label.sample : step.text;
        if (fits(place.around(around.around(text)))) continue;
        if (plain || !step.move.label.is_call() || depth == 0) return around.around(text);
        const Context inner{place.left + around.left, around.right + place.right};
        return around.around(plainest_refused(step.move.label.callee, text, inner, depth - 1));
      }
    }
    return phrase;
  }

  // Whether the phrase is refused for a token that is valid only inside certain calls.
  bool is_scoped(const Sentence& phrase, const Context& place) {
    const NonterminalId callee = step_.move.label.callee;
    const Context& outer = network_.rule(rule_).contexts.front();
    const Context outside{outer.left + place.left, place.right + outer.right};
    const Context& inside = network_.rule(callee).contexts.front();
    return std::ranges::any_of(lone_tokens(network_, phrase), [&](Token token) {
      return !has(outside.around({}), token) &&
             note_scope(study_, token, {callee, inside, outside, phrase});
    });
  }

  void relearn(const Sentence& phrase) { study_.lessons.push_back({rule_, phrase}); }

  bool mend_call() {
    const Move& move = step_.move;
    const NonterminalId callee = move.label.callee;
    const Context place{before_, rest_};
    if (move.label.partial && poll(study_, rule_, place, callee).is_mostly_taken()) return false;
    const Sentence phrase = step_.text = plainest_refused(callee, step_.text, place, 3);
    if (!study_.fits(callee, phrase)) return refute(study_, callee, phrase);
    promote(network_.rule_notes(callee).marks, phrase, max_marks);
    Poll votes = poll(study_, rule_, place, callee);
    add_once(votes.refused, phrase);
    const bool group = network_.rule(callee).bracket != none;
    if (drop_if_needless(study_, move)) return true;
    const std::vector<Way> ways = ways_from(network_, move.to, 1);
    if (fits(before_ + phrase + network_[move.to].exit)) {
      // The fault needs both this phrase and this way on. The way goes, unless an example brings it
      // back. Then it is too rare a fault to be worth mending, if there are many other ways.
      const bool first_time =
          study_.evidence.tried.insert(key_of("parted", callee, move.from, rest_)).second;
      if (!votes.is_mostly_taken() || (first_time && ways.size() > 2)) {
        for (const Sentence& taken :
             votes.is_mostly_taken() ? std::vector<Sentence>() : votes.taken)
          relearn(place.around(taken));
        return split(study_, step_, rest_);
      }
      if (ways.size() > 3) return false;
      relearn(before_ + phrase + network_[move.to].exit);
    } else if (is_scoped(phrase, place)) {
      return true;
    }
    // Brackets that only an analogy put here, and that hardly fit, are not worth a copy.
    if (group && !votes.is_well_taken() && !study_.examples_need(move)) {
      study_.abandon(move);
      return true;
    }
    // A small nonterminal is cheaper to spell out than to copy, while examples are generalised.
    const bool generalises =
        study_.stage == Study::Stage::growing || network_.alphabet().characters;
    const bool small = ((generalises && study_.probes(callee, none).size() < call_probes) ||
                        takes_fragments(study_, rule_, place, callee)) &&
                       distinct_callers(network_, callee).size() > 1;
    if (!group && (small || (!votes.is_mostly_taken() && study_.stage == Study::Stage::growing))) {
      for (const Sentence& probe : small ? study_.probes(callee, none) : votes.taken)
        relearn(place.around(probe));
      for (const Way& way : ways) relearn(before_ + move.label.sample + way.text(network_));
      network_.disconnect(move.from, move.label);
      return true;
    }
    return narrow_calls(phrase, place, votes);
  }

  bool narrow_calls(const Sentence& phrase, const Context& place, const Poll& votes) {
    const NonterminalId callee = step_.move.label.callee;
    std::vector<Move> refusing;
    std::vector<Move> taking;
    std::map<StateId, int> leads;  // by target
    for (const Move& call : network_.callers(callee)) {
      const Sentence sentence = network_.context_of(call).around(phrase);
      if (call.from == step_.move.from || network_.is_scoped(sentence)) continue;
      int& lead = leads[call.to];
      if (std::abs(lead) < 2) lead += study_.valid(sentence) ? 1 : -1;
      (lead < 0 ? refusing : taking).push_back(call);
    }
    Nonterminal& rule = network_.rule_notes(callee);
    const auto against =
        std::ranges::count_if(leads, [](const auto& lead) { return lead.second < 0; });
    // A phrase that most calls refuse should never have entered.
    if (rule.bracket == none && rule.voters.empty() && rule.contexts.size() < 4 && against >= 2 &&
        3 * (against + 1) >= 2 * (std::ssize(leads) + 1)) {
      for (const Context& outer : network_.rule(rule_).contexts) {
        const Context context{outer.left + place.left, place.right + outer.right};
        if (study_.valid(context.around(phrase))) continue;
        rule.contexts.push_back(context);
        for (const Move& call : taking)
          study_.lessons.push_back(
              {network_[call.from].owner,
               join(network_[call.from].access, phrase, network_[call.to].exit)});
        return true;
      }
    }
    if (study_.stage == Study::Stage::growing && rule.bracket == none) {
      refusing.push_back(step_.move);
      if (demote_separator(study_, callee, phrase, refusing, taking)) return true;
      for (Move& call : refusing) {
        call.label.partial = true;
        network_.connect(call.from, call.label, call.to);
      }
      return false;
    }
    if (study_.stage == Study::Stage::pruning && !network_.alphabet().characters &&
        !study_.affords_copies())
      return false;
    const NonterminalId narrowed = narrower(study_, rule_, place, callee, votes);
    if (narrowed == none) return false;
    std::vector<Sentence> lost = study_.probes(callee, none);
    std::erase_if(lost, [&](const Sentence& probe) { return derives(network_, narrowed, probe); });
    change_callee(study_, step_.move, narrowed);
    for (const Sentence& probe : lost) study_.lessons.push_back({narrowed, probe});
    for (const Sentence& taken : votes.taken) relearn(place.around(taken));
    // The others follow only if they lose nothing by it.
    for (const Move& call : refusing) {
      const Context context = network_.context_of(call);
      if (network_[call.from].owner != narrowed &&
          std::ranges::none_of(spread_of(lost, 3 * call_probes), [&](const Sentence& probe) {
            return study_.valid(context.around(probe));
          }))
        change_callee(study_, call, narrowed);
    }
    return true;
  }

  Study& study_;
  Network& network_;
  NonterminalId rule_;
  Path path_;
  Step step_;        // the unsound one
  Sentence before_;  // its source's access
  Sentence rest_;    // what is refused after it
};

bool mend_once(Study& study, Lesson fault) {
  for (int depth = 0; depth < 64; ++depth) {
    const Chart chart(study.network, study.network.rule(fault.rule).start, fault.phrase);
    if (!chart.accepted() || study.fits(fault.rule, fault.phrase)) return false;
    Refuter refuter(study, fault.rule, chart.path());
    const std::optional<Lesson> deeper = refuter.simplify();
    if (!deeper) return refuter.mend();
    fault = *deeper;
  }
  return false;
}

}  // namespace

bool refute(Study& study, NonterminalId rule, const Sentence& phrase) {
  constexpr int max_mends = 24;
  const Network& network = study.network;
  bool mended = true;
  for (int round = 0; mended && network.rule(rule).called && !network.is_scoped(phrase) &&
                      derives(network, rule, phrase);
       ++round) {
    mended = round < max_mends && mend_once(study, {rule, phrase});
    study.network.settle();
  }
  return mended;
}

}  // namespace gramlearn::learning
