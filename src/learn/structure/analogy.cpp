#include "learn/structure/analogy.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <queue>
#include <set>

#include "learn/structure/absorb.hpp"
#include "learn/structure/news.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_rewrite_source = 8;
constexpr std::size_t max_rewrite_result = 16;
constexpr std::size_t max_dropped_edges = 3;
constexpr std::size_t max_other_ways = 4;
constexpr std::size_t max_permissive_rewrite = 3;
constexpr std::size_t max_detour_states = 60;
constexpr std::size_t max_detour_source = 2;
constexpr std::size_t max_donors = 24;
constexpr std::size_t guess_batch = 32;
constexpr Token boundary = std::numeric_limits<Token>::max();

enum class Origin : std::uint8_t { donor, reversed, dropped, repeated, listed, blind };

Token first_or_boundary(Span text) { return text.empty() ? boundary : text[0]; }

}  // namespace

Analogies::RewriteId Analogies::intern(Sentence from, Sentence to) {
  const auto [found, fresh] = ids_.try_emplace({from, to}, rewrites_.size());
  if (fresh) rewrites_.push_back({std::move(from), std::move(to)});
  return found->second;
}

// The guesses that one look at the network suggests.
class Analogies::Round {
 public:
  Round(Analogies& memory, Study& study) : memory_(memory), study_(study), network_(study.network) {
    states_ = network_.live_states();
    std::erase_if(states_, [&](StateId id) { return !network_.completes(id); });
    for (const EdgeId id : network_.live_edges()) {
      const Token last = study.classes.leader(network_.sample(network_.edge(id).label).back());
      Sentence& lefts = lefts_[network_.edge(id).to];
      if (!has(lefts, last)) lefts += last;
      const Edge& edge = network_.edge(id);
      const bool separates = network_.state(edge.from).final && !network_.state(edge.to).final;
      const bool restarts = edge.to == network_.start(network_.state(edge.to).owner);
      if (separates && (restarts || separators_.empty()) && edge.label.tokens.size() == 1 &&
          !study.deterministic() && !has(separators_, last))
        separators_ += last;
      if (!study.flat && !study.permissive && study.classes.bracket(last) == 0 &&
          !has(blind_tokens_, last))
        blind_tokens_ += last;
    }
    for (const StateId id : states_) {
      collect_rewrites(id);
      if (!study.deterministic()) collect_detours(id);
    }
    for (const auto& [key, confirmed] : memory_.outcomes_) {
      if (confirmed || std::get<2>(key) == boundary)
        (confirmed ? holds_ : fails_)[std::get<0>(key)].insert(std::get<1>(key));
    }
    for (const auto& [rewrite, use] : uses_)
      by_source_[memory_.rewrites_[rewrite].from].push_back(rewrite);
  }

  Result run(std::size_t limit, double min_chance) {
    min_chance_ = min_chance;
    for (const StateId id : states_) {
      propose_borrowed(id);
      propose_local(id);
    }
    Result result;
    while (result.asked < limit && !study_.over_budget()) {
      const std::vector<std::size_t> batch = next_batch();
      if (batch.empty()) break;
      result.asked += batch.size();
      result.confirmed += ask(batch);
    }
    return result;
  }

 private:
  struct Donors {
    std::vector<StateId> donors;
    Sentence lefts;
    Sentence rights;
    bool forward = false;
  };
  struct Guess {
    StateId state;
    RewriteId rewrite;
    StateId resume;
    EdgeId way;  // out of `resume`; `none` for the shortest
    Token next;
    float prior;
    std::array<YieldModel::Feature, 7> features;

    [[nodiscard]] Trial trial() const { return {state, rewrite, next}; }
  };
  struct Likeness {
    int shared = 0;
    int conflicts = 0;
    [[nodiscard]] int score() const { return shared - 2 * conflicts; }
  };

  void note_use(StateId id, Sentence from, Sentence to, Token right, bool forward) {
    if (study_.permissive && (to.size() > max_permissive_rewrite ||
                              !study_.classes.balanced(from) || !study_.classes.balanced(to)))
      return;
    if (from.size() > max_rewrite_source || to.size() > max_rewrite_result) return;
    const RewriteId rewrite = memory_.intern(std::move(from), std::move(to));
    if (forward) holds_[id].insert(rewrite);
    Donors& use = uses_[rewrite];
    use.forward = use.forward || forward;
    if (use.donors.size() < max_donors) use.donors.push_back(id);
    for (const Token left : lefts_[id]) {
      if (!has(use.lefts, left)) use.lefts += left;
    }
    if (!has(use.rights, right)) use.rights += right;
  }

  // Each edge departs from the shortest way out; what differs between the two is a rewrite.
  void collect_rewrites(StateId id) {
    const Sentence base = study_.classes.canonical(network_.shortest(id));
    for (const EdgeId out : network_.state(id).out) {
      const Edge& edge = network_.edge(out);
      if (!network_.usable(out)) continue;
      Sentence text = study_.classes.canonical(network_.shortest_through(out));
      const Sentence firsts =
          edge.label.is_call() ? text.substr(0, 1) : study_.classes.canonical(edge.label.tokens);
      for (const Token first : std::set(firsts.begin(), firsts.end())) {
        text[0] = first;
        if (text == base) continue;
        const auto common = static_cast<std::size_t>(
            std::mismatch(base.rbegin(), base.rend(), text.rbegin(), text.rend()).first -
            base.rbegin());
        const Sentence from = base.substr(0, base.size() - common);
        const Sentence to = text.substr(0, text.size() - common);
        const Token right = first_or_boundary(Span(base).substr(from.size()));
        note_use(id, from, to, right, true);
        note_use(id, to, from, right, false);
      }
    }
  }

  // Two paths that part at the state and meet again are a rewrite too.
  void collect_detours(StateId id) {
    struct Path {
      StateId end;
      EdgeId first;
      Sentence text;
    };
    std::vector<Path> paths{{id, none, {}}};
    for (std::size_t at = 0; at < paths.size() && at < max_detour_states; ++at) {
      for (const EdgeId out : network_.state(paths[at].end).out) {
        const Edge& edge = network_.edge(out);
        if (!network_.usable(out)) continue;
        Path path{edge.to, at == 0 ? out : paths[at].first,
                  paths[at].text + study_.classes.canonical(network_.sample(edge.label))};
        const auto met = std::ranges::find(paths, edge.to, &Path::end);
        if (met == paths.end()) {
          paths.push_back(std::move(path));
        } else if (met->first != none && met->first != path.first && met->text != path.text &&
                   met->text.size() <= max_detour_source && study_.classes.balanced(met->text) &&
                   study_.classes.balanced(path.text)) {
          note_use(id, met->text, path.text, ways_on(edge.to).front().second, true);
        }
      }
    }
  }

  // The states that `from` reaches by the text, taking each call for its shortest phrase.
  void read(StateId from, Span text, std::vector<StateId>& reached) {
    if (text.empty()) {
      if (std::ranges::count(reached, from) == 0) reached.push_back(from);
      return;
    }
    for (const EdgeId id : network_.state(from).out) {
      const Edge& edge = network_.edge(id);
      if (!network_.usable(id)) continue;
      if (edge.label.is_call()) {
        auto [sample, fresh] = samples_.try_emplace(edge.label.callee);
        if (fresh) sample->second = study_.classes.canonical(network_.sample(edge.label));
        if (text.starts_with(sample->second))
          read(edge.to, text.substr(sample->second.size()), reached);
      } else if (edge.reads(text[0]) || study_.classes.leader(edge.label.tokens[0]) == text[0]) {
        read(edge.to, text.substr(1), reached);
      }
    }
  }

  Likeness likeness(StateId left, StateId right) {
    const auto [found, fresh] = likeness_.try_emplace(right);
    if (!fresh) return found->second;
    const auto overlap = [](const auto& table, StateId key, const auto& other_table,
                            StateId other_key) {
      const auto one = table.find(key);
      const auto other = other_table.find(other_key);
      if (one == table.end() || other == other_table.end()) return 0;
      const auto [few, many] = std::minmax(
          one, other, [](auto a, auto b) { return a->second.size() < b->second.size(); });
      return static_cast<int>(std::ranges::count_if(
          few->second, [&](RewriteId id) { return many->second.contains(id); }));
    };
    found->second = {overlap(holds_, left, holds_, right),
                     overlap(holds_, left, fails_, right) + overlap(fails_, left, holds_, right)};
    return found->second;
  }

  void propose_borrowed(StateId id) {
    likeness_.clear();
    for (const auto& [source, rewrites] : by_source_) {
      std::vector<StateId> reached;
      read(id, source, reached);
      if (reached.empty()) continue;
      for (const RewriteId rewrite : rewrites) {
        const Donors& use = uses_[rewrite];
        Likeness best{0, max_donors};
        for (const StateId donor : use.donors) {
          best = std::max(best, likeness(id, donor),
                          [](auto a, auto b) { return a.score() < b.score(); });
        }
        const bool same_left = lefts_[id].find_first_of(use.lefts) != Sentence::npos;
        propose(id, rewrite, reached[0], use.forward ? Origin::donor : Origin::reversed, same_left,
                use.rights, best);
      }
    }
  }

  // Guesses that need no donor: leave something out, repeat it, make a list of it, put a whole
  // sentence for a pair of brackets, or try any token.
  void propose_local(StateId id) {
    const auto propose_rewrite = [&](Span from, Span to, StateId resume, Origin origin) {
      const RewriteId rewrite = memory_.intern(study_.classes.canonical(from), Sentence(to));
      if (origin == Origin::listed || !uses_.contains(rewrite))
        propose(id, rewrite, resume, origin, false, {}, {});
    };
    for (const EdgeId first : network_.state(id).out) {
      Sentence text;
      EdgeId step = network_.usable(first) ? first : none;
      for (std::size_t count = 0; count < max_dropped_edges && step != none; ++count) {
        const StateId after = network_.edge(step).to;
        text += network_.sample(network_.edge(step).label);
        step = network_.way_out(after);
        if (!study_.classes.balanced(text)) continue;
        propose_rewrite(text, {}, after, Origin::dropped);
        propose_rewrite(text, text + text, after, Origin::repeated);
        if (study_.classes.bracket(text[0]) > 0 && network_.way_in(Network::root) != none) {
          propose_rewrite(text, network_.sample({.callee = Network::root}), after, Origin::listed);
        }
      }
    }
    const NonterminalId owner = network_.state(id).owner;
    if (network_.state(id).final && network_.way_in(owner) != none) {
      for (const Token separator : separators_) {
        propose_rewrite({}, separator + network_.sample({.callee = owner}), id, Origin::listed);
      }
    }
    const EdgeId way = network_.way_out(id);
    for (const Token token : blind_tokens_) {
      propose_rewrite({}, Span(&token, 1), id, Origin::blind);
      if (way == none) continue;
      const Sentence replaced = network_.sample(network_.edge(way).label);
      if (study_.classes.balanced(replaced)) {
        propose_rewrite(replaced, Span(&token, 1), network_.edge(way).to, Origin::blind);
      }
    }
  }

  // The ways on from a state that begin with different tokens, the shortest first.
  const std::vector<std::pair<EdgeId, Token>>& ways_on(StateId id) {
    const auto [found, fresh] = ways_on_.try_emplace(id);
    std::vector<std::pair<EdgeId, Token>>& ways = found->second;
    if (!fresh) return ways;
    ways.emplace_back(none, first_or_boundary(study_.classes.canonical(network_.shortest(id))));
    for (const EdgeId out : network_.state(id).out) {
      if (!network_.usable(out) || ways.size() > max_other_ways) continue;
      const Token first = study_.classes.leader(network_.sample(network_.edge(out).label)[0]);
      if (std::ranges::count(ways, first, &std::pair<EdgeId, Token>::second) == 0)
        ways.emplace_back(out, first);
    }
    return ways;
  }

  void propose(StateId id, RewriteId rewrite, StateId resume, Origin origin, bool same_left,
               Span rights, Likeness like) {
    const Rewrite& change = memory_.rewrites_[rewrite];
    const int shape = change.from.empty() ? 0 : (change.to.empty() ? 1 : 2);
    const int kind = static_cast<int>(origin) * 3 + shape;
    const int shared = std::min<int>(std::bit_width(static_cast<unsigned>(like.shared)), 4);
    const int conflicts = std::min(like.conflicts, 3);
    const auto feature = [](std::uint64_t type, std::uint64_t first, std::uint64_t second = 0) {
      return type << 60U | first << 24U | second;
    };
    const Token left = first_or_boundary(lefts_[id]);
    const bool holds = holds_[id].contains(rewrite);
    for (const auto& [way, first] : ways_on(resume)) {
      const Token next = way == none ? boundary : first;
      if (way == none ? holds : origin == Origin::blind) continue;
      if (memory_.outcomes_.contains({id, rewrite, next})) continue;
      const int neighbours = (same_left ? 1 : 0) + (has(rights, first) ? 2 : 0);
      const int other_way = way == none ? 0 : (holds ? 1 : 2);
      const double base =
          origin == Origin::blind || (origin == Origin::donor && shape == 0) ? -3.0 : -1.5;
      const double prior = base + 0.8 * std::popcount(static_cast<unsigned>(neighbours)) +
                           0.6 * shared - 0.5 * conflicts + (other_way == 0 ? 0 : (holds ? 1 : -1));
      const Guess guess{id,
                        rewrite,
                        resume,
                        way,
                        next,
                        static_cast<float>(prior),
                        {feature(1, kind, neighbours), feature(2, shared * 4 + conflicts, shape),
                         feature(3, rewrite), feature(4, id, shape), feature(5, rewrite, left),
                         feature(6, left, kind), feature(7, kind, other_way)}};
      const double chance = memory_.model_.chance(guess.prior, guess.features);
      if (chance < min_chance_) continue;
      queue_.emplace(chance, ~guesses_.size());
      guesses_.push_back(guess);
    }
  }

  [[nodiscard]] Sentence tail(const Guess& guess) const {
    return guess.way == none ? network_.shortest(guess.resume)
                             : network_.shortest_through(guess.way);
  }

  [[nodiscard]] Question question(const Guess& guess) const {
    return study_.question(guess.state, memory_.rewrites_[guess.rewrite].to + tail(guess));
  }

  [[nodiscard]] Question with_names(const Guess& guess) const {
    return study_.question(guess.state,
                           study_.with_names(memory_.rewrites_[guess.rewrite].to) + tail(guess));
  }

  // The best guesses that the hypothesis does not explain already. Chances change as answers come.
  std::vector<std::size_t> next_batch() {
    std::vector<std::size_t> batch;
    std::vector<std::pair<double, std::size_t>> postponed;
    while (!queue_.empty() && batch.size() < guess_batch && postponed.size() < 8 * guess_batch) {
      const auto [believed, inverted] = queue_.top();
      queue_.pop();
      const Guess& guess = guesses_[~inverted];
      const double chance = memory_.model_.chance(guess.prior, guess.features);
      if (chance < min_chance_ || memory_.outcomes_.contains(guess.trial())) continue;
      if (chance < 0.8 * believed) {
        queue_.emplace(chance, inverted);
      } else if (std::ranges::count(batch, guess.state,
                                    [&](std::size_t at) { return guesses_[at].state; }) >= 2) {
        // One answer about a state often explains its other guesses.
        postponed.emplace_back(chance, inverted);
      } else if (is_known(study_, question(guess)) || is_known(study_, with_names(guess))) {
        memory_.outcomes_[guess.trial()] = true;
      } else {
        batch.push_back(~inverted);
      }
    }
    for (const auto& entry : postponed) queue_.push(entry);
    return batch;
  }

  std::size_t ask(const std::vector<std::size_t>& batch) {
    std::vector<Question> questions;
    for (const std::size_t at : batch) questions.push_back(question(guesses_[at]));
    const std::vector<bool> answers = study_.means(questions);
    std::size_t confirmed = 0;
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const Guess& guess = guesses_[batch[at]];
      memory_.outcomes_[guess.trial()] = answers[at];
      const bool useful = answers[at] && !swallows_anything(guess, questions[at]);
      memory_.model_.observe(guess.prior, guess.features, useful);
      if (!useful || !is_news(study_, questions[at])) continue;
      ++confirmed;
      // A keyword that is also a name may have passed as a name.
      Question plain = with_names(guess);
      if (!study_.means(plain.nonterminal, plain.phrase)) plain = questions[at];
      add_example(study_, {.nonterminal = plain.nonterminal, .phrase = std::move(plain.phrase)});
    }
    return confirmed;
  }

  // A parser that skips the rest of a line or of the input accepts any guess there, which says
  // nothing.
  bool swallows_anything(const Guess& guess, const Question& asked) {
    if (study_.nonsense.empty()) return false;
    Sentence sentence = study_.sentence(asked);
    const std::size_t behind =
        tail(guess).size() + network_.nonterminal(asked.nonterminal).contexts[0].right.size();
    return study_.valid(
        sentence.insert(sentence.size() - std::min(behind, sentence.size()), study_.nonsense));
  }

  Analogies& memory_;
  Study& study_;
  const Network& network_;
  double min_chance_ = 0;
  std::vector<StateId> states_;
  Sentence blind_tokens_;
  Sentence separators_;  // tokens that lead from the end of a phrase to another
  absl::flat_hash_map<StateId, Sentence> lefts_;  // the tokens that can stand before a state
  absl::flat_hash_map<StateId, absl::flat_hash_set<RewriteId>> holds_;
  absl::flat_hash_map<StateId, absl::flat_hash_set<RewriteId>> fails_;
  absl::flat_hash_map<NonterminalId, Sentence> samples_;
  absl::flat_hash_map<StateId, Likeness> likeness_;  // to the state being proposed for
  std::map<StateId, std::vector<std::pair<EdgeId, Token>>> ways_on_;
  std::map<RewriteId, Donors> uses_;
  std::map<Sentence, std::vector<RewriteId>> by_source_;
  std::vector<Guess> guesses_;
  std::priority_queue<std::pair<double, std::size_t>> queue_;  // chance, and inverted index
};

Analogies::Result Analogies::run(Study& study, std::size_t limit, double min_chance) {
  return Round(*this, study).run(limit, min_chance);
}

}  // namespace gramlearn::learning
