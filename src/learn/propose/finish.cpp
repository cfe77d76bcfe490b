// Finishing a sentence that the hypothesis cannot read.
//
// Each step first tries to end the sentence in ways that the hypothesis knows. Failing that, it
// adds one token that the parser reads, and prefers those that other constructs cannot end without.
#include "learn/propose/finish.hpp"

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

class Finisher {
 public:
  Finisher(Study& study, const Place& place, Token token)
      : study_(study),
        network_(study.network),
        alphabet_(network_.alphabet()),
        state_(place.state),
        context_(place.context),
        head_(context_.left + place.access),
        added_{token},
        items_(items_before(network_, place, 5)),
        value_(place.value()) {
    const State& state = network_[place.state];
    add_once(tails_, state.exit + context_.right);
    if (state.heir != none) add_once(tails_, network_[state.heir].exit + context_.right);
    for (const Edge& edge : spread_of(state.edges, 2))
      add_once(tails_, network_[edge.to].exit + context_.right);
    for (StateId id = state.heir; id != none && tails_.size() < 6; id = network_[id].heir)
      add_once(tails_, network_[id].exit + context_.right);
    add_once(tails_, context_.right);
    // The token may begin something that the nonterminal is no part of.
    add_once(tails_, alphabet_.closers(head_));
    rate_tokens();
  }

  Finished run(std::uint64_t allowance) {
    const std::uint64_t start = study_.informant.cost();
    found_ = find(allowance);
    // What is found at once says nothing about whether a search pays.
    const int gain = study_.informant.cost() > start + 30 ? 4 : 0;
    for (const std::uint64_t complaint : doubts_)
      study_.evidence.complaints[complaint] -= found_ ? 3 : 0;
    for (const std::uint64_t objection : objections_)
      study_.evidence.objections[objection] += found_ ? -gain : 1;
    return {found_, !objections_.empty(),
            !found_ && rationed_ && limit_ > 0 && study_.informant.cost() >= limit_};
  }

 private:
  std::optional<Sentence> find(std::uint64_t allowance) {
    constexpr std::size_t max_tokens = 16;
    // A known token nearly always goes on in a known way, and soon.
    const bool keyword = alphabet_[added_[0]].role == Traits::Role::keyword;
    const std::uint64_t known = std::ranges::count(placed_, true);
    const bool homeless = !placed_[added_[0]];
    const std::uint64_t usual = keyword ? 60 + (homeless ? alphabet_.size() + 4 * known : known)
                                        : 40 + (homeless ? 2 * known : known / 2);
    const auto worth = static_cast<std::uint64_t>(static_cast<double>(usual) *
                                                  std::max(value_, homeless ? 0.5 : 0.2));
    rationed_ = allowance < worth;
    limit_ = study_.informant.cost() + (allowance == 0 ? worth : std::min(allowance, worth));
    if (alphabet_[added_[0]].ends_line && is_mere_break()) return std::nullopt;
    if (std::optional<Sentence> wrapped = try_wrapping()) return wrapped;
    if (std::optional<Sentence> list = try_items()) return list;
    if (allowance == 0) return try_to_end(3);
    const Reception reception = receive(head_ + added_);
    if (reception.viable ? !is_read(head_ + added_) : !look_ahead(reception)) return std::nullopt;
    found_ = try_to_end(8);
    if (!found_) found_ = try_bridges();
    if (!found_ && keyword && limit_ > 0) found_ = try_siblings();
    if (!found_ && keyword && limit_ > 0 && !rationed_) rate_homeless();
    while (!found_ && added_.size() <= max_tokens && add_token()) {
    }
    return found_;
  }

  // Lower is tried earlier.
  void rate_tokens() {
    for (Token token = 0; token < alphabet_.size(); ++token) {
      const bool keyword = alphabet_[token].role == Traits::Role::keyword;
      ratings_.push_back(keyword && alphabet_[token].prior >= 1 ? 3 : 9 - alphabet_[token].prior);
    }
    std::vector<bool> placed(alphabet_.size());
    for (const Move& move : moves_) {
      const bool required = network_[move.from].heir == move.to;
      for (const Token token : move.label.tokens) {
        const Traits& traits = alphabet_[token];
        double rating =
            0.2 * static_cast<double>(std::min<std::size_t>(network_[move.to].exit.size(), 8));
        if (!required || token != move.label.sample[0]) {
          rating += traits.role == Traits::Role::open      ? 2
                    : traits.role == Traits::Role::keyword ? 4
                                                           : 5;
        }
        if (traits.role == Traits::Role::open) rating -= 0.5;
        ratings_[token] = placed[token] ? std::min(ratings_[token], rating) : rating;
        placed[token] = true;
      }
    }
    placed_ = std::move(placed);
  }

  // A keyword without a place is likely to belong to the new construct, unless it starts another.
  void rate_homeless() {
    Sentence homeless;
    std::vector<Sentence> prefixes;
    for (Token token = 0; token < alphabet_.size(); ++token) {
      if (placed_[token] || ratings_[token] != 3 || alphabet_[token].also != none) continue;
      homeless += token;
      prefixes.push_back(head_ + token);
    }
    const std::vector<Reception> starters = study_.informant.receive(prefixes);
    for (std::size_t at = 0; at < homeless.size(); ++at) {
      ratings_[homeless[at]] = starters[at].viable ? 4.5 : (homeless.size() <= 6 ? -0.6 : 1.2);
    }
  }

  // What follows the latest token elsewhere, up to the end of its nonterminal or of its brackets.
  [[nodiscard]] std::vector<Sentence> bridges() const {
    std::vector<Sentence> found{alphabet_.closers(added_)};
    std::vector<std::pair<std::ptrdiff_t, Sentence>> borrowed;
    const Sentence before = head_ + added_.substr(0, added_.size() - 1);
    for (const Move& move : moves_) {
      const Label& label = move.label;
      if (label.is_call() ? !label.sample.starts_with(added_.back()) : !label.reads(added_.back()))
        continue;
      Sentence bridge = label.sample.substr(1) + network_[move.to].exit;
      while (!bridge.empty() &&
             !alphabet_.balanced(join(added_, bridge, alphabet_.closers(added_ + bridge)))) {
        bridge.pop_back();
      }
      // The more of what comes before agrees, the likelier the rest does.
      const Sentence& access = network_[move.from].access;
      const auto agreed =
          std::mismatch(access.rbegin(), access.rend(), before.rbegin(), before.rend()).first -
          access.rbegin();
      borrowed.emplace_back(std::min<std::ptrdiff_t>(agreed, 3),
                            bridge + alphabet_.closers(added_ + bridge));
    }
    std::ranges::stable_sort(
        borrowed, {}, [](const auto& one) { return std::pair(-one.first, one.second.size()); });
    for (const auto& [agreed, bridge] : borrowed) {
      if (found.size() < 4) add_once(found, bridge);
    }
    return found;
  }

  std::optional<Sentence> try_to_end(int patience) {
    const std::vector<Sentence> ways = bridges();
    if (Sentence plain = join(head_, added_, ways[0], tails_[0]); added_.size() > 1 && holds(plain))
      return plain;
    if (Sentence bare =
            join(head_, added_, ways[std::min<std::size_t>(1, ways.size() - 1)], tails_.back());
        added_.size() > 2 && holds(bare))
      return bare;
    for (const bool plausible : {true, false}) {
      for (const Sentence& bridge : ways) {
        const Sentence head = join(head_, added_, bridge);
        for (const Sentence& tail : tails_) {
          Sentence sentence = head + tail;
          if ((study_.plausibility(head, {}, tail) > 0) != plausible ||
              !alphabet_.balanced(sentence) || !study_.informant.is_normal(sentence) ||
              !tried_.insert(key_of(sentence)).second) {
            continue;
          }
          if (holds(sentence)) return sentence;
          if (--patience == 0) return std::nullopt;
        }
      }
      patience = std::min(patience, 2);
    }
    return std::nullopt;
  }

  // A bridge that the parser reads may join the place's own way out anywhere.
  std::optional<Sentence> try_bridges() {
    for (const Sentence& bridge : bridges()) {
      const Sentence head = join(head_, added_, bridge);
      if (bridge.empty() || study_.informant.cost() >= limit_ || !receive(head).viable) continue;
      for (const Sentence& tail : tails_) {
        if (holds(head + tail)) return head + tail;
      }
    }
    return std::nullopt;
  }

  bool holds(const Sentence& sentence) {
    if (!alphabet_.balanced(sentence) || !study_.informant.is_normal(sentence)) return false;
    // No other ending gets past an objection that is about more than syntax.
    if (const std::uint64_t objection = study_.informant.objection(sentence); objection != 0) {
      add_once(objections_, objection);
      const int failures = study_.evidence.objections[objection];
      if (failures >= 2 && failures % 16 != 0) limit_ = 0;
    }
    return study_.valid(sentence);
  }

  // That a line goes on after a token is no syntax, and is found later for all its places at once.
  bool is_mere_break() {
    const Traits* last = head_.empty() ? nullptr : &alphabet_[head_.back()];
    const auto ends = [&](const Sentence& tail) { return holds(join(head_, added_, tail)); };
    return last != nullptr && last->role != Traits::Role::open && !last->closes &&
           ends(tails_[0]) &&
           std::none_of(tails_.begin() + 1, tails_.end(),
                        [&](const Sentence& tail) { return ends(tail) && !holds(head_ + tail); });
  }

  // New brackets often hold what could stand there without them.
  std::optional<Sentence> try_wrapping() {
    const Token closer = alphabet_[added_[0]].closer;
    const Sentence& exit = network_[state_].exit;
    for (std::size_t size = 1; closer != none && size <= std::min<std::size_t>(exit.size(), 4);
         ++size) {
      const Sentence sentence =
          join(head_, added_, spliced(exit, size, size, {&closer, 1}), context_.right);
      if (alphabet_.balanced(exit.substr(0, size)) && holds(sentence)) return sentence;
    }
    return std::nullopt;
  }

  // A sign often parts the items of a list, and the longest that can be repeated is the whole one.
  std::optional<Sentence> try_items() {
    for (auto item = items_.rbegin();
         item != items_.rend() && alphabet_[added_[0]].role == Traits::Role::sign; ++item) {
      if (Sentence sentence = join(head_, added_, *item, tails_[0]); holds(sentence))
        return sentence;
    }
    return std::nullopt;
  }

  // A new keyword often begins a construct like one that a known keyword begins here, or stands
  // before one.
  std::optional<Sentence> try_siblings() {
    std::vector<Edge> siblings = added_.size() == 1 ? network_[state_].edges : std::vector<Edge>();
    std::erase_if(siblings, [&](const Edge& edge) {
      return alphabet_[edge.label.sample[0]].role != Traits::Role::keyword;
    });
    for (const Edge& edge : spread_of(siblings, 12)) {
      for (const Sentence& rest : {network_[edge.to].exit, network_.onward(edge)}) {
        if (Sentence sentence = join(head_, added_, rest, context_.right); holds(sentence))
          return sentence;
      }
    }
    return std::nullopt;
  }

  Reception receive(const Sentence& prefix) {
    return study_.informant.receive({&prefix, 1}).front();
  }

  // An error that only looks like the end of the input lets any token pass, a stray closer too.
  bool is_read(const Sentence& prefix) {
    const Sentence open = alphabet_.closers(prefix);
    for (Token token = 0; token < alphabet_.size(); ++token) {
      if (alphabet_[token].closes && alphabet_[token].role == Traits::Role::sign &&
          !open.starts_with(token))
        return !receive(prefix + token).viable;
    }
    return true;
  }

  // The tokens that only make a longer phrase of the last few, and so bring the end no nearer.
  [[nodiscard]] std::vector<bool> continuations() const {
    for (const NonterminalId rule : network_.live_rules()) {
      for (std::size_t at = 1; at < added_.size() && !network_.rule(rule).voters.empty(); ++at) {
        const Chart chart(network_, network_.rule(rule).start, Span(added_).substr(at));
        if (chart.accepted()) return chart.readable();
      }
    }
    return std::vector<bool>(alphabet_.size());
  }

  struct Option {
    double rating;
    Token token;
    bool idle;  // it only continues a phrase
  };

  // The tokens to try next, the best first.
  std::vector<Option> options() {
    const std::vector<bool> longer = continuations();
    const Sentence prefix = head_ + added_;
    const Sentence open = alphabet_.closers(prefix);
    const Sentence named = receive(prefix).named;
    std::vector<Option> order;
    for (Token token = 0; token < alphabet_.size(); ++token) {
      const Traits& traits = alphabet_[token];
      if ((traits.prior < 0.02 && !has(named, token) && traits.closer == none) ||
          (traits.closes && !open.starts_with(token)))
        continue;
      double rating = traits.closes ? -1 : ratings_[token];
      const auto uses = static_cast<double>(std::ranges::count(added_, token));
      if (!traits.closes) rating += uses * (traits.role == Traits::Role::open ? 0.4 : 4);
      if (longer[token]) rating = std::max(rating, 2.0) + 1;
      if (token == added_.back() && !traits.closes) rating += 6;
      if (study_.plausibility(prefix, {}, {&token, 1}) == 0) rating += 0.7;
      if (std::ranges::any_of(tails_,
                              [&](const Sentence& tail) { return tail.starts_with(token); }))
        rating -= 0.5;
      if (study_.oddity({&token, 1}) > 0) rating += 0.3;
      if (added_.size() == 1 && traits.role == Traits::Role::keyword &&
          network_.reader(state_, token) != nullptr)
        rating = std::min(rating, 2.0);
      if (has(named, token) && uses == 0) rating -= named.size() <= 3 ? 10 : 4;
      order.push_back({rating, token, longer[token] && !has(named, token)});
    }
    std::ranges::stable_sort(order, {}, &Option::rating);
    return order;
  }

  // Whether one more token ends the doubt about the last. If so, it is added.
  bool look_ahead(const Reception& reception) {
    constexpr std::size_t max_tried = 10;
    int& failures = study_.evidence.complaints[reception.complaint];
    ++failures;
    std::vector<Option> order = options();
    std::erase_if(order, [](const Option& option) { return option.idle; });
    for (const Option& option : std::span(order).first(std::min(order.size(), max_tried))) {
      const Sentence prefix = head_ + added_ + option.token;
      if (!receive(prefix).viable || !is_read(prefix)) continue;
      added_ += option.token;
      doubts_.push_back(reception.complaint);
      return true;
    }
    return false;
  }

  // Returns false if there is none to add.
  bool add_token() {
    const Sentence prefix = head_ + added_;
    const std::vector<Option> order = options();
    Token fallback = none;
    for (std::size_t done = 0; done < order.size() && study_.informant.cost() < limit_;) {
      const std::size_t end = std::min(order.size(), done + 1 + done / 4);
      std::vector<Sentence> prefixes;
      for (std::size_t at = done; at < end; ++at) prefixes.push_back(prefix + order[at].token);
      const std::vector<Reception> receptions = study_.informant.receive(prefixes);
      for (std::size_t at = done; at < end; ++at) {
        const auto& [rating, token, idle] = order[at];
        const Reception& reception = receptions[at - done];
        if (!reception.viable && (idle || !is_doubtful(study_, reception))) continue;
        added_ += token;
        const bool read = reception.viable || look_ahead(reception);
        if (read) found_ = try_to_end(idle ? 1 : 4);
        if (found_ || (read && !idle && is_read(head_ + added_))) return true;
        added_.resize(prefix.size() - head_.size());
        // Of those, a keyword is the likeliest to be part of the construct too.
        const auto is_keyword = [&](Token one) {
          return alphabet_[one].role == Traits::Role::keyword;
        };
        if (idle && (fallback == none || (is_keyword(token) && !is_keyword(fallback))))
          fallback = token;
      }
      done = end;
      // Mere candidates are many, and are left for when nothing else is read.
      if (fallback != none && idle_steps_ == 0 && placed_[added_[0]] && done < order.size() &&
          order[done].rating > 8.5)
        break;
    }
    if (fallback == none || ++idle_steps_ > 2 || study_.informant.cost() >= limit_) return false;
    added_ += fallback;
    return true;
  }

  Study& study_;
  const Network& network_;
  const Alphabet& alphabet_;
  std::vector<Move> moves_ = network_.live_moves();
  StateId state_;
  Context context_;
  Sentence head_;
  Sentence added_;
  std::vector<Sentence> items_;
  double value_;
  std::vector<Sentence> tails_;
  std::vector<double> ratings_;
  std::vector<bool> placed_;
  std::uint64_t limit_ = 0;
  bool rationed_ = false;
  int idle_steps_ = 0;
  std::vector<std::uint64_t> doubts_;  // the complaints that the sentence has got past
  std::vector<std::uint64_t> objections_;
  std::optional<Sentence> found_;
  absl::flat_hash_set<std::uint64_t> tried_;
};

}  // namespace

bool is_doubtful(const Study& study, const Reception& reception) {
  constexpr int max_failures = 3;
  const auto known = study.evidence.complaints.find(reception.complaint);
  return reception.complaint != 0 &&
         (known == study.evidence.complaints.end() || known->second < max_failures);
}

Finished finish(Study& study, const Place& place, Token token, std::uint64_t allowance) {
  return Finisher(study, place, token).run(allowance);
}

}  // namespace gramlearn::learning
