#include "learn/structure/widen.hpp"

#include <algorithm>
#include <set>

#include "learn/structure/absorb.hpp"
#include "learn/structure/connect.hpp"

namespace gramlearn::learning {

namespace {

// A closer of the enclosing pair ends the phrase, even where the oracle accepts what comes of that.
bool would_close(const Study& study, StateId from, Token token) {
  const State& state = study.network.state(from);
  const Sentence& left = study.network.nonterminal(state.owner).contexts.front().left;
  const int kind = study.classes.bracket(token);
  const bool escaped = state.access.ends_with(u'\\');
  return kind != 0 && !escaped &&
         (left.empty() || std::abs(kind) == study.classes.bracket(left.back()));
}

}  // namespace

// A few characters missing from a class may be special rather than forbidden, as a leading zero is.
// They are tried before what follows this edge, and before what follows them elsewhere.
std::size_t Widening::complete_classes(Study& study, const Edge& edge) {
  constexpr std::size_t few = 2;
  constexpr std::size_t max_suffixes = 6;
  const Network& network = study.network;
  const Sentence classes = study.classes.canonical(edge.label.tokens);
  std::size_t added = 0;
  for (const Token leader : std::set(classes.begin(), classes.end())) {
    Sentence missing = study.classes.members(leader);
    std::erase_if(missing, [&](Token token) { return network.can_read(edge.from, token); });
    for (const Token token : missing.size() <= few ? missing : Sentence{}) {
      if (!completed_.emplace(edge.from, token).second) continue;
      std::vector<Sentence> suffixes{network.shortest(edge.to)};
      for (const EdgeId id : network.edges_of(network.state(edge.from).owner)) {
        if (!network.edge(id).reads(token) || network.edge(id).label.tokens.size() > few) continue;
        for (const EdgeId next : network.state(network.edge(id).to).out)
          suffixes.push_back(network.shortest_through(next));
      }
      suffixes.resize(std::min(suffixes.size(), max_suffixes));
      for (const Sentence& suffix : suffixes) {
        const Question question = study.question(edge.from, token + suffix);
        if (study.explains(question) || !study.means(question.nonterminal, question.phrase))
          continue;
        ++added;
        add_example(study, {.nonterminal = question.nonterminal, .phrase = question.phrase});
      }
    }
  }
  return added;
}

std::size_t Widening::run(Study& study) {
  constexpr std::size_t several = 3;
  constexpr std::size_t min_alphabet = 26;
  Network& network = study.network;
  std::size_t added = 0;
  for (const EdgeId id : network.live_edges()) {
    const Edge edge = network.edge(id);
    const auto characters = std::ranges::count_if(
        edge.label.tokens, [&](Token token) { return has(candidates_, token); });
    const bool wide = static_cast<std::size_t>(characters) >= several ||
                      edge.label.tokens.find_first_of(wide_tokens_) != Sentence::npos;
    if (!wide || study.coverage.trusts(id) || !edge.alive || !network.usable(id)) continue;
    added += complete_classes(study, edge);
    if (!done_.emplace(edge.from, edge.to, edge.label.tokens.size() < min_alphabet).second)
      continue;
    const Sentence rest = network.shortest(edge.to);
    // Digits, hexadecimal ones too, seldom share their place with punctuation.
    const bool narrow = study.flat && edge.label.tokens.size() < min_alphabet;
    Sentence tried;
    std::vector<Question> questions;
    for (const Token token : candidates_) {
      if (study.classes.leader(token) != token || has(network.state(edge.from).refused, token))
        continue;
      if (would_close(study, edge.from, token)) continue;
      if (narrow && study.classes.members(token).size() < several) continue;
      Question question = study.question(edge.from, token + rest);
      if (study.explains(question)) continue;
      tried += token;
      questions.push_back(std::move(question));
    }
    const std::vector<bool> answers = study.means(questions);
    for (std::size_t at = 0; at < tried.size(); ++at) {
      if (!answers[at]) continue;
      ++added;
      network.add_edge(edge.from, {.tokens = with_class_members(study, edge.from, tried[at], rest)},
                       edge.to);
    }
  }
  return added;
}

}  // namespace gramlearn::learning
