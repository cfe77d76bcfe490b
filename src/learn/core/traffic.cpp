#include "learn/core/traffic.hpp"

#include <queue>
#include <set>

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

double fraction(Random& random) {
  constexpr std::uint32_t steps = 1U << 30U;
  return static_cast<double>(random.below(steps)) / steps;
}

NonterminalId callee_of(const Edge* edge) { return edge == nullptr ? none : edge->label.callee; }

}  // namespace

SeedCounts::SeedCounts(const Study& study) {
  constexpr std::size_t enough_tokens = 8000;
  std::size_t tokens = 0;
  for (const Sentence& seed : spread_of(study.evidence.seeds, 60)) {
    if (tokens > 0 && tokens + seed.size() > enough_tokens) continue;
    tokens += seed.size();
    inputs_ += 1;
    count(study.network, Network::root, seed, 0);
  }
}

void SeedCounts::count(const Network& network, NonterminalId rule, Span phrase, int depth) {
  constexpr int max_depth = 40;
  const Chart chart(network, network.rule(rule).start, phrase);
  if (!chart.accepted() || depth > max_depth) return;
  const auto note = [&](StateId id, NonterminalId callee, Token token) {
    counts_[key_of(id, callee, token)] += 1;
    counts_[key_of("anywhere", network.rule(rule).family, callee, token)] += 1;
  };
  StateId last = network.rule(rule).start;
  for (const auto& [move, text] : chart.path()) {
    const Label& label = move.label;
    const Token token = label.reads(text[0]) ? text[0] : network.alphabet()[text[0]].also;
    note(move.from, label.callee, label.is_call() ? none : token);
    if (label.is_call()) count(network, label.callee, text, depth + 1);
    last = move.to;
  }
  note(last, none, none);
}

double SeedCounts::lookup(std::uint64_t key) const {
  const auto known = counts_.find(key);
  return known == counts_.end() ? 0 : known->second;
}

double SeedCounts::at(StateId id, NonterminalId callee, Token token) const {
  return lookup(key_of(id, callee, token));
}

double SeedCounts::in(NonterminalId family, NonterminalId callee, Token token) const {
  return lookup(key_of("anywhere", family, callee, token));
}

Traffic::Traffic(const Study& study, const Network& network, const SeedCounts& counts)
    : network_(network), choices_(network.state_count()), visits_(network.state_count()) {
  for (const StateId id : network.live_states()) weigh(study, counts, id);
  discount_unseen_tokens(study);
  spread_visits();
  credit_keywords();
  spread_visits();
  double sum = 0;
  for (const StateId id : network.live_states()) {
    for (const Choice& choice : choices_[id]) {
      if (choice.edge == nullptr) continue;
      const double flow = visits_[id] * choice.chance;
      flows_[key_of(network[id].family, callee_of(choice.edge), choice.token)] += flow;
      starts_.emplace_back(sum += std::min(flow, 0.3), &choice);
    }
  }
}

void Traffic::weigh(const Study& study, const SeedCounts& counts, StateId id) {
  const State& state = network_[id];
  std::vector<Choice>& choices = choices_[id];
  const Span before =
      Span(state.access)
          .substr(state.access.size() - std::min<std::size_t>(state.access.size(), 1));
  const auto add = [&](const Edge* edge, Token token) {
    const double elsewhere = counts.in(network_.rule_of(id).family, callee_of(edge), token);
    const double odd = token == none ? 0 : study.oddity(join(before, token)) - study.oddity(before);
    choices.push_back({id, edge, token, std::sqrt(1 + elsewhere) / (odd >= 0.5 ? 4 : 1)});
  };
  if (state.final) add(nullptr, none);
  for (const Edge& edge : state.edges) {
    if (edge.label.is_call()) add(&edge, none);
    for (const Token token : edge.label.tokens) add(&edge, token);
  }
  double weights = 0;
  double seen = 0;
  double variety = 1;
  for (const Choice& choice : choices) {
    const double count = counts.at(id, callee_of(choice.edge), choice.token);
    weights += choice.chance;
    seen += count;
    variety += count > 0 ? 1 : 0;
  }
  for (Choice& choice : choices) {
    const double count = counts.at(id, callee_of(choice.edge), choice.token);
    choice.chance = (count + variety * choice.chance / weights) / (seen + variety);
  }
  visits_[id] = seen / std::max(counts.inputs(), 1.0);
}

// A token that no seed has is rare in all, however many places it has.
void Traffic::discount_unseen_tokens(const Study& study) {
  std::map<Token, std::set<StateId>> targets;
  std::vector<Choice*> rare;
  for (const StateId id : network_.live_states()) {
    for (Choice& choice : choices_[id]) {
      if (choice.token == none || choices_[id].size() < 3 || study.oddity({&choice.token, 1}) == 0)
        continue;
      targets[choice.token].insert(choice.edge->to);
      rare.push_back(&choice);
    }
  }
  for (Choice* choice : rare) choice->chance /= static_cast<double>(targets[choice->token].size());
}

// A language has a keyword because it is used, however unlike the seeds its construct is.
void Traffic::credit_keywords() {
  constexpr double least_use = 0.04;
  std::map<Token, std::pair<double, StateId>> likeliest;
  for (const StateId id : network_.live_states()) {
    for (const Choice& choice : choices_[id]) {
      if (choice.token == none || network_.alphabet()[choice.token].role != Traits::Role::keyword ||
          network_.alphabet()[choice.token].also != none)
        continue;
      auto& best = likeliest[choice.token];
      best = std::max(best, std::pair(visits_[id] * choice.chance, choice.edge->to));
    }
  }
  for (const auto& [token, best] : likeliest)
    visits_[best.second] = std::max(visits_[best.second], least_use);
}

// Off the seeds' paths, the likeliest way to a state stands for all.
void Traffic::spread_visits() {
  visits_[network_.rule(Network::root).start] =
      std::max(1.0, visits_[network_.rule(Network::root).start]);
  std::priority_queue<std::pair<double, StateId>> open;
  for (const StateId id : network_.live_states()) open.emplace(visits_[id], id);
  for (; !open.empty();) {
    const auto [visits, id] = open.top();
    open.pop();
    if (visits < visits_[id]) continue;
    std::map<StateId, double> flows;
    for (const Choice& choice : choices_[id]) {
      if (choice.edge == nullptr) continue;
      flows[choice.edge->to] += visits * choice.chance;
      if (choice.token == none)
        flows[network_.rule(callee_of(choice.edge)).start] += visits * choice.chance;
    }
    for (const auto& [to, flow] : flows) {
      if (std::min(flow, visits) > visits_[to])
        open.emplace(visits_[to] = std::min(flow, visits), to);
    }
  }
}

double Traffic::visits(StateId id) const { return visits_[id]; }

double Traffic::chance(StateId from, const Label& label) const {
  double sum = 0;
  for (const Choice& choice : choices_[from]) {
    if (choice.edge != nullptr && callee_of(choice.edge) == label.callee &&
        (label.is_call() || label.reads(choice.token)))
      sum += choice.chance;
  }
  return sum;
}

double Traffic::flow(StateId family, const Label& label) const {
  double sum = 0;
  for (const Token token : label.is_call() ? Sentence(1, none) : label.tokens) {
    const auto known = flows_.find(key_of(family, label.callee, token));
    sum += known == flows_.end() ? 1 : known->second;
  }
  return sum;
}

Sentence Traffic::draw_text(const Choice& choice, Random& random, int depth) const {
  const Label& label = choice.edge->label;
  if (!label.is_call()) return {choice.token};
  if (depth <= 0) return label.sample;
  return draw_rest(network_.rule(label.callee).start, random, static_cast<int>(2 + random.below(5)),
                   depth - 1);
}

Sentence Traffic::draw_rest(StateId id, Random& random, int steps, int depth) const {
  Sentence text;
  while (steps > 0) {
    double left = 0;
    for (const Choice& choice : choices_[id]) left += choice.chance;
    left *= fraction(random);
    auto choice = choices_[id].begin();
    while (choice + 1 != choices_[id].end() && (left -= choice->chance) > 0) ++choice;
    if (choice->edge == nullptr) return text;
    text += draw_text(*choice, random, random.below(2) == 0 ? depth : 0);
    steps -= choices_[id].size() > 1 ? 1 : 0;
    id = choice->edge->to;
  }
  return text + network_[id].exit;
}

Sentence Traffic::draw(Random& random) const {
  if (starts_.empty()) return {};
  const Choice& choice = *std::ranges::lower_bound(starts_, fraction(random) * starts_.back().first,
                                                   {}, &std::pair<double, const Choice*>::first)
                              ->second;
  Sentence phrase = network_[choice.from].access + draw_text(choice, random, 2);
  phrase += draw_rest(choice.edge->to, random, static_cast<int>(random.below(6)), 1);
  return network_.rule_of(choice.from).home.around(phrase);
}

}  // namespace gramlearn::learning
