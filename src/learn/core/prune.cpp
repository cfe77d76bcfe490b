#include "learn/core/prune.hpp"

#include "learn/core/absorb.hpp"
#include "learn/core/blame.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/check.hpp"
#include "learn/core/refute.hpp"

namespace gramlearn::learning {

Pruner::Pruner(Study& study)
    : study_(study), grown_(study.network), traffic_(study, grown_, SeedCounts(study)) {
  constexpr std::size_t draws = 500;
  start_pruning(study);
  for (std::size_t draw = 0; draw < draws; ++draw) add_once(guarded_, traffic_.draw(study.random));
}

bool Pruner::mend(const Sentence& sentence) {
  constexpr int tolerated = 2;
  if (is_spent()) return false;
  const Network before = study_.network;
  refute(study_, Network::root, sentence);
  consolidate(study_);
  if (study_.network.version() == before.version()) return false;
  const auto lost = std::ranges::stable_partition(
      guarded_, [&](const Sentence& one) { return study_.explains(one); });
  int losses = 0;
  for (auto one = lost.begin(); one != lost.end() && losses <= tolerated; ++one)
    losses += derives(before, Network::root, *one) && study_.valid(*one) ? 1 : 0;
  if (losses > tolerated) study_.go_back(before);
  if (losses <= tolerated) guarded_.erase(lost.begin(), lost.end());
  return losses <= tolerated;
}

void Pruner::repair(std::vector<Sentence> refused, std::size_t sample_size) {
  const Network& network = study_.network;
  std::ranges::stable_sort(refused, {}, &Sentence::size);
  study_.thrift.sightings = refused.size() > 12 ? 2 : 1;
  std::map<std::uint64_t, double> harms;  // the share of the sample that each move has spoiled
  const auto harm_of = [&](const Move& move) -> double& {
    return harms[key_of(move.from, move.label.callee, move.label.tokens)];
  };
  const Judge valid = [&](const Sentence& sentence) { return study_.valid(sentence); };
  // Drops a move that does more harm, by this factor, than it is likely to do good.
  const auto drops = [&](const std::vector<Move>& suspects, double factor) {
    const auto excess = [&](const Move& move) {
      const double good = traffic_.flow(network[move.from].family, move.label);
      return harm_of(move) / (good + 0.001);
    };
    const auto worst = std::ranges::max_element(suspects, {}, excess);
    if (worst == suspects.end() || excess(*worst) < factor || study_.seeds_need(*worst))
      return false;
    dropped_.push_back(*worst);
    study_.abandon(*worst);
    return true;
  };
  for (const Sentence& sentence : refused) {
    if (!study_.explains(sentence)) continue;
    const std::vector<Move> suspects = choices_at_fault(study_, sentence, valid);
    if (std::ranges::any_of(suspects,
                            [&](const Move& move) { return drop_if_needless(study_, move); })) {
      consolidate(study_);
      continue;
    }
    for (const Move& move : suspects) harm_of(move) += 1 / static_cast<double>(sample_size);
    if (drops(suspects, 4)) continue;
    if (!mend(sentence)) drops(suspects, 1.5);
  }
  replay(study_);
}

Sentence spoilers(const Study& study, std::span<const Sentence> valid,
                  std::span<const Sentence> refused) {
  Sentence found;
  const auto size = static_cast<double>(valid.size() + refused.size());
  for (Token token = 0; token < study.network.alphabet().size(); ++token) {
    const auto uses = [&](std::span<const Sentence> sample) {
      return static_cast<double>(
          std::ranges::count_if(sample, [&](const Sentence& one) { return has(one, token); }));
    };
    const double failures = study.oddity({&token, 1}) > 0 ? uses(refused) : 0;
    if (failures < 8) continue;
    const double all = failures + uses(valid);
    const double otherwise = (static_cast<double>(refused.size()) - failures) / (size - all + 1);
    // Any token is likelier in a long sample, and so is a fault.
    if (failures / all > 0.7 + 0.3 * otherwise && failures - all * otherwise > 0.015 * size)
      found += token;
  }
  return found;
}

void Pruner::ban_tokens(std::span<const Sentence> valid, std::span<const Sentence> refused) {
  const Sentence earlier = std::exchange(suspects_, spoilers(study_, valid, refused));
  for (const Token token : suspects_) {
    if (!has(earlier, token) || !add_once(study_.evidence.banned, token)) continue;
    for (const StateId id : study_.network.live_states()) {
      const Edge* edge = study_.network[id].alive ? study_.network.reader(id, token) : nullptr;
      if (edge != nullptr) study_.abandon({id, Label::of(token), edge->to});
    }
  }
}

std::size_t Pruner::restore() {
  constexpr std::size_t max_asked = 500;
  std::vector<Sentence> lost;
  const auto offer = [&](Sentence sentence) {
    if (lost.size() < max_asked && !grown_.is_scoped(sentence) &&
        sentence.find_first_of(study_.evidence.banned) == Span::npos &&
        study_.informant.is_normal(sentence) && !study_.explains(sentence))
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
  for (const Move& move : meant.live_moves())
    offer(meant.context_of(move).around(move.label.sample));
  for (std::size_t draws = 10 * grown_.size(); draws > 0; --draws)
    offer(traffic_.draw(study_.random));
  std::ranges::stable_sort(lost, {}, &Sentence::size);
  const std::vector<bool> valid = study_.informant.valid(lost);
  std::size_t restored = 0;
  for (std::size_t at = 0; at < lost.size(); ++at)
    restored += valid[at] && !is_spent() && learn_sentence(study_, lost[at]) ? 1 : 0;
  return restored;
}

}  // namespace gramlearn::learning
