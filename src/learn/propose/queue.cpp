#include "learn/propose/queue.hpp"

#include "learn/core/absorb.hpp"
#include "learn/core/check.hpp"
#include "learn/propose/finish.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t batch_size = 32;
// Most sentences are finished within these queries. Longer searches wait for the cheaper guesses.
constexpr std::uint64_t first_allowance = 60;
// However many have failed, a known token at a state of its own is never less likely than this.
constexpr double least_chance = 0.006;

// A probe that fails rules out every guess that starts with its token, and one that holds may
// bring a whole construct. Over characters, a link or the rest of a range is worth many single
// members of a label.
double worth_of(Guess::Kind kind, double prior, const Alphabet& alphabet) {
  if (alphabet.characters && (kind == Guess::Kind::link || kind == Guess::Kind::end)) return 20;
  if (alphabet.characters && kind == Guess::Kind::swap) return prior >= 0.05 ? 40 : 1;
  return kind == Guess::Kind::probe || kind == Guess::Kind::doubt || kind == Guess::Kind::end
             ? 12
             : (kind == Guess::Kind::recast ? 6 : 1);
}

std::uint64_t count_tokens(const Network& network) {
  absl::flat_hash_set<Token> used;
  for (const StateId id : network.live_states()) {
    for (const Edge& edge : network[id].edges)
      used.insert(edge.label.tokens.begin(), edge.label.tokens.end());
  }
  return used.size();
}

std::uint64_t place_key(const Network& network, const Place& place) {
  return key_of(network[place.state].owner, place.access,
                place.away ? Span(place.context.left) : Span());
}

}  // namespace

std::vector<Queue::Entry> Queue::gather(double floor, const Network* wider) {
  const Network& network = study_.network;
  const Guesses guesses(study_);
  const bool recounted = !counts_ || study_.informant.cost() >= recount_at_;
  if (recounted) {
    counts_.emplace(study_);
    recount_at_ = study_.informant.cost() + 300 + study_.informant.cost() / 30;
  }
  places_ = places_of(study_, Traffic(study_, network, *counts_));
  if (guesses.lacks_keywords() && floor < likely / 2 && wider == nullptr) {
    if (remote_.empty() || recounted) remote_ = places_in_seeds(study_);
    std::ranges::copy_if(remote_, std::back_inserter(places_),
                         [&](const Place& place) { return network[place.state].reached; });
  }
  offered_ = 0;
  std::vector<Entry> entries;
  for (std::uint32_t at = 0; at < places_.size(); ++at) {
    const std::uint64_t place = place_key(network, places_[at]);
    const Sentence prefix = places_[at].context.left + places_[at].access;
    const std::vector<bool> readable = chart_of(network, prefix).readable();
    const std::vector<bool> was_readable =
        wider == nullptr ? readable : chart_of(*wider, prefix).readable();
    if (wider != nullptr && was_readable == readable) continue;
    const State& state = network[places_[at].state];
    const double value = places_[at].value();
    const Sentence expected = expected_[place];
    const std::uint64_t likeness =
        key_of(network.rule(state.owner).family, state.exit, places_[at].away ? place : 0,
               prefix.empty() || network.alphabet()[prefix.back()].role == Traits::Role::open
                   ? none
                   : prefix.back());
    guesses.at(places_[at], readable, [&](const Guess& guess) {
      ++offered_;
      constexpr double max_lift = 100;  // of a prior by its yield
      const bool probe = guess.kind == Guess::Kind::probe;
      if (wider != nullptr && !(probe && was_readable[guess.middle[0]])) return;
      const int hint = !probe || expected.empty() ? 0 : (has(expected, guess.middle[0]) ? 2 : 1);
      const double prior = (hint == 2 ? 0.3 : guess.prior) * places_[at].weight;
      const double worth = worth_of(guess.kind, prior, network.alphabet()) *
                           (network.alphabet().characters ? 1 : value) * (guess.fresh ? 3 : 1);
      if ((prior * worth * max_lift < floor && !probe) || (probe && readable[guess.middle[0]]))
        return;
      const Yield::Keys keys{
          key_of(guess.kind),
          key_of(guess.kind, 1, guess.item),
          key_of(guess.kind, 2, place),
          key_of(guess.kind, 3, place, guess.group),
          key_of(guess.kind, 4, places_[at].own(), places_[at].is_basic(), places_[at].away,
                 guess.fresh, probe ? guess.group : 0, std::ilogb(guess.prior) + 64),
          key_of(guess.kind, 5, hint, hint == 1 ? std::min<std::size_t>(expected.size(), 3) : 0)};
      const bool known = probe && network.alphabet()[guess.middle[0]].prior >= 1 && !guess.follows;
      const bool sure = guess.basic ? places_[at].is_basic() : known && places_[at].own();
      const double least = sure ? least_chance : (guess.fresh ? 0.001 : 0);
      if (std::max(yield_.chance(prior, keys), least) * worth < floor) return;
      const std::uint64_t key = key_of(
          place, guess.middle, guess.resume == none ? 0 : key_of(network[guess.resume].exit));
      if (asked_.contains(key) || explained_.contains(key) ||
          (!guess.middle.empty() && dead_ends_.contains(key_of(place, guess.middle[0])))) {
        return;
      }
      Entry entry{0,
                  guess.kind,
                  at,
                  {},
                  guess.resume,
                  prior,
                  worth,
                  key,
                  probe && hint != 2 ? key_of(likeness, guess.middle[0]) : 0,
                  yield_.features(keys),
                  known,
                  sure,
                  guess.fresh};
      entry.chance = chance_of(entry);
      if (std::isnan(entry.chance) || entry.chance < floor) return;
      entry.middle = guess.middle;
      entries.push_back(std::move(entry));
    });
  }
  return entries;
}

// Places that begin and end alike mostly refuse the same tokens.
double Queue::chance_of(const Entry& entry) const {
  const auto refusals = refusals_.find(entry.likeness);
  const double chance = Yield::chance(entry.prior, entry.features) /
                        (refusals == refusals_.end() ? 1 : 1 + 2 * std::max(refusals->second, 0));

  if (postponed_.contains(entry.key)) return entry.worth * (entry.fresh ? 0.001 : 0.0004);
  // A gain has to be learned and tested. In a corner that inputs seldom reach, that costs more than
  // it brings, and such gains breed.
  const double dearness = study_.network.alphabet().characters
                              ? 0
                              : 20 * std::max(1 / places_[entry.place].value() - 1, 0.0);
  const double raised = std::max(chance, entry.sure ? least_chance : 0);
  return raised / (1 + dearness * raised) * entry.worth;
}

Sentence Queue::phrase_of(const Entry& entry) const {
  const Sentence head = places_[entry.place].access + entry.middle;
  return entry.resume == none ? head : head + study_.network[entry.resume].exit;
}

// Whether the guess still makes sense, and the hypothesis does not answer it.
bool Queue::is_open_question(const Entry& entry) {
  const Network& network = study_.network;
  const Place& place = places_[entry.place];
  if (!network[place.state].alive || (entry.resume != none && !network[entry.resume].alive))
    return false;
  const Context context = context_of(entry);
  const Sentence phrase = phrase_of(entry);
  if (entry.kind == Guess::Kind::doubt)
    return network.reader(place.state, entry.middle[0]) == nullptr;
  if (entry.kind != Guess::Kind::probe) {
    return (!phrase.empty() || network[place.state].owner == Network::root) &&
           network.alphabet().balanced(phrase) &&
           study_.informant.is_normal(context.around(phrase)) &&
           !study_.explains(context.around(phrase));
  }
  const Sentence prefix = context.left + phrase;
  return chart_of(network, prefix).reached() + 1 == prefix.size();
}

bool Queue::learn_guess(const Entry& entry) {
  const Context context = context_of(entry);
  const Sentence sentence = context.around(phrase_of(entry));
  const std::size_t at = context.left.size() + places_[entry.place].access.size();
  if (!study_.informant.is_read(sentence, at) ||
      (!is_plain(entry) && study_.informant.is_lawless(sentence, at)))
    return false;
  // A keyword may have passed only as the name that it also is.
  const Token name = entry.middle.empty() ? none : study_.network.alphabet()[entry.middle[0]].also;
  const Sentence named = name == none ? sentence : spliced(sentence, at, at + 1, {&name, 1});
  if (entry.fresh && entry.middle.size() == 1) learn_ordinary(sentence, at);
  learn_example(study_, study_.valid(named) && !study_.explains(named) ? named : sentence);
  return true;
}

// A new keyword may be a statement in a place that is not yet known to take any. With a call there,
// it is learned for all places, and its scope is seen.
void Queue::learn_ordinary(const Sentence& sentence, std::size_t at) {
  const Network& network = study_.network;
  if (network.alphabet()[sentence[at]].role != Traits::Role::keyword ||
      network.alphabet()[sentence[at]].also != none)
    return;
  for (const NonterminalId rule : network.live_rules()) {
    if (rule == Network::root || !network.rule(rule).called || network.rule(rule).bracket != none)
      continue;
    const Sentence ordinary = spliced(sentence, at, at + 1, study_.call_of(rule).sample);
    if (!study_.explains(ordinary) && study_.valid(ordinary)) learn_sentence(study_, ordinary);
  }
}

// Where anything goes, only single known tokens are worth learning.
bool Queue::is_plain(const Entry& entry) const {
  return entry.middle.size() == 1 && entry.kind <= Guess::Kind::insert &&
         places_[entry.place].own() && study_.network.alphabet()[entry.middle[0]].prior >= 1;
}

bool Queue::learn_probe(const Entry& entry, bool may_search) {
  const Place& place = places_[entry.place];
  const Token token = entry.middle[0];
  const Sentence prefix = context_of(entry).left + place.access + token;
  const bool viable = study_.informant.receive({&prefix, 1}).front().viable;
  if (entry.kind == Guess::Kind::doubt) {
    const Sentence refused = context_of(entry).around(phrase_of(entry));
    const Token name = study_.network.alphabet()[token].also;
    if (!viable || !study_.valid(spliced(refused, prefix.size() - 1, prefix.size(), {&name, 1})) ||
        study_.informant.objection(refused) != 0)
      return false;
  }
  // Where a name is read, a keyword that may be one tells nothing by being read too.
  if (const Token name = study_.network.alphabet()[token].also;
      name != none && entry.kind == Guess::Kind::probe && viable) {
    const Sentence named = spliced(prefix, prefix.size() - 1, prefix.size(), {&name, 1});
    may_search = may_search && !study_.informant.receive({&named, 1}).front().viable;
  }
  // A parser that reads ahead, or checks more than syntax, makes some prefixes look viable in vain.
  const std::array excuses{key_of(token, place.remote), place_key(study_.network, place),
                           key_of(token, place.access.empty() ? none : place.access.back()),
                           key_of(none, place.access.empty() ? none : place.access.back())};
  const bool after_keyword =
      !place.access.empty() &&
      study_.network.alphabet()[place.access.back()].role == Traits::Role::keyword;
  const Traits& traits = study_.network.alphabet()[token];
  const int failures = std::max(
      {(traits.prior < 1 && traits.role == Traits::Role::sign ? 4 : 1) * unfinished_[excuses[0]],
       2 * unfinished_[excuses[1]], 3 * unfinished_[excuses[2]],
       after_keyword ? unfinished_[excuses[3]] : 0});
  const std::uint64_t start = study_.informant.cost();
  const bool excused =
      !may_search || failures >= 2 + 4 * place.value() || wasted_ > 3000 + start / 4;
  if (excused && !viable && may_search) return false;
  const Finished finished =
      finish(study_, place, token,
             excused ? 0 : (postponed_.contains(entry.key) ? none : first_allowance));
  const std::optional<Sentence>& sentence = finished.sentence;
  const std::size_t at = context_of(entry).left.size() + place.access.size();
  if (sentence && study_.informant.is_read(*sentence, at) &&
      (is_plain(entry) || !study_.informant.is_lawless(*sentence, at))) {
    if (entry.fresh) learn_ordinary(*sentence, at);
    if (learn_sentence(study_, *sentence)) return true;
  }
  wasted_ += study_.informant.cost() - start;
  if (finished.cut_short && postponed_.insert(entry.key).second) {
    asked_.erase(entry.key);
    return false;
  }
  // What is objected to here may be right in the next place.
  if (finished.objected && study_.informant.cost() < start + 40) return false;
  for (const std::uint64_t excuse : excuses) unfinished_[excuse] += viable && !excused ? 1 : 0;
  return false;
}

double Queue::ask(const std::vector<Entry>& batch) {
  std::vector<Sentence> prefixes;
  std::vector<Sentence> sentences;
  for (const Entry& entry : batch) {
    const Context context = context_of(entry);
    if (entry.kind == Guess::Kind::probe) {
      prefixes.push_back(context.left + phrase_of(entry));
    } else {
      sentences.push_back(context.around(phrase_of(entry)));
      if (entry.kind == Guess::Kind::doubt) study_.informant.objection(sentences.back());
    }
  }
  const std::vector<Reception> viable = study_.informant.receive(prefixes);
  const std::vector<bool> valid = study_.informant.valid(sentences);
  auto next_viable = viable.begin();
  auto next_valid = valid.begin();
  double gains = 0;
  for (const Entry& entry : batch) {
    const bool probe = entry.kind == Guess::Kind::probe;
    const Reception* reception = probe ? &*next_viable++ : nullptr;
    const std::uint64_t place = place_key(study_.network, places_[entry.place]);
    // A keyword that is refused as a name is likely to begin something.
    const bool doubt = entry.kind == Guess::Kind::doubt;
    // An unusual complaint may be about what came before, and say nothing of the token.
    const bool unclear = probe && !reception->viable && !is_doubtful(study_, *reception) &&
                         reception->unusual && entry.prior >= 0.05;
    if (!(probe ? reception->viable || unclear || is_doubtful(study_, *reception)
                : *next_valid++ != doubt)) {
      if (!probe) continue;
      dead_ends_.insert(key_of(place, entry.middle[0]));
      for (const Token token : reception->named) add_once(expected_[place], token);
    } else if (is_open_question(entry) &&
               (probe || doubt ? learn_probe(entry, !unclear) : learn_guess(entry))) {
      Yield::succeed(entry.features);
      if (entry.likeness != 0) refusals_[entry.likeness] -= 4;
      // A repair may take too much back, and asking again is free.
      if (++successes_[entry.key] < 3) asked_.erase(entry.key);
      gains += study_.network.alphabet().characters ? 1 : places_[entry.place].value();
    }
  }
  return gains;
}

std::optional<double> Queue::run_round(double floor, const std::function<bool()>& may_go_on) {
  std::vector<Entry> heap = gather(floor);
  if (heap.empty()) return std::nullopt;
  const auto by_chance = [](const Entry& one, const Entry& other) {
    return std::pair(one.chance, one.key) < std::pair(other.chance, other.key);
  };
  std::ranges::make_heap(heap, by_chance);
  double gains = 0;
  std::vector<Entry> batch;
  // Gathering is worth its time only once in so many questions.
  for (std::size_t left = batch_size + offered_ / 200; left > 0 && !heap.empty();) {
    std::ranges::pop_heap(heap, by_chance);
    Entry& entry = heap.back();
    const double chance = chance_of(entry);
    if (chance < 0.8 * entry.chance && chance >= floor) {
      entry.chance = chance;
      std::ranges::push_heap(heap, by_chance);
      continue;
    }
    if (chance >= floor && !is_open_question(entry)) {
      explained_.insert(entry.key);
    } else if (chance >= floor && asked_.insert(entry.key).second) {
      Yield::choose(entry.prior, entry.features);
      if (entry.likeness != 0) ++refusals_[entry.likeness];
      batch.push_back(std::move(entry));
      --left;
    }
    heap.pop_back();
    if (batch.size() < batch_size) continue;
    gains += ask(std::exchange(batch, {}));
    if (may_go_on && !may_go_on()) break;
  }
  return gains + ask(batch);
}

bool Queue::revisit(const Network& wider, std::uint64_t limit) {
  if (!study_.informant.locates()) return false;
  limit += study_.informant.cost();
  explained_.clear();
  std::vector<Entry> entries = gather(0, &wider);
  std::erase_if(entries, [](const Entry& entry) { return !entry.known; });
  std::ranges::stable_sort(entries, std::greater{}, &Entry::worth);
  double gains = 0;
  for (const Entry& entry : entries) {
    if (study_.informant.cost() >= limit) break;
    if (is_open_question(entry) && asked_.insert(entry.key).second) gains += ask({entry});
  }
  return gains > 0;
}

void Queue::run(const Effort& effort, const std::function<void()>& on_checked) {
  const std::uint64_t start = study_.informant.cost();
  std::uint64_t latest_gain = start;
  const std::uint64_t limit = latest_gain + effort.limit;
  const std::uint64_t deadline = study_.grows_until;
  const std::uint64_t earned = std::exchange(study_.earned, 0);
  // Odd corners add to the size without end, but not to the tokens.
  const auto is_patient = [&](double bar) {
    if (bar >= likely && study_.informant.locates()) latest_gain = study_.informant.cost();
    constexpr std::uint64_t max_tokens = 105;
    const std::uint64_t tokens = std::min(count_tokens(study_.network), max_tokens);
    const std::uint64_t end = limit + effort.limit_by_tokens * tokens * tokens;
    study_.grows_until = std::min(deadline, end + std::max<std::uint64_t>(2000, (end - start) / 8));
    return study_.informant.cost() <
           std::min({deadline, end, latest_gain + effort.patience(study_.network.size())});
  };
  // No parser's syntax needs more, so a larger hypothesis is a tangle that guesses only tighten.
  constexpr std::size_t max_size = 1200;
  const auto has_budget = [&] {
    return study_.network.size() < max_size && (!effort.has_budget || effort.has_budget());
  };
  // Only guesses near the best are gathered, which keeps the rounds cheap.
  for (double bar = likely; bar >= effort.floor && is_patient(bar) && has_budget();) {
    const std::optional<double> gains = run_round(bar, effort.has_budget);
    if (!gains) bar /= 2;
    if (!gains) explained_.clear();
    if (gains.value_or(0) == 0) continue;
    check_new_parts(study_);
    if (study_.network.alphabet().characters) explained_.clear();
    // A gain in an odd corner renews only a part of the patience.
    latest_gain += static_cast<std::uint64_t>(
        std::min(*gains, 1.0) * static_cast<double>(study_.informant.cost() - latest_gain));
    if (on_checked) on_checked();
  }
  study_.grows_until = deadline;
  study_.earned = earned;
}

}  // namespace gramlearn::learning
