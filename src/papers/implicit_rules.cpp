// There are cubically many rules over the contexts, so they are never stored. Contexts with equal
// profiles have the same rules and stand in the same places, so the earliest represents them all.
// Context Y dominates X if it has every rule of X and holds every word known of X; a rule is left
// out if it also exists with a child replaced by one that dominates it. Only nonterminals that the
// start reaches through the remaining rules are expanded.

#include "papers/implicit_rules.hpp"

#include <algorithm>
#include <set>

namespace gramlearn::exact {
namespace {

class RuleEmitter {
 public:
  RuleEmitter(Session& session, const Contexts& contexts, const std::vector<RuleWitness>& witnesses,
              const std::vector<Profile>& profiles)
      : session_(session), contexts_(contexts), witnesses_(witnesses), profiles_(profiles) {
    choose_representatives();
    find_dominators();
    index_witnesses();
  }

  std::vector<PlainRule> emit() {
    reached_ = Bits(members_.size());
    reach(0);
    for (std::size_t next = 0; next < queue_.size(); ++next) {
      const RuleId left = members_[queue_[next]];
      if (const auto letter = contexts_.helper_letter(left)) {
        rules_.push_back({left, {*letter}});
        continue;
      }
      for (const auto& [letter, with_letter] : letters_) {
        Bits threats = profiles_[left].bad;
        threats &= with_letter;
        emit_rules(left, letter, threats);
      }
      session_.require_rules_within_limit(rules_.size());
    }
    return std::move(rules_);
  }

 private:
  void choose_representatives() {
    const auto by_profile = [&](RuleId a, RuleId b) { return profiles_[a] < profiles_[b]; };
    std::set<RuleId, decltype(by_profile)> seen(by_profile);
    for (RuleId nonterminal = 0; nonterminal < profiles_.size(); ++nonterminal) {
      if (contexts_.helper_letter(nonterminal) || seen.insert(nonterminal).second) {
        members_.push_back(nonterminal);
      }
    }
  }

  void find_dominators() {
    dominators_.assign(members_.size(), Bits(members_.size()));
    for (std::size_t high = 0; high < members_.size(); ++high) {
      if (contexts_.helper_letter(members_[high])) {
        continue;
      }
      session_.spend(members_.size());
      const Profile& y = profiles_[members_[high]];
      for (std::size_t low = 0; low < members_.size(); ++low) {
        const Profile& x = profiles_[members_[low]];
        if (low != high && y.bad.subset_of(x.bad) && x.first.subset_of(y.first) &&
            x.second.subset_of(y.second)) {
          dominators_[low].set(high);
        }
      }
    }
  }

  void index_witnesses() {
    for (const char32_t letter : session_.vocabulary().alphabet.letters()) {
      Bits& with_letter = letters_.emplace_back(letter, Bits()).second;
      for (const RuleWitness& witness : witnesses_) {
        with_letter.push_back(witness.letter == letter);
      }
    }
    for (const RuleWitness& witness : witnesses_) {
      no_first_.push_back(witness.first.empty());
      no_second_.push_back(witness.second.empty());
    }
    holding_second_.assign(witnesses_.size(), Bits(members_.size()));
    for (std::size_t member = 0; member < members_.size(); ++member) {
      everyone_.push_back(true);
      profiles_[members_[member]].second.for_each(
          [&](std::size_t witness) { holding_second_[witness].set(member); });
    }
  }

  // `threats` are the witnesses that start with `letter` and lie outside the meaning of `left`.
  void emit_rules(RuleId left, char32_t letter, const Bits& threats) {
    if (!threats.intersects(no_first_)) {
      rules_.push_back({left, {letter}});
    }
    Bits only_child(members_.size());
    seconds_.assign(members_.size(), everyone_);
    Bits live;
    for (std::size_t first = 0; first < members_.size(); ++first) {
      live = threats;
      live &= profiles_[members_[first]].first;
      if (!live.intersects(no_second_)) {
        only_child.set(first);
      }
      live.for_each([&](std::size_t witness) { seconds_[first] -= holding_second_[witness]; });
    }
    Bits kept;
    for (std::size_t first = 0; first < members_.size(); ++first) {
      session_.spend(members_.size() / 8 + 1);
      if (only_child[first] && !only_child.intersects(dominators_[first])) {
        rules_.push_back({left, {letter, reach(first)}});
      }
      kept = seconds_[first];
      dominators_[first].for_each([&](std::size_t better) { kept -= seconds_[better]; });
      kept.for_each([&](std::size_t second) {
        if (!seconds_[first].intersects(dominators_[second])) {
          rules_.push_back({left, {letter, reach(first), reach(second)}});
        }
      });
    }
  }

  char32_t reach(std::size_t member) {
    if (!reached_[member]) {
      reached_.set(member);
      queue_.push_back(member);
    }
    return symbol_of(members_[member]);
  }

  Session& session_;
  const Contexts& contexts_;
  const std::vector<RuleWitness>& witnesses_;
  const std::vector<Profile>& profiles_;

  std::vector<RuleId> members_;  // the representatives; rows of bits are over these or witnesses
  Bits everyone_;
  std::vector<Bits> dominators_;      // per member
  std::vector<Bits> holding_second_;  // per witness
  std::vector<Bits> seconds_;         // per first child: the second children that make a rule
  std::vector<std::pair<char32_t, Bits>> letters_;
  Bits no_first_;
  Bits no_second_;

  Bits reached_;
  std::vector<std::size_t> queue_;
  std::vector<PlainRule> rules_;
};

}  // namespace

std::vector<PlainRule> unrefuted_rules(Session& session, const Contexts& contexts,
                                       const std::vector<RuleWitness>& witnesses,
                                       const std::vector<Profile>& profiles) {
  return RuleEmitter(session, contexts, witnesses, profiles).emit();
}

}  // namespace gramlearn::exact
