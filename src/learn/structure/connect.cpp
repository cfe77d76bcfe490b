#include "learn/structure/connect.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "learn/network/chart.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t lookahead = 24;        // tokens that rank a candidate target
constexpr std::size_t max_target_cost = 10;  // queries spent before a new state is made
constexpr int target_sample_choices = 4;
constexpr std::size_t max_telling_suffixes = 5;
constexpr std::size_t max_target_samples = 3;
constexpr std::size_t max_inherited_edges = 4;

struct Target {
  StateId state;
  bool reads_all;
  bool same_label;
  std::uint32_t reach;
  std::size_t edges;

  [[nodiscard]] auto rank() const { return std::tuple(reads_all, same_label, reach, edges); }
};

bool same_class(const Study& study, const Label& left, const Label& right) {
  if (left.is_call() || right.is_call()) return left.callee == right.callee;
  return study.classes.leader(left.tokens[0]) == study.classes.leader(right.tokens[0]) ||
         has(left.tokens, right.tokens[0]);
}

// States that the label already enters or that can read on, the likeliest first.
std::vector<Target> likely_targets(const Study& study, NonterminalId owner, Span access,
                                   const Label& label, Span rest) {
  const Network& network = study.network;
  absl::flat_hash_set<StateId> entered;
  for (const EdgeId id : network.edges_of(owner)) {
    if (same_class(study, network.edge(id).label, label)) entered.insert(network.edge(id).to);
  }
  const Sentence open = study.classes.open_brackets(access);
  const Span ahead = rest.substr(0, lookahead);
  std::vector<Target> targets;
  for (const StateId id : network.nonterminal(owner).states) {
    const State& state = network.state(id);
    const bool reads = rest.empty() ? state.final : network.can_read(id, rest[0]);
    if ((!reads && !entered.contains(id)) || study.classes.open_brackets(state.access) != open) {
      continue;
    }
    Target target{id, false, entered.contains(id), 0, state.out.size()};
    if (reads) {
      const Chart chart(network, id, ahead);
      target.reach = chart.reach();
      target.reads_all = ahead.size() == rest.size() ? chart.accepted() : target.reach == lookahead;
    }
    targets.push_back(target);
  }
  std::ranges::stable_sort(targets, std::greater{}, &Target::rank);
  return targets;
}

// Whether something may follow the access string that the target refuses.
bool allows_more(Study& study, Span access, StateId target) {
  std::vector<Sentence> suffixes{{}};
  std::ranges::copy_if(study.telling_suffixes, std::back_inserter(suffixes),
                       [&](const Sentence& suffix) {
                         return suffixes.size() <= max_telling_suffixes && !suffix.empty() &&
                                !derives(study.network, target, suffix);
                       });
  std::vector<Question> questions;
  for (const Sentence& suffix : suffixes)
    questions.push_back({study.network.state(target).owner, join(access, suffix)});
  const std::vector<bool> answers = study.means(questions);
  for (std::size_t at = 0; at < suffixes.size(); ++at) {
    if (answers[at] && !study.accepts(target, suffixes[at])) return true;
  }
  return false;
}

StateId find_target(Study& study, NonterminalId owner, Span access, const Label& label, Span rest,
                    bool known_only) {
  const std::size_t limit = study.cost() + max_target_cost;
  for (const Target& target : likely_targets(study, owner, access, label, rest)) {
    // Past the limit only a sure candidate is worth a question.
    if (study.cost() >= limit + (target.reads_all ? max_target_cost : 0)) break;
    if (known_only && (!target.same_label || (target.reach == 0 && !target.reads_all))) continue;
    const StateId id = target.state;
    const bool derived = target.reads_all && rest.size() <= lookahead;
    if (study.means(owner, join(access, study.network.shortest(id))) &&
        (derived || study.accepts(id, rest)) && leads_to(study, access, id) &&
        !(study.deterministic() && allows_more(study, access, id))) {
      return id;
    }
  }
  return none;
}

// Keeps the automaton close to deterministic: where the label already led somewhere, a new target
// can do all that the old one could, and replaces it.
void inherit_from_siblings(Study& study, StateId from, const Label& label, StateId target,
                           bool fresh) {
  Network& network = study.network;
  for (const EdgeId id : std::vector(network.state(from).out)) {
    const Edge sibling = network.edge(id);
    if (sibling.label.callee != label.callee || sibling.to == target ||
        (!label.is_call() && !sibling.reads(label.tokens[0])))
      continue;
    // A large state is better shared than copied, since the copy would miss what it learns later.
    if (!study.deterministic() &&
        (!fresh || network.state(sibling.to).out.size() > max_inherited_edges)) {
      if (fresh) network.notes(target).includes.push_back(sibling.to);
      continue;
    }
    for (const EdgeId out : fresh ? network.state(sibling.to).out : std::vector<EdgeId>{}) {
      const Edge& edge = network.edge(out);
      network.add_edge(target, edge.label, edge.to == sibling.to ? target : edge.to);
    }
    if (fresh && network.state(sibling.to).final) network.set_final(target);
    network.remove_edge(id);
    Sentence others = sibling.label.tokens;
    std::erase_if(others, [&](Token token) { return has(label.tokens, token); });
    if (!others.empty()) network.add_edge(from, {.tokens = others}, sibling.to);
  }
}

void add_edge_with_included(Network& network, StateId from, const Label& label, StateId target) {
  network.add_edge(from, label, target);
  for (const StateId part : network.state(target).includes) {
    if (network.state(part).alive) network.add_edge(from, label, part);
  }
}

}  // namespace

bool leads_to(Study& study, Span access, StateId target) {
  Network& network = study.network;
  const NonterminalId owner = network.state(target).owner;
  std::vector<Question> questions{{owner, join(access, network.shortest(target))}};
  for (const Sentence& test : network.state(target).tests) {
    questions.push_back({owner, join(access, test)});
  }
  if (study.first_refused(questions) != none) return false;
  if (!network.completes(target)) return true;
  // A state with many ways out has many ways to differ.
  questions.clear();
  std::vector<EdgeId> ways = network.state(target).out;
  std::erase_if(ways, [&](EdgeId id) { return !network.usable(id); });
  study.random.shuffle(ways);
  ways.resize(std::min<std::size_t>(std::bit_width(ways.size()), max_target_samples));
  for (std::size_t at = 0;
       at < study.telling_suffixes.size() && questions.size() < max_telling_suffixes; ++at) {
    const Sentence& suffix = study.telling_suffixes[at];
    if (derives(network, target, suffix)) questions.push_back({owner, join(access, suffix)});
  }
  Coverage coverage;
  for (const EdgeId way : ways) {
    questions.push_back(
        {owner,
         join(access,
              walk_through(network, way, target_sample_choices, study.random, coverage).text)});
  }
  const std::uint32_t refused = study.first_refused(questions);
  if (refused == none) return true;
  // The sample may be the hypothesis's own mistake.
  const Span sample = Span(questions[refused].phrase).substr(access.size());
  if (!study.accepts(target, sample)) return true;
  network.add_test(target, sample);
  return false;
}

Sentence with_class_members(Study& study, StateId from, Token token, Span rest) {
  const Network& network = study.network;
  Sentence others = study.classes.members(token);
  const std::size_t own = others.find(token);
  // Neighbours come first, since classes of characters tend to be ranges.
  std::rotate(others.begin(), others.begin() + static_cast<std::ptrdiff_t>(own), others.end());
  others.erase(0, 1);
  const bool doubtful = others.find_first_of(network.state(from).refused) != Sentence::npos;
  const auto already_read = std::ranges::count_if(others, [&](Token other) {
    return std::ranges::any_of(network.state(from).out,
                               [&](EdgeId id) { return network.edge(id).reads(other); });
  });
  const auto fitting = [&](Span tokens) {
    std::vector<Question> questions;
    for (const Token other : tokens) questions.push_back(study.question(from, join(other, rest)));
    const std::vector<bool> answers = study.means(questions);
    Sentence found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (answers[at]) found += tokens[at];
    }
    return found;
  };
  constexpr std::size_t few = 3;
  if (others.size() > few) {
    const std::size_t passed =
        fitting(Sentence{others.front(), others[others.size() / 2], others.back()}).size();
    if (passed == few && !doubtful) return token + others;
    if (passed == 0 && already_read < 2) return {token};
  }
  return token + fitting(others);
}

bool connect_to_known(Study& study, StateId from, Token token, Span rest) {
  const State& state = study.network.state(from);
  const StateId target =
      find_target(study, state.owner, state.access + token, {.tokens = {token}}, rest, true);
  if (target != none)
    add_edge_with_included(study.network, from,
                           {.tokens = with_class_members(study, from, token, rest)}, target);
  return target != none;
}

StateId connect(Study& study, StateId from, Label label, Span rest) {
  Network& network = study.network;
  const NonterminalId owner = network.state(from).owner;
  Sentence access = network.state(from).access + network.sample(label);
  StateId target = find_target(study, owner, access, label, rest, false);
  if (!label.is_call()) label.tokens = with_class_members(study, from, label.tokens[0], rest);
  const bool fresh = target == none;
  if (fresh) target = network.add_state(owner, std::move(access), Sentence(rest));
  inherit_from_siblings(study, from, label, target, fresh);
  add_edge_with_included(network, from, label, target);
  return target;
}

}  // namespace gramlearn::learning
