#include "learn/core/operand.hpp"

#include <set>

#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// Where a list stands, a separator passes for an operator, so that takes nearly all votes.
bool is_unopposed(Study& study, const Context& inside, std::span<const Context> voters,
                  const Sentence& phrase) {
  std::size_t refusing = 0;
  for (const Context& voter : voters) {
    if (study.valid(voter.around(phrase))) continue;
    // An operator beside the place may be one that does not chain with this one.
    const auto unchains = [&](const Context& beside) {
      return study.valid(inside.around(beside.around(phrase.substr(0, 1)))) &&
             !study.valid(inside.around(beside.around(phrase)));
    };
    const bool abstains =
        unchains({{}, join(voter.right.substr(0, 1), phrase[0])}) ||
        (!voter.left.empty() && (unchains({join(phrase[0], voter.left.back()), {}}) ||
                                 unchains({{voter.left.back()}, {}})));
    if (!abstains && ++refusing > voters.size() / 8) return false;
  }
  return true;
}

bool is_carried(Study& study, std::span<const Context> voters, const Sentence& phrase) {
  int lead = 0;
  for (const Context& voter : voters) {
    if (std::abs(lead += study.valid(voter.around(phrase)) ? 1 : -1) == 3) break;
  }
  return lead >= 0;
}

// Gives the nonterminal a context that refuses the phrase, which a call or a longer phrase could
// otherwise bring in unseen.
void keep_out(Study& study, NonterminalId rule, const Sentence& phrase) {
  std::vector<Context>& contexts = study.network.rule_notes(rule).contexts;
  const auto takes = [&](const Context& context) { return study.valid(context.around(phrase)); };
  if (!std::ranges::all_of(contexts, takes)) return;
  const std::vector<Sentence> probes = study.probes(rule, 2 * call_probes);
  for (const Context& voter : study.network.rule(rule).voters) {
    const auto fits = [&](const Sentence& probe) { return study.valid(voter.around(probe)); };
    if (takes(voter) || !std::ranges::all_of(probes, fits)) continue;
    if (contexts.size() == 2 && contexts[1] == study.network.rule(rule).voters[1] &&
        study.network.rule(rule).separators.size() == 1)
      contexts.pop_back();
    contexts.push_back(voter);
    return;
  }
}

// A span of a seed, and how many trial phrases its place takes.
struct Slot {
  Span seed;
  std::size_t begin;
  std::size_t end;
  std::size_t wealth = 0;

  [[nodiscard]] Span text() const { return seed.substr(begin, end - begin); }
  [[nodiscard]] Context place() const {
    return {Sentence(seed.substr(0, begin)), Sentence(seed.substr(end))};
  }
  [[nodiscard]] std::pair<Token, Token> neighbours() const {
    return {begin == 0 ? none : seed[begin - 1], end == seed.size() ? none : seed[end]};
  }
};

// Patterns, types and parts of expressions stand in brackets too, but their places take less. So
// the richest place in brackets says what an expression may be, and the richest places around whole
// ones become the voters.
class OperandSearch {
 public:
  OperandSearch(Study& study, std::span<const Sentence> seeds, Token opener)
      : study_(study),
        network_(study.network),
        alphabet_(network_.alphabet()),
        seeds_(seeds),
        pair_{{opener}, {alphabet_[opener].closer}} {
    for (const Sentence& seed : seeds) {
      for (const Token token : seed) ++uses_[token];
    }
  }

  bool run() {
    std::vector<Slot> slots = uses_.contains(pair_.left[0]) ? find_slots() : std::vector<Slot>();
    if (slots.empty()) return false;
    choose_plain(slots);
    std::vector<Sentence> trials = shapes();
    std::erase_if(trials, [](const Sentence& trial) { return trial.size() == 1; });
    trials.resize(std::min<std::size_t>(trials.size(), 12));
    choose_inside(slots, trials);
    std::erase_if(trials, [&](const Sentence& trial) { return !is_inside(trial); });
    std::vector<Context> voters{inside_};
    for (const Slot& slot : choose_voters(slots, trials)) voters.push_back(slot.place());
    add_rule(voters);
    return true;
  }

  Sentence soft;

 private:
  [[nodiscard]] bool is_open(Token token) const {
    return token != none && alphabet_[token].role == Traits::Role::open;
  }
  [[nodiscard]] bool may_begin(Token token) const {
    return token != none && (is_open(token) || alphabet_[token].closer != none);
  }
  [[nodiscard]] bool may_end(Token token) const {
    return token != none && (is_open(token) || alphabet_[token].closes);
  }
  bool is_inside(Span phrase) { return study_.valid(inside_.around(phrase)); }

  // The names and numbers that may stand in brackets, one for each pair of neighbours.
  std::vector<Slot> find_slots() {
    constexpr std::size_t long_seed = 600;
    std::vector<Slot> slots;
    std::set<std::pair<Token, Token>> seen;
    std::map<Token, int> after;
    for (const Sentence& seed : seeds_) {
      for (std::size_t at = 0; at < seed.size(); ++at) {
        const Slot slot{seed, at, at + 1};
        if (is_open(seed[at]) && (seed.size() < long_seed || slots.size() < 24) &&
            seen.insert(slot.neighbours()).second && ++after[slot.neighbours().first] <= 4)
          slots.push_back(slot);
      }
    }
    slots = spread_of(slots, 48);
    std::erase_if(slots, [&](const Slot& slot) {
      const Sentence once = pair_.around(slot.text());
      return !study_.valid(slot.place().around(pair_.around(once))) ||
             !study_.valid(slot.place().around(once));
    });
    // A place for few kinds of token is that of a variable or a type.
    Sentence kinds;
    for (const auto& [token, count] : uses_) kinds += is_open(token) ? Sentence{token} : Sentence();
    std::ranges::stable_sort(kinds, std::greater{}, [&](Token token) { return uses_[token]; });
    std::vector<Sentence> lone;
    for (const Token token : kinds.substr(0, 4)) lone.push_back({token});
    std::size_t most = std::min<std::size_t>(lone.size(), 2);
    for (Slot& slot : slots)
      most = std::max(most, slot.wealth = count_taken(slot.place(), lone, lone.size() - most));
    std::erase_if(slots, [&](const Slot& slot) { return slot.wealth < most; });
    return spread_of(slots, 20);
  }

  void choose_plain(const std::vector<Slot>& slots) {
    const auto uses = [&](const Slot& slot) { return uses_[slot.text()[0]]; };
    plain_ = std::ranges::max_element(slots, {}, uses)->text();
  }

  // Stops counting once the place has refused more than `tolerated`.
  std::size_t count_taken(const Context& place, std::span<const Sentence> trials,
                          std::size_t tolerated) {
    std::size_t taken = 0;
    for (std::size_t at = 0; at < trials.size() && at - taken <= tolerated; ++at)
      taken += study_.valid(place.around(trials[at])) ? 1 : 0;
    return taken;
  }

  void choose_inside(const std::vector<Slot>& slots, std::span<const Sentence> trials) {
    std::size_t most = 0;
    int ties = 0;
    for (auto slot = slots.begin(); slot != slots.end() && ties < 6; ++slot) {
      const Context place{slot->place().left + pair_.left, pair_.right + slot->place().right};
      const std::size_t taken = count_taken(place, trials, trials.size() - most);
      ties += taken == most ? 1 : 0;
      if (taken <= most && slot != slots.begin()) continue;
      most = taken;
      ties = 0;
      inside_ = place;
    }
  }

  // Widens the slot on one side, for as long as it holds one expression.
  Slot grown(Slot slot, bool leftwards) {
    constexpr std::size_t reach = 24;
    Slot wider = slot;
    for (int refusals = 0; refusals < 2 && wider.text().size() < reach;) {
      if (leftwards ? wider.begin == 0 : wider.end == wider.seed.size()) break;
      const Token token = leftwards ? wider.seed[--wider.begin] : wider.seed[wider.end++];
      if (alphabet_[token].ends_line) break;
      if (!(leftwards ? may_begin(token) : may_end(token)) || !alphabet_.balanced(wider.text()))
        continue;
      const bool whole = is_inside(wider.text()) && study_.valid(wider.place().around(plain_));
      refusals = whole ? 0 : refusals + 1;
      if (whole) slot = wider;
    }
    return slot;
  }

  std::vector<Slot> choose_voters(const std::vector<Slot>& names, std::vector<Sentence> trials) {
    constexpr std::size_t max_voters = 14;
    std::vector<Slot> slots;
    std::set<std::pair<Token, Token>> seen;
    for (const Slot& name : names) {
      const Slot slot = grown(name, false);
      for (const Slot& one : {slot, grown(slot, true)}) {
        if (seen.insert(one.neighbours()).second) slots.push_back(one);
      }
    }
    slots = spread_of(slots, 2 * max_voters);
    // What most places refuse is a separator, and no sign of wealth.
    std::vector<Context> some;
    for (const Slot& slot : spread_of(slots, 7)) some.push_back(slot.place());
    std::erase_if(trials, [&](const Sentence& trial) { return !is_carried(study_, some, trial); });
    std::size_t most = 0;
    for (Slot& slot : slots) {
      slot.wealth = count_taken(slot.place(), trials, trials.size() - most * 2 / 3);
      most = std::max(most, slot.wealth);
    }
    std::erase_if(slots, [&](const Slot& slot) { return 10 * slot.wealth < 7 * most; });
    // After an operator stands only a part of an expression.
    const auto is_inner = [&](const Slot& slot) {
      return grown(slot, true).begin < slot.begin ||
             (slot.begin > 0 && is_inside(slot.neighbours().first + plain_));
    };
    std::ranges::stable_sort(slots, {}, [&](const Slot& slot) {
      return std::pair(is_inner(slot), most - std::min(most, slot.wealth + 1));
    });
    const auto is_poor = [&](const Slot& slot) { return slot.wealth + 1 + most / 10 < most; };
    if (std::ranges::count_if(slots, is_poor) + 4 <= std::ssize(slots))
      std::erase_if(slots, is_poor);
    if (std::ranges::count_if(slots, is_inner) + 5 <= std::ssize(slots))
      std::erase_if(slots, is_inner);
    if (slots.size() > max_voters) slots.resize(max_voters);
    return slots;
  }

  void add_rule(const std::vector<Context>& voters) {
    const NonterminalId rule = network_.add_rule({voters[0], voters[1]});
    network_.rule_notes(rule).voters = voters;
    network_.rule_notes(rule).plain = plain_;
    network_.rule_notes(rule).anchored = true;
    const StateId end = network_.add_state(rule, plain_);
    network_.set_final(end, true);
    network_.connect(network_.rule(rule).start, Label::of(plain_[0]), end);
    network_.settle();
    std::vector<Sentence> phrases;
    for (const auto& [token, count] : uses_) {
      const Traits& traits = alphabet_[token];
      if (traits.role == Traits::Role::keyword && traits.also == none &&
          study_.valid(voters[1].around({&token, 1})) && stands_for_operand(token, voters[1]))
        phrases.push_back({token});
    }
    for (const Sentence& shape : shapes()) phrases.push_back(shape);
    for (const Sentence& phrase : phrases) {
      if (is_operand(study_, rule, phrase)) study_.lessons.push_back({rule, phrase});
    }
  }

  // A keyword may pass for a name without ever being meant as one.
  bool stands_for_operand(Token word, const Context& place) {
    int patience = 3;
    for (const Sentence& seed : seeds_) {
      const std::size_t at = seed.find(word);
      if (at == Span::npos) continue;
      if (study_.valid(spliced(seed, at, at + 1, plain_))) return true;
      if (--patience == 0) break;
    }
    if (study_.valid(place.around(join(word, pair_.around(plain_)))) &&
        study_.valid(place.around(pair_.around({&word, 1}))))
      soft += word;
    return false;
  }

  // Each token with plain operands on the sides where the seeds show some. Lone operands come
  // first, and then the commonest.
  [[nodiscard]] std::vector<Sentence> shapes() const {
    std::map<Sentence, std::size_t> counts;
    for (const Sentence& seed : seeds_) {
      for (std::size_t at = 0; at < seed.size(); ++at) {
        const Traits& traits = alphabet_[seed[at]];
        if (traits.role == Traits::Role::unasked || traits.closes || traits.prior == 0) continue;
        const auto [before, after] = Slot{seed, at, at + 1}.neighbours();
        const Sentence left = may_end(before) ? plain_ : Sentence();
        if (is_open(seed[at])) {
          ++counts[{seed[at]}];
          if (is_open(before)) ++counts[plain_ + plain_];
        } else if (traits.closer != none) {
          ++counts[join(left, seed[at], plain_, traits.closer)];
        } else if (may_end(before) || may_begin(after)) {
          ++counts[join(left, seed[at], may_begin(after) ? plain_ : Sentence())];
        }
      }
    }
    ++counts[pair_.around(plain_)];
    counts.erase(plain_);
    std::vector<Sentence> found;
    for (const auto& [shape, count] : counts) found.push_back(shape);
    std::ranges::stable_sort(found, std::greater{}, [&](const Sentence& shape) {
      return std::pair(shape.size() == 1, counts[shape]);
    });
    return found;
  }

  Study& study_;
  Network& network_;
  const Alphabet& alphabet_;
  std::span<const Sentence> seeds_;
  std::map<Token, std::size_t> uses_;
  Context pair_;
  Context inside_;
  Sentence plain_;  // one operand
};

}  // namespace

Sentence find_operand(Study& study, std::span<const Sentence> seeds, Span openers) {
  for (const Token opener : openers) {
    if (OperandSearch search(study, seeds, opener); search.run()) return search.soft;
  }
  return {};
}

bool demote_separator(Study& study, NonterminalId rule, const Sentence& phrase,
                      std::span<const Move> refusing, std::span<const Move> taking) {
  Network& network = study.network;
  const Sentence plain = network.rule(rule).plain;
  const std::vector<StateId> ends = Chart(network, network.rule(rule).start, plain).states_at(1);
  if (plain.empty() || ends.empty() || 4 * refusing.size() < taking.size()) return false;
  for (const Token sign : phrase) {
    const Edge* edge = network.reader(ends[0], sign);
    if (edge == nullptr || !network.is_start(edge->to) || edge->label.tokens.size() < 6 ||
        network.alphabet()[sign].role != Traits::Role::sign)
      continue;
    Sentence others = edge->label.tokens;
    std::erase(others, sign);
    std::vector<StateId> opponents;
    for (const Move& call : refusing) {
      const auto takes = [&](Token infix) {
        return study.valid(network.context_of(call).around(join(plain, infix, plain)));
      };
      if (opponents.size() < 2 && !has(opponents, call.to) && !takes(sign) &&
          std::ranges::all_of(spread_of(others, 16), takes))
        opponents.push_back(call.to);
      if (opponents.size() < 2) continue;
      network.rule_notes(rule).contexts.push_back(network.context_of(call));
      network.rule_notes(rule).separators += sign;
      for (const StateId id : network.rule(rule).states) {
        if (network[id].final) network.disconnect(id, Label::of(sign));
      }
      for (const Move& list : taking) {
        study.lessons.push_back(
            {network[list.from].owner, join(network[list.from].access, list.label.sample, sign,
                                            list.label.sample, network[list.to].exit)});
      }
      for (Move& other : network.callers(rule)) {
        if (std::exchange(other.label.partial, false))
          network.connect(other.from, other.label, other.to);
      }
      return true;
    }
  }
  return false;
}

bool is_operand(Study& study, NonterminalId rule, const Sentence& phrase) {
  Network& network = study.network;
  const std::vector<Context>& voters = network.rule(rule).voters;
  if (!study.has_shape(rule, phrase) || !study.valid(voters.front().around(phrase))) return false;
  const Chart chart(network, network.rule(rule).start, phrase);
  const Sentence& plain = network.rule(rule).plain;
  Sentence separated;
  bool trails = false;
  for (std::size_t at = 1; at < phrase.size(); ++at) {
    if (!chart.ends_at(at) || network.alphabet()[phrase[at]].closer != none) continue;
    trails = trails || at + 1 == phrase.size();
    if (derives(network, rule, Span(phrase).substr(at + 1)))
      separated = join(plain, phrase[at], plain);
  }
  // What is new may be an item of a list, and valid only with its separator.
  for (std::size_t at = chart.reached() + 1; at < phrase.size(); ++at) {
    trails = trails || (has(network.rule(rule).separators, phrase[at]) &&
                        network.alphabet().balanced(Span(phrase).substr(0, at)));
  }
  // A name may begin the next item of many a list, and other operands may not.
  if (const Sentence harder = separated.substr(0, 2) + study.call_of(rule).sample;
      !separated.empty() && study.valid(voters.front().around(harder)))
    separated = harder;
  const std::span<const Context> bare = std::span(voters).subspan(1);
  const bool separates = !separated.empty() && study.valid(voters.front().around(separated));
  const bool opposed = separates && !is_unopposed(study, voters.front(), bare, separated);
  if (opposed && add_once(network.rule_notes(rule).separators, separated[1]))
    keep_out(study, rule, separated);
  const bool carried = !opposed && (trails ? is_unopposed(study, voters.front(), bare, phrase)
                                           : is_carried(study, bare, phrase));
  if (carried == study.fits(rule, phrase)) return carried;
  const auto agrees = [&](const Context& context) {
    return study.valid(context.around(phrase)) == carried;
  };
  std::vector<Context>& contexts = network.rule_notes(rule).contexts;
  // A context must take all that the nonterminal has.
  const std::vector<Sentence> probes = study.probes(rule, 2 * call_probes);
  const auto chosen = std::ranges::find_if(voters, [&](const Context& voter) {
    return !has(contexts, voter) && agrees(voter) &&
           std::ranges::all_of(
               probes, [&](const Sentence& probe) { return study.valid(voter.around(probe)); });
  });
  if (carried) std::erase_if(contexts, [&](const Context& context) { return !agrees(context); });
  if (chosen != voters.end() && contexts.size() < 4) contexts.push_back(*chosen);
  return carried;
}

}  // namespace gramlearn::learning
