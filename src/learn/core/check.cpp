// Looking for negative examples.
//
// A wrong edge shows where two choices meet: a way into a state and a way out of it, a token or a
// phrase and a neighbour. Each such pair is a duty. Most pairs are right, so one test goes through
// several. Faults between distant choices are left to random sentences.
#include "learn/core/check.hpp"

#include <optional>

#include "learn/core/absorb.hpp"

#include "learn/core/factor.hpp"
#include "learn/core/refute.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

struct Test {
  NonterminalId rule;
  Sentence phrase;
  std::vector<std::uint64_t> duties;
};

// Of a table of `count` pairs, a fixed choice of about `wanted`.
bool is_chosen(std::uint64_t key, std::size_t count, std::size_t wanted) {
  return count <= wanted || key % count < wanted;
}

class TestWriter {
 public:
  explicit TestWriter(Study& study) : study_(study), network_(study.network) {}

  std::vector<Test> write(std::size_t limit) {
    for (const StateId id : network_.live_states()) {
      const std::uint64_t clean = stamp_of(id);
      if (!is_due(clean) || network_.is_scoped(network_[id].access)) continue;
      const std::size_t written = tests_.size();
      for (const Edge& edge : network_[id].edges) {
        if (network_.is_scoped(network_.onward(edge))) continue;
        while (tests_.size() < limit && find_duty(id, edge)) write_test(id, edge);
        if (network_.alphabet().characters) write_ranges(id, edge);
        if (network_.takes_any_word(edge.label)) write_words(id, edge);
      }
      if (tests_.size() >= limit) break;
      if (tests_.size() == written) study_.evidence.tested.insert(clean);
    }
    return std::move(tests_);
  }

 private:
  // A text of an edge, and perhaps a way on that must follow it.
  struct Duty {
    std::uint64_t key;
    const Sentence* text;
    const Way* way = nullptr;
  };

  [[nodiscard]] bool is_due(std::uint64_t duty) const {
    return !study_.evidence.tested.contains(duty);
  }
  void fulfil(std::uint64_t duty) {
    if (study_.evidence.tested.insert(duty).second) tests_.back().duties.push_back(duty);
  }

  // Changes whenever the state may have new duties.
  [[nodiscard]] std::uint64_t stamp_of(StateId id) const {
    std::uint64_t latest = network_[id].changed;
    for (const Edge& edge : network_[id].edges) {
      StateId to = edge.to;
      for (; network_[to].edges.size() == 1 && !network_[to].final; to = network_[to].heir)
        latest = std::max(latest, network_[to].changed);
      latest = std::max({latest, network_[to].changed,
                         edge.label.is_call() ? network_.rule(edge.label.callee).changed : 0});
    }
    return key_of("clean", id, latest);
  }

  const std::vector<Sentence>& texts_of(const Label& label) {
    const auto [known, added] =
        texts_.try_emplace(key_of(label.callee, label.tokens, label.sample, label.partial));
    if (!added) return known->second;
    known->second = {label.sample};
    for (const Sentence& probe : label.is_call() && !label.partial
                                     ? study_.probes(label.callee, none)
                                     : std::vector<Sentence>())
      add_once(known->second, probe);
    for (const Token token : network_.plain_tokens(label)) {
      if (token != label.sample[0] && !network_.is_scoped({&token, 1}))
        known->second.emplace_back(1, token);
    }
    return known->second;
  }

  const std::vector<Way>& ways_of(StateId id) {
    const auto [known, added] = ways_.try_emplace(id);
    if (added) known->second = ways_from(network_, id, 5);
    return known->second;
  }

  std::size_t callers_of(NonterminalId callee) {
    const auto [known, added] = callers_.try_emplace(callee);
    if (added) known->second = network_.callers(callee).size();
    return known->second;
  }

  static std::uint64_t key_for(StateId from, const Sentence& text, StateId to, const Way* way) {
    const bool ends = way == nullptr || way->edge == nullptr;
    return key_of(from, text, to, way == nullptr ? none : way->state,
                  ends ? Span() : Span(way->edge->label.sample), ends ? none : way->edge->to);
  }

  // Each token is tested. Of the phrases of calls, and of the pairs, a share that shrinks as they
  // grow in number: what goes wrong for one of many alike goes wrong for most.
  std::optional<Duty> find_duty(StateId from, const Edge& edge) {
    const Label& label = edge.label;
    const std::vector<Sentence>& texts = texts_of(label);
    const std::vector<Way>& ways = ways_of(edge.to);
    const std::size_t arrivals = network_[edge.to].arrivals.size();
    const std::size_t callers = label.is_call() ? callers_of(label.callee) : 1;
    for (const Sentence& text : texts) {
      const bool sample = &text == &texts.front();
      const bool usual =
          sample && network_[edge.to].parent == from && network_[edge.to].access.ends_with(text);
      const std::size_t count =
          sample ? arrivals * ways.size() : arrivals * ways.size() * texts.size();
      const std::size_t wanted = sample ? 24 + 2 * (arrivals + ways.size())
                                        : (label.is_call() ? 2 * ways.size() : 6 + ways.size());
      for (const Way& way : usual ? std::span<const Way>() : ways) {
        const std::uint64_t key = key_for(from, text, edge.to, &way);
        if (is_chosen(key, count, wanted) && is_due(key)) return Duty{key, &text, &way};
      }
      const std::uint64_t key = key_for(from, text, edge.to, nullptr);
      if ((sample || !label.is_call() ||
           is_chosen(key, callers * texts.size(), 5 * texts.size() + 3 * callers)) &&
          is_due(key))
        return Duty{key, &text};
    }
    return std::nullopt;
  }

  void write_test(StateId from, const Edge& first) {
    const int max_steps = network_.alphabet().characters ? 16 : 8;
    tests_.push_back({network_[from].owner, network_[from].access, {}});
    const Edge* edge = &first;
    for (int step = 0; edge != nullptr; ++step) {
      const Duty duty = (step < max_steps ? find_duty(from, *edge) : std::nullopt)
                            .value_or(Duty{0, &edge->label.sample});
      fulfil(duty.key);
      fulfil(key_for(from, *duty.text, edge->to, nullptr));
      tests_.back().phrase += *duty.text;
      from = edge->to;
      if (duty.way != nullptr) {
        tests_.back().phrase += duty.way->lead;
        from = duty.way->state;
        edge = duty.way->edge;
        continue;
      }
      const std::vector<Edge>& edges = network_[from].edges;
      auto next = std::ranges::find_if(edges, [&](const Edge& other) {
        return step < max_steps && !network_.is_scoped(network_.onward(other)) &&
               find_duty(from, other);
      });
      if (next == edges.end()) next = std::ranges::find(edges, network_[from].heir, &Edge::to);
      edge = next == edges.end() ? nullptr : &*next;
    }
  }

  void write_alone(StateId from, const Sentence& text, StateId to) {
    const std::uint64_t duty = key_of("alone", from, text, to);
    if (!is_due(duty)) return;
    tests_.push_back({network_[from].owner, join(network_[from].access, text, network_[to].exit)});
    fulfil(duty);
  }

  // Two of them in one test may be refused as a name that is declared twice.
  void write_words(StateId from, const Edge& edge) {
    for (const Token token : edge.label.tokens) {
      if (!network_.is_scoped({&token, 1})) write_alone(from, {token}, edge.to);
    }
  }

  // Small sets of characters are often ranges that depend on each other, as in 25[0-5]. And a loop
  // may be a short count in truth.
  void write_ranges(StateId from, const Edge& edge) {
    const auto write = [&](const Sentence& text, StateId to) { write_alone(from, text, to); };
    const auto is_range = [](const Label& label) {
      return label.tokens.size() > 1 && label.tokens.size() <= 10;
    };
    for (const Token token : spread_of(edge.label.tokens, 2)) {
      constexpr std::size_t turns = 5;
      const std::vector<StateId> ends =
          Chart(network_, from, Sentence(turns, token)).states_at(turns);
      if (!ends.empty()) write(Sentence(turns, token), ends[0]);
    }
    for (const Edge& next : network_[edge.to].edges) {
      if (edge.to == from || !is_range(edge.label) || !is_range(next.label)) continue;
      for (const Token first : spread_of(edge.label.tokens, 2)) {
        for (const Token second : spread_of(next.label.tokens, 2)) write({first, second}, next.to);
      }
    }
  }

  Study& study_;
  const Network& network_;
  std::vector<Test> tests_;
  std::map<std::uint64_t, std::vector<Sentence>> texts_;
  std::map<StateId, std::vector<Way>> ways_;
  std::map<NonterminalId, std::size_t> callers_;
};

// Returns how many tests failed. The duties of a mended one fall due again.
std::size_t run_tests(Study& study, const std::vector<Test>& tests,
                      const std::function<bool()>& gives_up = {}) {
  const Study::Forgiving forgiving(study);
  std::vector<Sentence> sentences;
  for (const Test& test : tests) {
    const std::vector<Context>& contexts = study.network.rule(test.rule).contexts;
    sentences.push_back(contexts[key_of(test.phrase) % contexts.size()].around(test.phrase));
  }
  const std::vector<bool> answers = study.valid(sentences);
  std::vector<const Test*> failed;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    if (!answers[at]) failed.push_back(&tests[at]);
  }
  std::ranges::stable_sort(failed, {}, [](const Test* test) { return test->phrase.size(); });
  for (const Test* test : failed) {
    if (gives_up && gives_up()) break;
    const std::uint64_t version = study.network.version();
    if (!refute(study, test->rule, test->phrase)) continue;
    if (version == study.network.version() && test == failed.front()) continue;
    for (const std::uint64_t duty : test->duties) study.evidence.tested.erase(duty);
    if (version != study.network.version()) consolidate(study);
  }
  return failed.size();
}

// Guesses are asked in a nonterminal's home, so one that refuses some of it would hide more.
void check_homes(Study& study) {
  const Network& network = study.network;
  for (const NonterminalId id :
       network.alphabet().characters ? std::vector<NonterminalId>() : network.live_rules()) {
    const auto suits = [&](const Sentence& probe) {
      return study.valid(network.rule(id).home.around(probe)) || !study.fits(id, probe);
    };
    while (
        network.rule(id).caller != none &&
        study.evidence.tried.insert(key_of("home", id, network.rule(id).home.around({}))).second &&
        !std::ranges::all_of(
            study.usual_probes(id, network.rule(id).voters.empty() ? 4 : 2 * call_probes), suits))
      study.network.move_home(id);
  }
}

}  // namespace

void check_new_parts(Study& study) {
  constexpr int max_rounds = 12;
  constexpr std::size_t batch = 48;
  // Faults that keep coming are beyond the network, and mending them only shreds it.
  const std::size_t max_failures = 100 + 2 * study.network.size();
  std::size_t failures = 0;
  consolidate(study);
  const Network before = study.network;
  const std::uint64_t start = study.informant.cost();
  const std::uint64_t deadline = study.grows_until;
  const std::uint64_t limit =
      study.network.alphabet().characters ? deadline : start + 3000 + 8 * before.size();
  study.grows_until = std::min(deadline, limit);
  const auto is_shredded = [&] {
    return !study.network.alphabet().characters && study.stage == Study::Stage::growing &&
           study.informant.cost() > start + 1500 &&
           study.network.size() > 40 + before.size() * 5 / 4;
  };
  for (int round = 0; round < max_rounds && failures < max_failures; ++round) {
    consolidate(study);
    while (failures < max_failures && study.has_effort_left() && !is_shredded()) {
      const std::vector<Test> tests = TestWriter(study).write(batch);
      if (tests.empty()) break;
      failures += run_tests(study, tests, is_shredded);
    }
    if (is_shredded() || (replay(study) == 0 && (!study.is_growing() || !factor(study)))) break;
  }
  if (is_shredded() || study.informant.cost() >= limit) {
    study.go_back(is_shredded() ? before : study.network);
    pass_tests(study);
  }
  study.grows_until = deadline;
  consolidate(study);
  study.network.shorten_exits();
  check_homes(study);
}

void start_pruning(Study& study) {
  Network& network = study.network;
  study.stage = Study::Stage::pruning;
  study.evidence.times.clear();
  study.max_size = 100 + 3 * network.size() / 2;
  for (Move& call : network.live_moves()) {
    if (std::exchange(call.label.partial, false)) network.connect(call.from, call.label, call.to);
  }
  network.settle();
}

void pass_tests(Study& study) {
  while (!TestWriter(study).write(none).empty()) {
  }
}

double check_at_random(Study& study, std::size_t count) {
  const Network& network = study.network;
  std::vector<Move> moves = network.live_moves();
  std::erase_if(moves, [&](const Move& move) {
    return network.is_scoped(
        join(network[move.from].access, move.label.sample, network[move.to].exit));
  });
  if (moves.empty()) return 1;
  std::vector<Test> tests;
  while (tests.size() < count) {
    const Move& move = study.random.pick(moves);
    const State& from = network[move.from];
    const auto steps = static_cast<int>(2 + study.random.below(8));
    tests.push_back(
        {from.owner,
         tests.size() % 2 == 0
             ? random_rest(network, network.rule(from.owner).start, study.random, 2 * steps, 2)
             : from.access + random_text(network, move.label, study.random, 2) +
                   random_rest(network, move.to, study.random, steps, 2)});
  }
  const std::size_t failures = run_tests(study, tests);
  if (failures > 0) check_new_parts(study);
  return 1 - static_cast<double>(failures) / static_cast<double>(count);
}

}  // namespace gramlearn::learning
