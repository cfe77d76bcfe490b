// The priors only order the first guesses of each kind. After that their yield decides.
#include "learn/propose/guesses.hpp"

#include "learn/core/calls.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {

using Kind = Guess::Kind;

Guesses::Guesses(Study& study)
    : study_(study),
      network_(study.network),
      alphabet_(network_.alphabet()),
      analogies_(study),
      placed_(alphabet_.size()),
      leaders_(alphabet_.size(), none) {
  absl::flat_hash_set<std::uint64_t> seen;
  std::vector<std::size_t> widths(alphabet_.size(), 3);
  for (const Move& move : network_.live_moves()) {
    const Label& label = move.label;
    if (!seen.insert(key_of(label.callee, label.tokens, move.to)).second) continue;
    moves_[network_[move.from].owner].push_back(move);
    if (!alphabet_.characters && label.tokens.size() == 1 &&
        alphabet_[label.tokens[0]].role == Traits::Role::sign &&
        !has(separators_, label.tokens[0]) && closes_next(network_[move.from]) &&
        ways_to(network_, {move.from}).contains(move.to))
      add_once(separators_, label.tokens[0]);
    std::map<std::uint32_t, Token> firsts;
    const bool any_word = network_.takes_any_word(label);
    for (const Token token : label.tokens) {
      // A keyword that passes for a name has not found its own place by that.
      if (alphabet_[token].role == Traits::Role::keyword && any_word &&
          study.oddity({&token, 1}) > 0)
        continue;
      ++placed_[token];
      const Token first = firsts.try_emplace(alphabet_[token].group, token).first->second;
      if (label.tokens.size() <= widths[token]) continue;
      widths[token] = label.tokens.size();
      leaders_[token] = first;
    }
    for (const Edge& next : network_[move.to].edges) {
      for (const Token last : next.label.is_call() ? label.tokens : Sentence())
        followers_.insert(key_of("call", last, next.label.callee));
    }
    if (!study.informant.locates()) continue;
    const std::vector<bool> readable = Chart(network_, move.to, {}).readable();
    for (Token token = 0; token < alphabet_.size(); ++token) {
      for (const Token last : readable[token] ? label.tokens + label.sample.back() : Sentence())
        followers_.insert(key_of(last, token));
    }
  }
  for (Token token = 0; token < alphabet_.size(); ++token) {
    const Traits& traits = alphabet_[token];
    if (!placed_[token] && traits.role == Traits::Role::keyword && traits.prior >= 1)
      homeless_ += token;
  }
  for (const NonterminalId rule :
       alphabet_.flat ? std::vector<NonterminalId>() : network_.live_rules()) {
    callees_.push_back({rule, study.probes(rule, 3)});
    if (callees_.back().phrases.empty()) callees_.pop_back();
  }
  chunks_ = study.evidence.chunks;
  for (const StateId id : alphabet_.characters ? std::vector<StateId>() : network_.live_states())
    add_synonyms(id);
  for (Token token = 0; token < alphabet_.size(); ++token)
    unseen_.push_back(study.oddity({&token, 1}) > 0);
}

// Two steps that lead where one does may do so wherever that one stands.
void Guesses::add_synonyms(StateId id) {
  for (const Edge& first : network_[id].edges) {
    const State& middle = network_[first.to];
    if (middle.edges.size() != 1 || middle.final) continue;
    for (const Edge& rival : network_[id].edges) {
      if (rival.to == middle.edges[0].to)
        add_once(chunks_, Chunk{.phrase = first.label.sample + middle.edges[0].label.sample,
                                .displaced = rival.label.sample.substr(0, 1)});
    }
  }
}

double Guesses::prior_of(Token token) const {
  if (alphabet_[token].role == Traits::Role::unasked || network_.is_scoped({&token, 1})) return 0;
  return alphabet_[token].prior * (has(homeless_, token) ? 3 : 1);
}

void Guesses::at(const Place& place, const std::vector<bool>& readable, const Offer& offer) const {
  if (place.remote) return lost_keywords(place, offer);
  single_tokens(place, offer);
  doubts(place, offer);
  swaps(place, offer);
  links(place, readable, offer);
  siblings(place, offer);
  calls(place, offer);
  chunks(place, offer);
  constructs(place, offer);
}

double Guesses::probe_prior(const Place& place, Token token) const {
  const State& state = network_[place.state];
  const Traits& traits = alphabet_[token];
  // A token is likeliest beside its like, and a keyword also after one.
  const auto kin = static_cast<double>(std::ranges::count_if(state.edges, [&](const Edge& edge) {
    return alphabet_[edge.label.sample[0]].role == traits.role;
  }));
  const Token last = place.access.empty() ? none : place.access.back();
  const bool after_keyword = last == none || alphabet_[last].role == Traits::Role::keyword;
  const double company = 1 + std::min(kin, 8.0) + (after_keyword ? 1 : 0);
  // What stands in brackets is most often a list, and so is what has had a separator.
  const bool last_in_brackets = place.own() && closes_next(state);
  if (has(separators_, token) && (last_in_brackets || (has(place.access, token) && last != token)))
    return 0.3;
  if (placed_[token] == 0)
    return (has(homeless_, token) || traits.role == Traits::Role::open ? 0.002 : 0.001) * company *
           company;
  const bool familiar = followers_.contains(key_of(last, token)) || has(state.exit, token);

  const double spread = std::min(placed_[token] + 1, 6);
  return (familiar ? 0.02
                   : 0.0005 * spread * (traits.role == Traits::Role::keyword ? company : 3)) *
         (is_follower(token) ? 0.1 : 1) / (unseen_[token] ? std::sqrt(spread) : 1);
}

void Guesses::single_tokens(const Place& place, const Offer& offer) const {
  const State& state = network_[place.state];
  const State& start = network_[network_.rule(state.owner).start];
  const auto first = std::ranges::find(start.edges, start.heir, &Edge::to);
  const std::vector<Sentence> items = items_before(network_, place, alphabet_.characters ? 1 : 4);
  // A sign that stands nowhere yet is likeliest to part or to follow operands.
  const bool after_operand =
      !place.access.empty() && alphabet_[place.access.back()].role == Traits::Role::open;
  const std::vector<double> suggested =
      study_.informant.locates() ? analogies_.at(place) : std::vector<double>();
  for (Token token = 0; token < alphabet_.size(); ++token) {
    const Traits& traits = alphabet_[token];
    const Span middle(&token, 1);
    const double prior = prior_of(token) * (traits.joins && !alphabet_.flat ? 8 : 1);
    if (prior == 0 || is_mere_word(token) || (traits.closes && !alphabet_.characters)) continue;
    if (study_.informant.locates()) {
      offer({Kind::probe, middle, none,
             std::max(prior * probe_prior(place, token), 0.2 * suggested[token]),
             // A keyword must stand somewhere, so its failures elsewhere do not count against it.
             has(homeless_, token) ? none : token, traits.group, placed_[token] == 0,
             is_follower(token),
             after_operand && placed_[token] == 0 && traits.role == Traits::Role::sign &&
                 traits.prior > 0.3});
      // A scoped word is viable everywhere, and valid only here and there.
      if (!has(homeless_, token)) continue;
    }
    if (traits.closer != none && !alphabet_.characters) {
      offer({Kind::insert, Sentence{token, traits.closer}, place.state, 0.01 * prior, token, 0});
      continue;
    }
    // A sign that changes the meaning of a part stands at its start.
    const bool marks = alphabet_.characters && !alphabet_.flat && traits.group == 0 &&
                       place.own() &&
                       (place.access.empty() || alphabet_[place.access.back()].closer != none);
    offer({Kind::insert, middle, place.state, (marks ? 0.1 : 0.01) * prior, token, traits.group,
           false, false, marks});
    if (alphabet_.characters && traits.group != 0 && !alphabet_.flat) continue;
    if (!items.empty()) {
      for (const Sentence& item : items) {
        double scale =
            &item == items.data() ? 0.01 : (traits.role == Traits::Role::sign ? 0.005 : 0);
        if (has(separators_, token)) scale = 0.2;
        offer({Kind::repeat, token + item, place.state, scale * prior, token, traits.group});
      }
    } else if (alphabet_.flat && first != start.edges.end() && state.parent != none) {
      offer({Kind::repeat, token + first->label.sample, first->to, 0.005 * prior, token,
             traits.group});
    }
  }
}

void Guesses::lost_keywords(const Place& place, const Offer& offer) const {
  const std::vector<Edge>& edges = network_[place.state].edges;
  const bool ends =
      network_[place.state].final || std::ranges::any_of(edges, [&](const Edge& edge) {
        return alphabet_[edge.label.sample[0]].role == Traits::Role::keyword;
      });
  for (const Token token : homeless_) {
    if (alphabet_[token].also != none || prior_of(token) == 0) continue;
    if (study_.informant.locates())
      offer({Kind::probe, {&token, 1}, none, ends ? 0.01 : 0.001, key_of(token, 1), 0, true});
    if (ends) offer({Kind::insert, {&token, 1}, place.state, 0.03, key_of(token, 1), 0, true});
  }
}

void Guesses::doubts(const Place& place, const Offer& offer) const {
  if (!study_.informant.locates() || !place.own()) return;
  const auto keywords = std::ranges::count_if(network_[place.state].edges, [&](const Edge& edge) {
    return alphabet_[edge.label.sample[0]].role == Traits::Role::keyword;
  });
  std::map<std::pair<NonterminalId, Token>, bool> named;
  const auto takes = [&](const Label& label, Token name) {
    if (!label.is_call()) return label.reads(name);
    const auto [known, added] = named.try_emplace({label.callee, name});
    if (added) known->second = derives(network_, label.callee, {&name, 1});
    return known->second;
  };
  for (Token token = 0; token < alphabet_.size(); ++token) {
    const Token name = alphabet_[token].also;
    if (name == none || alphabet_[token].role != Traits::Role::keyword || prior_of(token) == 0)
      continue;
    for (const Edge& edge : network_[place.state].edges) {
      if (!takes(edge.label, name)) continue;
      offer({Guess::Kind::doubt,
             {&token, 1},
             edge.to,
             0.0003 * prior_of(token) * (1 + std::min(static_cast<double>(keywords), 8.0)),
             token,
             alphabet_[token].group,
             placed_[token] == 0});
      break;
    }
  }
}

void Guesses::swaps(const Place& place, const Offer& offer) const {
  for (const Edge& edge : network_[place.state].edges) {
    const Label& label = edge.label;
    const bool usual =
        place.own() && (network_[edge.to].parent == place.state || alphabet_.characters);
    if (label.is_call() || (!usual && !alphabet_.characters)) continue;
    const Traits& present = alphabet_[label.sample[0]];
    if (alphabet_.characters ? present.role == Traits::Role::unasked
                             : present.closer != none || present.closes) {
      continue;
    }
    std::uint64_t groups = 0;
    for (const Token token : label.tokens) groups |= std::uint64_t{1} << alphabet_[token].group;
    const auto size = static_cast<double>(label.tokens.size());
    for (Token token = 0; token < alphabet_.size(); ++token) {
      const Traits& traits = alphabet_[token];
      if (label.reads(token) || (!alphabet_.characters && (traits.closer != none || traits.closes)))
        continue;
      double prior = prior_of(token) * (traits.role == present.role ? 0.02 : 0.005);
      if (alphabet_.characters) {
        const bool akin = traits.group != 0 && (groups >> traits.group & 1U) != 0;
        prior = akin ? (usual ? 0.3 : 1.5) : prior * std::min(1 + size / 3, 12.0);
        if (is_mere_word(token) &&
            (present.role != Traits::Role::keyword ||
             derives_after(network_, place.state, traits.letters + network_[edge.to].exit)))
          continue;
        if (is_mere_word(token)) prior = traits.prior;
        if (traits.joins && present.joins && !alphabet_.flat) prior = std::max(prior, 0.1);
        if (!akin && traits.twin != none && label.reads(traits.twin) && size <= 3) prior = 0.3;
      } else {
        // Where a name could stand too, no probe finds a keyword.
        const bool hidden = present.also != none && traits.also == present.also;
        prior *= hidden || (leaders_[token] != none && label.reads(leaders_[token]))
                     ? 20
                     : std::min(size, 5.0);
      }
      // Each edge has a fate of its own.
      offer({Kind::swap,
             {&token, 1},
             edge.to,
             prior * (usual ? 1 : 0.1),
             token,
             static_cast<std::uint32_t>(key_of(label.sample, traits.group))});
    }
  }
}

void Guesses::links(const Place& place, const std::vector<bool>& readable,
                    const Offer& offer) const {
  const State& state = network_[place.state];
  const double scale = alphabet_.characters ? 2 : 1;
  const Token bracket = network_.rule(state.owner).bracket;
  const Sentence closer =
      bracket == none ? Sentence() : Sentence{network_.rule(state.owner).closer};
  if (!state.final)
    offer({Kind::end, closer, none, (bracket == none ? 0.05 : 0.1) * scale, bracket, 0});
  const auto moves = moves_.find(state.owner);
  const auto is_near = [&](StateId id) {
    return std::ranges::count(state.edges, id, &Edge::to) > 0 || id == place.state ||
           id == state.parent;
  };
  for (const Move& move : moves == moves_.end() ? std::span<const Move>() : moves->second) {
    const Label& label = move.label;
    if (move.from == place.state || network_.is_scoped(label.sample)) continue;
    // Near edges are options and loops. A far one is likelier if others lead there too.
    const bool near = is_near(move.from) || move.to == place.state;
    const std::uint32_t nearness = near ? 2 : (network_[move.to].arrivals.size() > 1 ? 1 : 0);
    // Where probes tell which tokens may come, they find the far ones for less.
    if (!near && study_.informant.locates() && !readable[label.sample[0]]) continue;
    const double prior = nearness == 2 ? 0.1 : (nearness == 1 ? 0.02 : 0.005);
    // The sample may be readable here already, and the rest of the label not.
    const auto unread =
        std::ranges::find_if(label.tokens, [&](Token token) { return !readable[token]; });
    const bool by_sample = unread == label.tokens.end() || !readable[label.sample[0]];
    offer({Kind::link, by_sample ? Span(label.sample) : Span(&*unread, 1), move.to, prior * scale,
           key_of(label.sample, move.to), nearness});
  }
}

void Guesses::siblings(const Place& place, const Offer& offer) const {
  const std::vector<Edge>& edges = network_[place.state].edges;
  for (const Edge& special :
       place.own() && !alphabet_.characters ? std::span(edges) : std::span<const Edge>()) {
    const State& after = network_[special.to];
    for (const Edge& edge :
         after.parent == place.state ? std::span(edges) : std::span<const Edge>()) {
      const auto is_new = [&](const Edge& way) {
        return network_.edge_for(edge.to, way.label) == nullptr;
      };
      if (2 * std::ranges::count_if(after.edges, is_new) > std::ssize(after.edges)) continue;
      for (const Edge& way : after.edges) {
        if (is_new(way))
          offer({Kind::sibling, edge.label.sample + way.label.sample, way.to, 0.1,
                 key_of(edge.to, way.label.sample), 0});
      }
    }
  }
}

void Guesses::calls(const Place& place, const Offer& offer) const {
  const State& state = network_[place.state];
  for (const Callee& callee : callees_) {
    const bool group = network_.rule(callee.rule).bracket != none;
    const Token last = place.access.empty() ? none : place.access.back();
    const bool familiar = last != none && alphabet_[last].role == Traits::Role::keyword &&
                          followers_.contains(key_of("call", last, callee.rule));
    std::vector<StateId> targets;
    for (const Edge& edge : state.edges) {
      const Label& label = edge.label;
      if (label.callee != callee.rule && network_.may_start(callee.rule, label.sample[0]) &&
          (group || derives(network_, callee.rule, label.sample)))
        targets.push_back(edge.to);
    }
    for (const Sentence& phrase : callee.phrases) {
      const std::uint64_t item = key_of(callee.rule, phrase);
      if (!study_.informant.locates())
        offer({Kind::call, phrase, place.state, 0.01, item, callee.rule});
      for (const StateId to : targets)
        offer({Kind::call, phrase, to, familiar ? 2 : (group ? 0.02 : 0.1), item + 1,
               callee.rule + 1000});
    }
  }
}

void Guesses::chunks(const Place& place, const Offer& offer) const {
  const State& state = network_[place.state];
  const Token last = place.access.empty() ? none : place.access.back();
  for (const Chunk& chunk : chunks_) {
    const auto offer_at = [&](StateId resume, double prior) {
      const Sentence& rest = network_[resume].exit;
      const int agreeing = (chunk.before == last ? 1 : 0) +
                           (chunk.after == (rest.empty() ? none : rest.front()) ? 1 : 0);
      if (agreeing == 0 && resume == place.state && study_.informant.locates()) return;
      prior *= (agreeing == 2 ? 20 : 1 + 4 * agreeing);
      offer({Kind::chunk, chunk.phrase, resume, prior, key_of(chunk.phrase, agreeing),
             static_cast<std::uint32_t>(agreeing)});
      if (agreeing > 0 && !study_.informant.locates()) recasts(chunk, resume, offer);
    };
    if (network_.is_scoped(chunk.phrase)) continue;
    offer_at(place.state, chunk.displaced.empty() ? 0.003 : 0.001);
    for (const Edge& edge : state.edges) {
      if (has(chunk.displaced, edge.label.sample[0])) offer_at(edge.to, 0.1);
    }
  }
}

// Without messages nothing leads through a new construct, so the usual shapes of one are tried.
void Guesses::constructs(const Place& place, const Offer& offer) const {
  if (study_.informant.locates() || alphabet_.characters || !place.own() || homeless_.empty())
    return;
  // A clause that holds what other constructs hold.
  for (const Token first : homeless_) {
    for (const Callee& one : callees_) {
      offer({Kind::recast, first + one.phrases[0], place.state, 0.001, key_of(first, 4), 4});
      for (const Callee& other : spread_of(callees_, 12))
        offer({Kind::recast, join(first, one.phrases[0], other.phrases[0]), place.state, 0.0001,
               key_of(first, 5), 5});
    }
  }
  if (keywords_in_common(network_, place.state, place.state) < 2) return;
  std::vector<Sentence> fillings(1);
  for (Token token = 0; token < alphabet_.size(); ++token) {
    if (alphabet_[token].role == Traits::Role::open && placed_[token] > 0)
      fillings.push_back({token});
  }
  for (const Callee& callee : callees_) {
    const Sentence& phrase = callee.phrases[0];
    add_once(fillings, phrase);
    if (network_.rule(callee.rule).bracket != none && phrase.size() > 2)
      add_once(fillings, phrase.substr(1, phrase.size() - 2));
  }
  for (const Chunk& chunk : chunks_) {
    const auto is_own = [&](Token token) { return alphabet_[token].role != Traits::Role::keyword; };
    // The end of a construct, after its last keyword.
    const auto last = std::find_if_not(chunk.phrase.rbegin(), chunk.phrase.rend(), is_own);
    const Sentence rest(last.base(), chunk.phrase.end());
    if (last != chunk.phrase.rend() && fillings.size() < 30 && alphabet_.balanced(rest))
      add_once(fillings, rest);
  }
  std::vector<Sentence> endings(1);
  for (const Move& move : network_.moves_into(place.state)) add_once(endings, move.label.sample);
  for (const Token first : homeless_) {
    for (const Sentence& filling : fillings) {
      for (const Sentence& ending : spread_of(endings, 6)) {
        offer({Kind::recast, join(first, filling, ending), place.state, 0.005, first, 2});
        for (const Token second : homeless_.substr(0, 10))
          offer({Kind::recast, join(first, filling, second, ending), place.state, 0.0005,
                 key_of(first, 3), 3});
      }
    }
  }
}

void Guesses::recasts(const Chunk& chunk, StateId resume, const Offer& offer) const {
  std::vector<std::size_t> slots;
  Sentence phrase = chunk.phrase;
  for (std::size_t at = 0; at < phrase.size(); ++at) {
    if (alphabet_[phrase[at]].role != Traits::Role::keyword) continue;
    if (slots.empty() && at > 0) return;
    if (slots.size() < 2) slots.push_back(at);
  }
  if (slots.empty()) return;
  for (const Token first : homeless_) {
    phrase = chunk.phrase;
    phrase[slots[0]] = first;
    offer({Kind::recast, phrase, resume, 0.01, first, 0});
    for (const Token second : slots.size() > 1 ? homeless_ : Sentence()) {
      phrase[slots[1]] = second;
      if (second != first) offer({Kind::recast, phrase, resume, 0.001, key_of(first, 2), 1});
    }
  }
}

}  // namespace gramlearn::learning
