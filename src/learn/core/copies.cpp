#include "learn/core/copies.hpp"

#include "learn/core/region.hpp"
#include "learn/core/split.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

std::size_t count_derived(const Network& network, NonterminalId rule,
                          const std::vector<Sentence>& phrases) {
  return std::ranges::count_if(
      phrases, [&](const Sentence& phrase) { return derives(network, rule, phrase); });
}

// Copies of brackets that have little in common have little to teach each other.
void adopt(Network& network, NonterminalId copy, NonterminalId original, bool akin) {
  network.rule_notes(copy).bracket = network.rule(original).bracket;
  network.rule_notes(copy).closer = network.rule(original).closer;
  if (akin) network.rule_notes(copy).family = network.rule(original).family;
}

}  // namespace

std::vector<Move> distinct_callers(const Network& network, NonterminalId rule) {
  std::vector<Move> calls = network.callers(rule);
  std::vector<StateId> targets;
  std::erase_if(calls, [&](const Move& call) { return !add_once(targets, call.to); });
  return calls;
}

Poll poll(Study& study, NonterminalId rule, const Context& place, NonterminalId callee) {
  const Study::Forgiving forgiving(study);
  Poll votes;
  // Marks are the oddest phrases, so they vote last.
  std::vector<Sentence> phrases = study.network.alphabet().characters
                                      ? study.probes(callee, call_probes + 2)
                                      : study.usual_probes(callee, call_probes + 2);
  const Sentence sample = study.call_of(callee).sample;
  std::ranges::rotate(phrases, std::ranges::find(phrases, sample));
  for (Sentence& phrase : phrases) {
    (study.fits(rule, place.around(phrase)) ? votes.taken : votes.refused)
        .push_back(std::move(phrase));
    if (votes.refused.size() >= votes.taken.size() + 2) break;
  }
  return votes;
}

bool takes_fragments(Study& study, NonterminalId rule, const Context& place, NonterminalId callee) {
  if (!study.network.alphabet().characters) return false;
  int lead = 0;
  for (const Sentence& phrase : study.probes(callee, 2 * call_probes)) {
    for (const Sentence& fragment : {phrase.substr(1), phrase.substr(0, phrase.size() - 1)}) {
      if (fragment.empty() || derives(study.network, callee, fragment) ||
          study.fits(callee, fragment))
        continue;
      if (std::abs(lead += study.fits(rule, place.around(fragment)) ? 1 : -1) == 4) return lead > 0;
    }
  }
  return lead > 0;
}

std::optional<Label> fitting_call(Study& study, NonterminalId rule, const Context& place,
                                  NonterminalId callee, std::size_t count) {
  if (!study.takes_witness(rule, place, callee)) return std::nullopt;
  Label label = study.call_of(callee);
  if (study.takes_call(rule, place, callee, count))
    return takes_fragments(study, rule, place, callee) ? std::nullopt : std::optional(label);
  label.partial =
      study.stage == Study::Stage::growing && study.network.rule(callee).bracket == none &&
      !study.network.alphabet().characters && study.fits(rule, place.around(label.sample)) &&
      poll(study, rule, place, callee).is_well_taken();
  return label.partial ? std::optional(label) : std::nullopt;
}

NonterminalId narrower(Study& study, NonterminalId rule, const Context& place, NonterminalId callee,
                       const Poll& votes) {
  // Past this, a fault is not of the kind that more copies would mend.
  constexpr std::size_t max_copies = 5;
  Network& network = study.network;
  const Nonterminal& original = network.rule(callee);
  const Nonterminal& origin = network.rule(original.family);
  const auto loses_nothing = [&](NonterminalId other) {
    std::vector<Sentence> lacked = study.probes(callee, none);
    std::erase_if(lacked, [&](const Sentence& phrase) { return derives(network, other, phrase); });
    std::ranges::stable_sort(lacked, {}, [&](const Sentence& phrase) {
      return study.oddity(phrase) + 0.1 * static_cast<double>(phrase.size());
    });
    if (lacked.size() > 6 * call_probes) lacked.resize(6 * call_probes);
    return std::ranges::none_of(
        lacked, [&](const Sentence& phrase) { return study.fits(rule, place.around(phrase)); });
  };
  std::size_t copies = 0;
  for (const NonterminalId other : study.rules_by_size()) {
    copies += network.rule(other).family == original.family ? 1 : 0;
    if (other != callee && other != rule && network.rule(other).bracket == original.bracket &&
        count_derived(network, other, votes.refused) == 0 &&
        5 * count_derived(network, other, votes.taken) >= 4 * votes.taken.size() &&
        loses_nothing(other) && study.takes_call(rule, place, other, 2 * call_probes))
      return other;
  }
  if (copies >= max_copies) return none;
  std::vector<Context> contexts;
  for (const Context& outer : network.rule(rule).contexts) {
    const Context context{outer.left + place.left, place.right + outer.right};
    if (contexts.empty() || std::ranges::any_of(votes.refused, [&](const Sentence& phrase) {
          return study.valid(contexts[0].around(phrase)) && !study.valid(context.around(phrase));
        }))
      contexts.push_back(context);
  }
  const Region whole = all_of(network, callee);
  const Region region = explore(study, original.start, whole.finals, contexts);
  if (region.finals.empty()) return none;
  // One place alone leaks.
  if (original.bracket == none)
    contexts.push_back(origin.voters.empty() ? origin.contexts.front() : origin.voters.front());
  const NonterminalId copy = copy_out(network, region, contexts);
  network.rule_notes(copy).exact = study.stage == Study::Stage::pruning;
  adopt(network, copy, callee,
        original.bracket == none ||
            (4 * region.moves.size() >= 3 * whole.moves.size() && whole.moves.size() > 6));
  return network[network.rule(copy).start].edges.empty() ? none : copy;
}

void change_callee(Study& study, const Move& call, NonterminalId callee) {
  Network& network = study.network;
  Label label = study.call_of(callee);
  if (derives(network, callee, call.label.sample)) label.sample = call.label.sample;
  label.partial = call.label.partial && study.stage == Study::Stage::growing;
  network.disconnect(call.from, call.label);
  if (network.rule(callee).start == call.from && network[call.to].edges.empty())
    return;  // it would say that x is x
  if (const Edge* known = network.call(call.from, callee); known == nullptr) {
    network.connect(call.from, label, call.to);
    return;
  }
  for (const Way& way : ways_from(network, call.to, 12)) {
    study.lessons.push_back({network[call.from].owner,
                             join(network[call.from].access, label.sample, way.text(network))});
  }
  study.lessons.push_back({network[call.from].owner,
                           join(network[call.from].access, label.sample, network[call.to].exit)});
}

bool widen_group(Study& study, const Move& call, const Sentence& phrase) {
  Network& network = study.network;
  const NonterminalId owner = network[call.from].owner;
  const NonterminalId callee = call.label.callee;
  const Context place{network[call.from].access, network[call.to].exit};
  if (!study.has_shape(callee, phrase) || !study.fits(owner, place.around(phrase)) ||
      !may_enter(study, place.left + phrase, call.to))
    return false;
  for (const NonterminalId other : study.rules_by_size()) {
    if (derives(network, other, phrase) && network.call(call.from, other) == nullptr &&
        study.takes_call(owner, place, other, call_probes))
      return false;
  }
  const Context outer = study.contexts(owner, place.around(phrase)).front();
  const Region whole = all_of(network, callee);
  const NonterminalId copy =
      copy_out(network, whole, {{outer.left + place.left, place.right + outer.right}});
  adopt(network, copy, callee, whole.moves.size() > 6);
  network.rule_notes(copy).marks = {phrase};
  std::map<StateId, int> votes;  // by target
  for (const Move& other : network.callers(callee)) {
    int& vote = votes[other.to];
    const Sentence sentence = network.context_of(other).around(phrase);
    if (std::abs(vote) < 2) vote += study.valid(sentence) ? 1 : -1;
    if (other.to == call.to ? vote > 0 || other.from == call.from
                            : vote > 0 && !network.is_scoped(sentence) &&
                                  may_enter(study, network[other.from].access + phrase, other.to))
      change_callee(study, other, copy);
  }
  network.settle();
  return true;
}

bool join_equal_rules(Study& study) {
  Network& network = study.network;
  const std::vector<NonterminalId> rules = study.rules_by_size();
  for (std::size_t second = 1; second < rules.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const NonterminalId kept = rules[first];
      const NonterminalId dropped = rules[second];
      const std::uint64_t key = key_of("joined", std::min(kept, dropped), std::max(kept, dropped));
      if (!network.rule(dropped).name.empty() || network.rule(dropped).anchored ||
          network.rule(kept).bracket != network.rule(dropped).bracket ||
          study.evidence.tried.contains(key) ||
          !derives(network, kept, network[network.rule(dropped).start].exit))
        continue;
      study.evidence.tried.insert(key);
      if (!study.takes_call(dropped, {}, kept, 2 * call_probes) ||
          !study.takes_call(kept, {}, dropped, 2 * call_probes))
        continue;
      for (const Sentence& phrase : study.probes(dropped, none))
        study.lessons.push_back({kept, phrase});
      for (const Move& call : network.callers(dropped)) change_callee(study, call, kept);
      network.settle();
      return true;
    }
  }
  return false;
}

}  // namespace gramlearn::learning
