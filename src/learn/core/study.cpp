#include "learn/core/study.hpp"

#include <bit>

#include "learn/model/walk.hpp"

namespace gramlearn::learning {

const ScopedToken* Study::scope_of(NonterminalId rule, Span phrase) const {
  for (const auto& [token, scope] : evidence.scoped) {
    if (has(phrase, token) && (rule == scope.rule || derives(network, rule, scope.phrase)))
      return &scope;
  }
  return nullptr;
}

std::vector<Context> Study::contexts(NonterminalId rule, Span phrase) const {
  const ScopedToken* scope = scope_of(rule, phrase);
  return scope != nullptr ? std::vector{scope->inside} : network.rule(rule).contexts;
}

const Context& Study::home(NonterminalId rule, Span phrase) const {
  const ScopedToken* scope = scope_of(rule, phrase);
  return scope != nullptr ? scope->inside : network.rule(rule).home;
}

bool Study::is_normal(NonterminalId rule, Span phrase) const {
  const auto reads = [&](const Context& place) {
    return informant.is_normal(place.around(phrase));
  };
  return reads(network.rule(rule).home) && std::ranges::all_of(network.rule(rule).contexts, reads);
}

bool Study::has_shape(NonterminalId rule, Span phrase) const {
  const Alphabet& alphabet = network.alphabet();
  const Nonterminal& kind = network.rule(rule);
  if (phrase.empty()) return rule == Network::root;
  if (kind.bracket != none) return alphabet.is_group(phrase, kind.bracket, kind.closer);
  const bool breaks_line = alphabet[phrase.front()].ends_line || alphabet[phrase.back()].ends_line;
  if (!alphabet.balanced(phrase) || (!kind.voters.empty() && breaks_line)) return false;
  if (phrase.find_first_of(kind.separators) == Span::npos) return true;
  // What a construct has gone on with by itself is not a separator there.
  const Chart chart(network, kind.start, phrase);
  const std::size_t read = chart.reached();
  return read == phrase.size() || !has(kind.separators, phrase[read]) || !chart.ends_at(read);
}

std::vector<bool> Study::fit(NonterminalId rule, std::span<const Sentence> phrases) {
  std::vector<bool> fitting;
  std::vector<std::vector<Context>> places;
  for (const Sentence& phrase : phrases) {
    fitting.push_back(has_shape(rule, phrase));
    places.push_back(contexts(rule, phrase));
  }
  for (std::size_t round = 0;; ++round) {
    std::vector<std::size_t> open;
    std::vector<Sentence> sentences;
    for (std::size_t at = 0; at < phrases.size(); ++at) {
      if (!fitting[at] || round >= places[at].size()) continue;
      open.push_back(at);
      sentences.push_back(places[at][round].around(phrases[at]));
    }
    if (open.empty()) break;
    const std::vector<bool> answers =
        network.rule(rule).exact ? informant.valid(sentences) : informant.well_formed(sentences);
    for (std::size_t at = 0; at < open.size(); ++at) fitting[open[at]] = answers[at];
  }
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    const auto takes = [&](const Context& place) { return valid(place.around(phrases[at])); };
    // A check may be about the context as much as about the phrase.
    if (fitting[at] && !forgiving_ && informant.has_checks())
      fitting[at] = std::ranges::any_of(places[at], takes) || fits_elsewhere(rule, phrases[at]);
    // A phrase may open the scope of its own token, and have no place in another one.
    if (!fitting[at] && rule == Network::root && scope_of(rule, phrases[at]) != nullptr &&
        has_shape(rule, phrases[at]))
      fitting[at] = std::ranges::all_of(network.rule(rule).contexts, takes);
  }
  return fitting;
}

bool Study::fits_elsewhere(NonterminalId rule, const Sentence& phrase) {
  constexpr std::size_t max_tried = 3;
  if (network.is_scoped(phrase)) return false;
  std::vector<Context>& spares = network.rule_notes(rule).spares;
  if (spares.size() < max_tried) {
    for (const Move& call : spread_of(network.callers(rule), max_tried)) {
      const Context place = network.context_of(call);
      if (spares.size() < max_tried && !network.is_scoped(place.around({})))
        add_once(spares, place);
    }
  }
  return std::ranges::any_of(spares,
                             [&](const Context& place) { return valid(place.around(phrase)); });
}

std::size_t Study::first_misfit(NonterminalId rule, std::span<const Sentence> phrases) {
  for (std::size_t done = 0, size = 1; done < phrases.size(); done += size, size = done) {
    const std::vector<bool> answers =
        fit(rule, phrases.subspan(done, std::min(size, phrases.size() - done)));
    const auto misfit = std::ranges::find(answers, false);
    if (misfit != answers.end()) return done + (misfit - answers.begin());
  }
  return none;
}

// A name fits nearly everywhere, so what follows one says little about the call that read it.
Sentence Study::choose_sample(NonterminalId rule, std::span<const Sentence> phrases) const {
  std::vector<double> uses(network.alphabet().size());
  for (const StateId id : network.live_states()) {
    for (const Edge& edge : network[id].edges) {
      for (const Token token :
           edge.label.is_call() ? edge.label.sample.substr(0, 1) : edge.label.tokens)
        uses[token] += network[id].owner == rule ? 0 : 1;
    }
  }
  const double most = std::ranges::max(uses) + 1;
  const bool group = network.rule(rule).bracket != none;
  const auto cost = [&](const Sentence& phrase) {
    const auto size = static_cast<double>(phrase.size());
    if (std::ranges::any_of(phrase,
                            [&](Token token) { return network.alphabet()[token].also != none; }))
      return 200.0;
    if (group) return phrase.size() == 2 ? 100 : size + 2 * uses[phrase[1]] / most;
    const bool open = network.alphabet()[phrase.back()].role == Traits::Role::open;
    return size + 3 * (uses[phrase.front()] + uses[phrase.back()]) / most + (open ? 0 : 0.5);
  };
  return phrases.empty() ? network[network.rule(rule).start].exit
                         : *std::ranges::min_element(phrases, {}, cost);
}

const Study::Cover& Study::cover_of(NonterminalId rule) {
  Cover& cover = covers_[rule];
  if (cover.version == network.rule(rule).changed) return cover;
  cover.version = network.rule(rule).changed;
  const std::size_t known = cover.phrases.size();
  cover.phrases = covering_phrases(network, rule);
  // A sample that changed often would make the same questions new.
  if (std::bit_width(known) < std::bit_width(cover.phrases.size()) ||
      network.is_scoped(cover.sample) || !derives(network, rule, cover.sample)) {
    cover.sample = choose_sample(rule, cover.phrases);
  }
  return cover;
}

Label Study::call_of(NonterminalId rule) { return {rule, {}, cover_of(rule).sample}; }

std::vector<Sentence> Study::probes(NonterminalId rule, std::size_t count) {
  const Cover& cover = cover_of(rule);
  std::vector<Sentence> phrases;
  for (const Sentence& mark : network.rule(rule).marks) {
    if (!network.is_scoped(mark) && derives(network, rule, mark)) phrases.push_back(mark);
  }
  add_once(phrases, cover.sample);
  for (const Sentence& phrase :
       spread_of(cover.phrases, count - std::min(count - 1, phrases.size())))
    add_once(phrases, phrase);
  if (phrases.size() > count) phrases.resize(count);
  return phrases;
}

std::vector<Sentence> Study::usual_probes(NonterminalId rule, std::size_t count) {
  const Cover& cover = cover_of(rule);
  std::vector<Sentence> usual = cover.phrases;
  std::ranges::stable_sort(usual, {}, [&](const Sentence& phrase) { return oddity(phrase); });
  usual.resize(std::min(usual.size(), std::max(2 * count, usual.size() / 4)));
  std::vector<Sentence> phrases{cover.sample};
  for (const Sentence& phrase : spread_of(usual, count - 1)) add_once(phrases, phrase);
  return phrases;
}

bool Study::takes_call(NonterminalId rule, const Context& place, NonterminalId callee,
                       std::size_t count) {
  const Forgiving forgiving(*this);
  std::vector<Sentence> phrases = probes(callee, count);
  add_once(phrases, cover_of(callee).sample);
  std::vector<Sentence> placed;
  for (const Sentence& phrase : phrases) placed.push_back(place.around(phrase));
  const std::size_t misfit = first_misfit(rule, placed);
  if (misfit != none) promote(network.rule_notes(callee).marks, phrases[misfit], max_marks);
  return misfit == none;
}

bool Study::takes_witness(NonterminalId rule, const Context& place, NonterminalId callee) {
  const auto is_taken = [&](const Sentence& phrase) { return fits(rule, place.around(phrase)); };
  const State& start = network[network.rule(callee).start];
  if (const std::vector<Sentence>& witnesses = network.rule(callee).witnesses; !witnesses.empty()) {
    // A place for one statement is none for a list.
    const Sentence twice = start.exit + start.exit;
    return (!derives(network, callee, twice) || is_taken(twice)) &&
           std::ranges::any_of(witnesses, is_taken);
  }
  // Most phrases of a statement may be expressions, and a place for those is none for it.
  const auto expression = std::ranges::find_if(start.edges, [&](const Edge& edge) {
    return edge.label.is_call() && !network.rule(edge.label.callee).voters.empty();
  });
  std::vector<Sentence> own;
  for (const Edge& edge : expression == start.edges.end() ? std::span<const Edge>() : start.edges) {
    const Token first = edge.label.sample[0];
    if (network.alphabet()[first].role == Traits::Role::keyword &&
        !network.may_start(expression->label.callee, first) &&
        !network.is_scoped(network.onward(edge)))
      own.push_back(network.onward(edge));
  }
  return own.size() < 3 || std::ranges::any_of(spread_of(own, 3), is_taken);
}

std::vector<NonterminalId> Study::rules_by_size() const {
  std::vector<NonterminalId> rules = network.live_rules();
  std::erase_if(rules,
                [&](NonterminalId id) { return id == Network::root || network.rule(id).retired; });
  std::map<NonterminalId, std::size_t> sizes;
  for (const NonterminalId rule : rules) {
    // Only what a phrase can begin with counts: in brackets, everything reaches everything.
    std::vector<NonterminalId> leftmost{rule};
    for (std::size_t at = 0; at < leftmost.size(); ++at) {
      for (const StateId id : network.rule(leftmost[at]).states) {
        for (const Edge& edge : network[id].edges) {
          sizes[rule] += 1 + edge.label.tokens.size() / 2;
          if (edge.label.is_call() &&
              network[id].access.size() <= (network.rule(rule).bracket == none || at > 0 ? 0 : 1))
            add_once(leftmost, edge.label.callee);
        }
      }
    }
  }
  std::ranges::stable_sort(rules, std::greater{}, [&](NonterminalId rule) { return sizes[rule]; });
  return rules;
}

bool Study::needs(Span sentence, const Move& move) const {
  const Label& label = move.label;
  if (!label.is_call() && sentence.find_first_of(label.tokens) == Span::npos) return false;
  const Edge* edge = network.edge_for(move.from, label);
  const Chart without(network, network.rule(Network::root).start, sentence, edge);
  if (without.accepted()) return false;
  const Chart with = chart_of(network, sentence);
  return with.accepted() || without.reached() < with.reached();
}

bool Study::seeds_need(const Move& move) const {
  return std::ranges::any_of(evidence.seeds,
                             [&](const Sentence& seed) { return needs(seed, move); });
}

bool Study::examples_need(const Move& move) const {
  return std::ranges::any_of(
             evidence.examples,
             [&](const Example& example) { return needs(example.sentence, move); }) ||
         seeds_need(move);
}

void Study::abandon(const Move& move) {
  std::vector<Example>& examples = evidence.examples;
  const auto derived =
      std::stable_partition(examples.begin(), examples.end(),
                            [&](const Example& example) { return !explains(example.sentence); });
  evidence.refused.insert(key_of(move.from, move.label.sample, move.to));
  network.disconnect(move.from, move.label);
  network.sweep();
  const auto lost = std::stable_partition(
      derived, examples.end(), [&](const Example& example) { return explains(example.sentence); });
  for (auto example = lost; example != examples.end() && stage == Stage::pruning; ++example)
    evidence.forsaken.insert(key_of(example->sentence));
  examples.erase(lost, examples.end());
}

void Study::go_back(const Network& earlier) {
  network.roll_back(earlier);
  lessons.clear();
  versions.spread = versions.shared = versions.pruned = versions.factored = network.version();
}

// Letters and digits are too many for the seeds to show each pair.
std::uint64_t Study::kind_of(Token token) const {
  const Alphabet& alphabet = network.alphabet();
  if (token == none || !alphabet.characters || alphabet[token].group == 0) return token;
  return std::uint64_t{none} + alphabet[token].group;
}

// Names, numbers and strings are one to it.
Sentence Study::outline(Span text) const {
  Sentence found(text);
  std::ranges::replace_if(
      found, [&](Token token) { return network.alphabet()[token].role == Traits::Role::open; },
      none);
  return found;
}

void Study::note_seed(Span seed) {
  note_neighbours(seed);
  evidence.seeds.emplace_back(seed);
  const Sentence text = join(Token{none - 1}, outline(seed), Token{none - 1});
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const std::size_t length : {1, 2, 3})
      evidence.seen.insert(key_of(Span(text).substr(at, length)));
  }
}

std::size_t Study::strange_pairs(Span sentence) const {
  const Sentence text = join(Token{none - 1}, outline(sentence), Token{none - 1});
  std::size_t count = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at)
    count += evidence.seen.contains(key_of(Span(text).substr(at, 2))) ? 0 : 1;
  return count;
}

double Study::oddity(Span text) const {
  const Sentence plain = outline(text);
  const auto is_seen = [&](std::size_t begin, std::size_t end) {
    return evidence.seen.contains(key_of(Span(plain).substr(begin, end - begin)));
  };
  // A token that no seed has is odd once, and not again beside each neighbour.
  double sum = 0;
  for (std::size_t at = 0, since = 0; at < plain.size(); ++at) {
    const std::size_t begin = std::max(since, at - std::min<std::size_t>(at, 2));
    if (!is_seen(at, at + 1)) {
      sum += 0.25;
      since = at + 1;
    } else if (!is_seen(begin, at + 1)) {
      sum += is_seen(at - 1, at + 1) ? 0.15 : 0.5;
    }
  }
  return sum;
}

void Study::note_neighbours(Span sentence) {
  const Sentence padded = join(Sentence(2, none), sentence, Sentence(2, none));
  for (std::size_t at = 0; at + 2 < padded.size(); ++at) {
    const std::uint64_t pair = key_of(kind_of(padded[at]), kind_of(padded[at + 1]));
    evidence.neighbours.insert({pair, key_of(pair, kind_of(padded[at + 2]))});
  }
}

int Study::plausibility(Span left, Span middle, Span right) const {
  const Sentence edge(2, none);
  const Sentence before =
      join(edge, left.substr(left.size() - std::min<std::size_t>(2, left.size())));
  const Sentence text =
      join(Span(before).substr(before.size() - 2), middle, right.substr(0, 2), edge);
  int score = 1;
  for (std::size_t at = 0; at < middle.size() + 2; ++at) {
    const std::uint64_t pair = key_of(kind_of(text[at]), kind_of(text[at + 1]));
    if (at > 0 && !evidence.neighbours.contains(pair)) return 0;
    score += evidence.neighbours.contains(key_of(pair, kind_of(text[at + 2]))) ? 1 : 0;
  }
  return std::max(1, score - static_cast<int>(middle.size()));
}

}  // namespace gramlearn::learning
