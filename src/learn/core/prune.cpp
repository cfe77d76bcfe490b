#include "learn/core/prune.hpp"

#include <ranges>

#include "learn/core/absorb.hpp"
#include "learn/core/blame.hpp"
#include "learn/core/calls.hpp"
#include "learn/core/check.hpp"
#include "learn/core/refute.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {

namespace {

// The share of the move's usual phrases that are valid, and that nothing else derives.
double share_needed(Study& study, const Move& move) {
  const Network& network = study.network;
  const State& from = network[move.from];
  const Edge* edge = network.edge_for(move.from, move.label);
  std::vector<Sentence> rests;
  for (const Sentence& probe :
       move.label.is_call() ? study.usual_probes(move.label.callee, 6) : std::vector<Sentence>())
    rests.push_back(probe + network[move.to].exit);
  for (const Way& way : spread_of(ways_from(network, move.to, 4), 4))
    rests.push_back(move.label.sample + way.text(network));
  const auto needed = std::ranges::count_if(rests, [&](const Sentence& rest) {
    return !Chart(network, network.rule(from.owner).start, from.access + rest, edge).accepted() &&
           (network.is_scoped(from.access + rest) || study.goes_on(move.from, rest));
  });
  return (static_cast<double>(needed) + 0.2) / (static_cast<double>(rests.size()) + 0.2);
}

}  // namespace

Pruner::Pruner(Study& study)
    : study_(study), grown_(study.network), traffic_(study, grown_, SeedCounts(study)) {
  constexpr std::size_t draws = 500;
  start_pruning(study);
  for (std::size_t draw = 0; draw < draws; ++draw) add_once(guarded_, traffic_.draw(study.random));
}

bool Pruner::mend(const Sentence& sentence, double harm) {
  constexpr int tolerated = 2;
  if (is_spent()) return false;
  const Network before = study_.network;
  const std::size_t scoped = study_.evidence.scoped.size();
  refute(study_, Network::root, sentence);
  consolidate(study_);
  if (study_.evidence.scoped.size() > scoped) return true;
  if (study_.network.version() == before.version()) return false;
  // A large copy is hard to read, and lacks more than any guard shows.
  const auto size = static_cast<double>(before.size());
  bool kept = static_cast<double>(study_.network.size()) <= size + 8 + 12 * harm * size;
  if (kept) {
    const auto lost = std::ranges::stable_partition(
        guarded_, [&](const Sentence& one) { return study_.explains(one); });
    int losses = 0;
    for (auto one = lost.begin(); one != lost.end() && losses <= tolerated; ++one)
      losses += derives(before, Network::root, *one) && study_.valid(*one) ? 1 : 0;
    kept = losses <= tolerated;
    if (kept) guarded_.erase(lost.begin(), lost.end());
  }
  if (!kept) study_.go_back(before);
  return kept;
}

Pruner::Charge& Pruner::charge_of(const Move& move) {
  return charges_[key_of(move.from, move.label.callee, move.label.tokens)];
}

// One sighting says little.
double Pruner::harm_of(const Move& move) {
  return std::max(charge_of(move).faults - 0.5, 0.0) / sampled_;
}

double Pruner::excess_of(const Move& move) {
  const Network& network = study_.network;
  if (!network[move.from].reached || network.edge_for(move.from, move.label) == nullptr) return 0;
  double good = traffic_.flow(network[move.from].family, move.label);
  // Other ways may derive what is valid in it, which is worth asking once it has done some harm.
  if (charge_of(move).faults > 2.5 && good < 30 * harm_of(move)) good *= share_needed(study_, move);
  return harm_of(move) / (good + 0.0005);
}

void Pruner::treat(const Sentence& sentence, const std::vector<Move>& suspects) {
  if (std::ranges::any_of(suspects,
                          [&](const Move& move) { return drop_if_needless(study_, move); }))
    return consolidate(study_);
  const auto worst =
      std::ranges::max_element(suspects, {}, [&](const Move& move) { return excess_of(move); });
  if (worst == suspects.end()) {
    mend(sentence, 0);
    return;
  }
  // Drops the move if it does more harm, by this factor, than it is likely to do good.
  const auto drops = [&](double factor) {
    if (excess_of(*worst) < factor || study_.seeds_need(*worst)) return false;
    dropped_.push_back(*worst);
    study_.abandon(*worst);
    return true;
  };
  if (drops(4)) return;
  constexpr int max_failures = 3;
  if (charge_of(*worst).failed_mends < max_failures &&
      mend(sentence, std::ranges::max(suspects | std::views::transform([&](const Move& move) {
                                        return harm_of(move);
                                      }))))
    return;
  ++charge_of(*worst).failed_mends;
  drops(1.5);
}

void Pruner::repair(std::vector<Sentence> refused, std::size_t sample_size) {
  // Earlier samples count for less, since much has been mended.
  sampled_ = sampled_ / 2 + static_cast<double>(sample_size);
  for (auto& [key, charge] : charges_) charge = {charge.faults / 2, charge.failed_mends / 2};
  std::ranges::stable_sort(refused, {}, &Sentence::size);
  const Judge valid = [&](const Sentence& sentence) { return study_.valid(sentence); };
  std::vector<std::vector<Move>> suspects;
  for (const Sentence& sentence : refused) {
    for (const Move& move : suspects.emplace_back(choices_at_fault(study_, sentence, valid)))
      charge_of(move).faults += 1;
  }
  for (std::size_t at = 0; at < refused.size(); ++at) {
    if (study_.explains(refused[at]) && !study_.network.is_scoped(refused[at]))
      treat(refused[at], suspects[at]);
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
