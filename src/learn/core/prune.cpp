#include "learn/core/prune.hpp"

#include "learn/core/absorb.hpp"
#include "learn/core/blame.hpp"
#include "learn/core/check.hpp"
#include "learn/core/refute.hpp"

namespace gramlearn::learning {

Pruner::Pruner(Study& study) : study_(study), grown_(study.network), traffic_(study, grown_, SeedCounts(study)) {
  start_pruning(study);
}

void Pruner::repair(std::vector<Sentence> refused, std::size_t sample_size) {
  const Network& network = study_.network;
  std::ranges::stable_sort(refused, {}, &Sentence::size);
  study_.thrift.sightings = refused.size() > 12 ? 2 : 1;
  std::map<std::uint64_t, double> harms;  // the share of the sample that each move has spoiled
  const Judge valid = [&](const Sentence& sentence) { return study_.valid(sentence); };
  // Drops a move that does more harm, by this factor, than it is likely to do good.
  const auto drops = [&](const std::vector<Move>& suspects, double factor) {
    const auto excess = [&](const Move& move) {
      const double good = traffic_.flow(network[move.from].family, move.label);
      return harms[key_of(move.from, move.label.callee, move.label.tokens)] / (good + 0.001);
    };
    const auto worst = std::ranges::max_element(suspects, {}, excess);
    if (worst == suspects.end() || excess(*worst) < factor || study_.seeds_need(*worst)) return false;
    dropped_.push_back(*worst);
    study_.abandon(*worst);
    return true;
  };
  for (const Sentence& sentence : refused) {
    if (!study_.explains(sentence)) continue;
    const std::vector<Move> suspects = choices_at_fault(network, sentence, valid);
    for (const Move& move : suspects)
      harms[key_of(move.from, move.label.callee, move.label.tokens)] += 1 / static_cast<double>(sample_size);
    if (drops(suspects, 4)) continue;
    const std::uint64_t version = network.version();
    refute(study_, Network::root, sentence);
    consolidate(study_);
    if (network.version() == version) drops(suspects, 1.5);
  }
  replay(study_);
}

std::size_t Pruner::restore() {
  constexpr std::size_t max_asked = 500;
  std::vector<Sentence> lost;
  const auto offer = [&](Sentence sentence) {
    if (lost.size() < max_asked && !grown_.is_scoped(sentence) && study_.informant.is_normal(sentence) &&
        !study_.explains(sentence))
      lost.push_back(std::move(sentence));
  };
  // Each move that was not dropped on purpose, and then the likeliest combinations.
  Network meant = grown_;
  for (const Move& move : dropped_) {
    const StateId origin = study_.network[move.from].family;
    for (const StateId id : meant.live_states()) {
      if (id == move.from || meant[id].family == origin) meant.disconnect(id, move.label);
    }
  }
  meant.sweep();
  for (const Move& move : meant.live_moves()) offer(meant.context_of(move).around(move.label.sample));
  for (std::size_t draw = 0; draw < 10 * grown_.size(); ++draw) offer(traffic_.draw(study_.random));
  std::ranges::stable_sort(lost, {}, &Sentence::size);
  const std::vector<bool> valid = study_.informant.valid(lost);
  std::size_t restored = 0;
  for (std::size_t at = 0; at < lost.size(); ++at)
    restored += valid[at] && learn_sentence(study_, lost[at]) ? 1 : 0;
  return restored;
}

}  // namespace gramlearn::learning
