// The phrase is read from both ends, and what lies between is the gap.
#include "learn/core/gap.hpp"

#include <set>
#include <tuple>

#include "learn/core/copies.hpp"
#include "learn/core/extend.hpp"
#include "learn/core/operand.hpp"
#include "learn/core/scope.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// The hypothesis derives the sentence with this nonterminal in the place of [begin, end).
struct Hole {
  NonterminalId rule;
  std::size_t begin;
  std::size_t end;
  Move call;  // none for the outermost
};

class GapCloser {
 public:
  GapCloser(Study& study, NonterminalId top, const Sentence& sentence)
      : study_(study), network_(study.network), top_(top), sentence_(sentence) {}

  void run() {
    std::vector<Hole> holes = find_holes();
    std::ranges::reverse(holes);
    std::ranges::stable_sort(holes, {}, [](const Hole& hole) { return hole.end - hole.begin; });
    for (const Hole& hole : holes) {
      const Sentence phrase = sentence_.substr(hole.begin, hole.end - hole.begin);
      if (&hole == &holes.back() || is_scoped(hole, phrase) || holds(hole.rule, phrase)) {
        teach(hole.rule, phrase);
        return;
      }
      if (network_.rule(hole.rule).bracket != none && widen_group(study_, hole.call, phrase))
        return;
    }
  }

 private:
  [[nodiscard]] std::vector<Hole> find_holes() const {
    constexpr std::size_t max_holes = 64;
    const Chart forward(network_, network_.rule(top_).start, sentence_);
    const Chart backward = Chart::backward(network_, top_, sentence_);
    const std::size_t size = sentence_.size();
    std::vector<Hole> holes{{top_, 0, size}};
    std::set<std::tuple<NonterminalId, std::size_t, std::size_t>> seen;
    for (std::size_t next = 0; next < holes.size() && holes.size() < max_holes; ++next) {
      const Hole hole = holes[next];
      const auto states_at = [&](const Chart& chart, std::size_t read, std::size_t origin) {
        std::vector<StateId> found;
        for (const Chart::Item& item : chart.items(read)) {
          if (network_[item.state].owner == hole.rule &&
              item.origin == (next == 0 ? Chart::outside : origin))
            found.push_back(item.state);
        }
        return found;
      };
      // The chart predicts only the calls that can read the next token.
      const auto lefts = [&](std::size_t at) {
        return at == hole.begin ? std::vector{network_.rule(hole.rule).start}
                                : states_at(forward, at, hole.begin);
      };
      for (std::size_t begin = hole.begin; begin < hole.end; ++begin) {
        const std::vector<StateId> sources = lefts(begin);
        for (std::size_t end = begin + 1; end <= hole.end && !sources.empty(); ++end) {
          const std::vector<StateId> targets = states_at(backward, size - end, size - hole.end);
          for (const StateId from : targets.empty() ? targets : sources) {
            for (const Edge& edge : network_[from].edges) {
              if (edge.label.is_call() && has(targets, edge.to) &&
                  seen.emplace(edge.label.callee, begin, end).second)
                holes.push_back({edge.label.callee, begin, end, {from, edge.label, edge.to}});
            }
          }
        }
      }
    }
    return holes;
  }

  // Two items fit wherever one item of a list does, but a given rule is to keep its meaning.
  [[nodiscard]] bool is_pair(NonterminalId rule, Span phrase) const {
    const Chart chart(network_, network_.rule(rule).start, phrase);
    for (std::size_t cut = 1; cut < phrase.size() && cut <= chart.reached(); ++cut) {
      if (chart.ends_at(cut) && derives(network_, rule, phrase.substr(cut))) return true;
    }
    return false;
  }

  // Beyond the defining contexts, most of a few calls must take the phrase too.
  bool holds(NonterminalId rule, const Sentence& phrase) {
    const Nonterminal& callee = network_.rule(rule);
    if (!study_.is_normal(rule, phrase) || (!callee.name.empty() && is_pair(rule, phrase)))
      return false;
    if (!callee.voters.empty() && !network_.is_scoped(phrase))
      return is_operand(study_, rule, phrase);
    if (callee.retired || !study_.fits(rule, phrase)) return false;
    if (network_.is_scoped(phrase) || callee.bracket != none) return true;
    const Study::Forgiving forgiving(study_);
    int lead = 1;
    for (const Move& call : spread_of(distinct_callers(network_, rule), 4)) {
      const Sentence sentence = network_.context_of(call).around(phrase);
      if (!network_.is_scoped(sentence) && std::abs(lead += study_.valid(sentence) ? 1 : -1) == 3)
        break;
    }
    return lead >= 0;
  }

  // Whether the phrase opens with a new keyword that is valid only inside certain calls.
  bool is_scoped(const Hole& hole, const Sentence& phrase) {
    const Alphabet& alphabet = network_.alphabet();
    const bool group = network_.rule(hole.rule).bracket != none;
    if (alphabet.characters || top_ != Network::root || !alphabet.balanced(phrase) ||
        (group && !study_.has_shape(hole.rule, phrase)) || network_.is_scoped(phrase))
      return false;
    const Token word = phrase[group ? 1 : 0];
    const auto reads = [&](StateId id) {
      const Edge* edge = network_.reader(id, word);
      return edge != nullptr && !network_.takes_any_word(edge->label);
    };
    // It may have been spelled out in a few places before one shows its scope.
    if (alphabet[word].role != Traits::Role::keyword ||
        std::ranges::count_if(network_.live_states(), reads) >
            (network_.rule(hole.rule).voters.empty() ? 0 : 3) ||
        std::ranges::any_of(network_.rule(hole.rule).states, reads))
      return false;
    const std::vector<Context> contexts = network_.rule(hole.rule).contexts;
    const auto outside = std::ranges::find_if(
        contexts, [&](const Context& context) { return !study_.valid(context.around(phrase)); });
    const Context inside{sentence_.substr(0, hole.begin), sentence_.substr(hole.end)};
    return outside != contexts.end() &&
           note_scope(study_, word, {hole.rule, inside, *outside, phrase});
  }

  void teach(NonterminalId rule, const Sentence& phrase) {
    extend(study_, rule, phrase);
    for (const NonterminalId other : network_.live_rules()) {
      if (other != rule && study_.stage != Study::Stage::pruning &&
          network_.rule(other).family == network_.rule(rule).family)
        study_.lessons.push_back({other, phrase});
    }
  }

  Study& study_;
  Network& network_;
  NonterminalId top_;
  const Sentence& sentence_;
};

}  // namespace

void close_gaps(Study& study, NonterminalId rule, const Sentence& phrase) {
  constexpr int max_steps = 8;
  for (int step = 0; step < max_steps && !derives(study.network, rule, phrase); ++step) {
    GapCloser(study, rule, phrase).run();
  }
}

}  // namespace gramlearn::learning
