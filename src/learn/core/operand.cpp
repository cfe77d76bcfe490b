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
    const Sentence chained = join(voter.right.substr(0, 1), phrase[0]);
    const bool abstains = study.valid(inside.around(phrase[0] + chained)) &&
                          !study.valid(inside.around(phrase + chained));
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

class OperandSearch {
 public:
  OperandSearch(Study& study, std::span<const Sentence> seeds, Token opener)
      : study_(study),
        network_(study.network),
        alphabet_(network_.alphabet()),
        seeds_(seeds),
        pair_{{opener}, {alphabet_[opener].closer}} {
    for (const Sentence& seed : seeds) {
      for (const Token token : seed) add_once(tokens_, token);
    }
    std::ranges::sort(tokens_);
    for (const Token token : tokens_) {
      if (alphabet_[token].role == Traits::Role::open) operands_ += token;
    }
  }

  bool run() {
    if (has(tokens_, pair_.left[0])) find_places();
    if (places_.empty()) return false;
    const auto uses = [&](Token token) {
      std::size_t count = 0;
      for (const Sentence& seed : seeds_) count += std::ranges::count(seed, token);
      return study_.valid(places_[0].around({&token, 1})) ? count : 0;
    };
    plain_ = {std::ranges::max(operands_, {}, uses)};
    const Context inside{places_[0].left + pair_.left, pair_.right + places_[0].right};
    drop_inner_places(inside);
    const NonterminalId rule = network_.add_rule({inside, places_[0]});
    places_.insert(places_.begin(), inside);
    network_.rule_notes(rule).voters = places_;
    network_.rule_notes(rule).plain = plain_;
    const StateId end = network_.add_state(rule, plain_);
    network_.set_final(end, true);
    network_.connect(network_.rule(rule).start, Label::of(plain_[0]), end);
    network_.settle();
    for (const Sentence& phrase : shapes()) {
      if (is_operand(study_, rule, phrase)) study_.lessons.push_back({rule, phrase});
    }
    return true;
  }

  Sentence soft;

 private:
  // A place for few kinds of token is that of a variable or a type. Returns how many fit.
  std::size_t count_kinds(const Context& place, Token own) {
    const auto takes = [&](const Sentence& phrase) { return study_.valid(place.around(phrase)); };
    if (!takes(pair_.around(pair_.around({&own, 1}))) || !takes(pair_.around({&own, 1}))) return 0;
    return std::ranges::count_if(operands_.substr(0, 4),
                                 [&](Token token) { return token == own || takes({token}); });
  }

  // One for each pair of neighbours.
  void find_places() {
    constexpr std::size_t max_places = 32;
    int patience = 60;
    std::size_t most = std::min<std::size_t>(operands_.size(), 2);
    std::set<std::pair<Token, Token>> seen;
    std::map<Token, int> uses;
    for (const Sentence& seed : seeds_) {
      for (std::size_t at = 0; at < seed.size() && places_.size() < max_places && patience > 0;
           ++at) {
        const Token before = at == 0 ? none : seed[at - 1];
        const Token after = at + 1 == seed.size() ? none : seed[at + 1];
        if (!has(operands_, seed[at]) || has(operands_, before) || has(operands_, after) ||
            uses[before] >= 3 || !seen.emplace(before, after).second)
          continue;
        Context place{seed.substr(0, at), seed.substr(at + 1)};
        const std::size_t kinds = count_kinds(place, seed[at]);
        if (kinds < most) {
          patience -= places_.empty() ? 2 : 1;
          continue;
        }
        if (std::exchange(most, kinds) < kinds) places_.clear();
        ++uses[before];
        places_.push_back(std::move(place));
      }
    }
  }

  // Beside an operator stands only a part of an expression, which may take less than a whole one,
  // and most so after the operator.
  void drop_inner_places(const Context& inside) {
    const auto takes = [&](const Sentence& phrase) { return study_.valid(inside.around(phrase)); };
    const auto is_bound = [&](Span side, bool left) {
      if (side.empty() || alphabet_[side[0]].closes) return false;
      if (alphabet_[side[0]].closer != none)
        return !left && takes(join(plain_, side, plain_, alphabet_[side[0]].closer));
      return takes(left ? join(side, plain_) : join(plain_, side)) ||
             std::ranges::any_of(operands_.substr(0, 3),
                                 [&](Token last) { return takes(join(plain_, side, last)); });
    };
    const auto inner_sides = [&](const Context& place) {
      return (is_bound(Span(place.right).substr(0, 1), false) ? 1 : 0) +
             (is_bound(Span(place.left)
                           .substr(place.left.size() - std::min<std::size_t>(place.left.size(), 1)),
                       true)
                  ? 2
                  : 0);
    };
    std::ranges::stable_sort(places_, {}, inner_sides);
    while (places_.size() > 16 || (places_.size() > 3 && inner_sides(places_.back()) > 1))
      places_.pop_back();
  }

  // A keyword may pass for a name without ever being meant as one.
  bool stands_for_operand(Token word) {
    int patience = 3;
    for (const Sentence& seed : seeds_) {
      const std::size_t at = seed.find(word);
      if (at == Span::npos) continue;
      if (study_.valid(spliced(seed, at, at + 1, plain_))) return true;
      if (--patience == 0) break;
    }
    if (study_.valid(places_[0].around(join(word, pair_.around(plain_)))) &&
        study_.valid(places_[0].around(pair_.around({&word, 1}))))
      soft += word;
    return false;
  }

  std::vector<Sentence> shapes() {
    std::vector<Sentence> found;
    for (const Token token : tokens_) {
      const Traits& traits = alphabet_[token];
      if (traits.role == Traits::Role::unasked || traits.closes || traits.prior == 0) continue;
      const Sentence middle =
          traits.closer == none ? Sentence{token} : join(token, plain_, traits.closer);
      // Only the shapes that the seeds suggest are worth a question.
      const auto is_seen = [&](const Context& sides) {
        const auto fits_side = [&](Token operand, bool before) {
          const Sentence two = before ? Sentence{operand, token} : Sentence{token, operand};
          return study_.plausibility(two.substr(0, 1), {}, two.substr(1)) > 0;
        };
        return (sides.left.empty() ||
                std::ranges::any_of(operands_, [&](Token one) { return fits_side(one, true); })) &&
               (sides.right.empty() ||
                std::ranges::any_of(operands_, [&](Token one) { return fits_side(one, false); }));
      };
      if (traits.role == Traits::Role::open || traits.closer != none ||
          (traits.role == Traits::Role::keyword && traits.also == none &&
           study_.valid(places_[0].around(middle)) && stands_for_operand(token)))
        found.push_back(middle);
      if (traits.role == Traits::Role::open) continue;
      for (const Context& sides :
           {Context{plain_, plain_}, Context{{}, plain_}, Context{plain_, {}}}) {
        if (traits.closer == none ? is_seen(sides) : sides.right.empty())
          found.push_back(sides.around(middle));
      }
    }
    return found;
  }

  Study& study_;
  Network& network_;
  const Alphabet& alphabet_;
  std::span<const Sentence> seeds_;
  Sentence tokens_;
  Sentence operands_;
  Context pair_;
  std::vector<Context> places_;
  Sentence plain_;  // one operand
};

}  // namespace

Sentence find_operand(Study& study, std::span<const Sentence> seeds, Span openers) {
  for (const Token opener : openers) {
    if (OperandSearch search(study, seeds, opener); search.run()) return search.soft;
  }
  return {};
}

bool is_operand(Study& study, NonterminalId rule, const Sentence& phrase) {
  Network& network = study.network;
  const std::vector<Context>& voters = network.rule(rule).voters;
  if (!network.alphabet().balanced(phrase) || !study.valid(voters.front().around(phrase)))
    return false;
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
  const std::span<const Context> bare = std::span(voters).subspan(1);
  const bool separates = !separated.empty() && study.valid(voters.front().around(separated));
  const bool carried =
      (!separates || is_unopposed(study, voters.front(), bare, separated)) &&
      (trails ? is_unopposed(study, voters.front(),
                             bare.first(std::min<std::size_t>(bare.size(), 4)), phrase)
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
