// Yokomori's learner with implicit rules. A positive counterexample adds contexts. A negative one
// is traced to a wrong rule, whose evidence is kept as a witness against every rule it refutes,
// present or future. A witness never refutes a right rule, so the bounds of the paper's learner
// hold.
//
// Most wrong rules fail on their shortest instance, so the learner tries that itself, with one
// membership query, before it spends an equivalence query on the rule. And since the rules to
// refute grow with the sixth power of a positive counterexample's length, it first looks for a
// shorter one by cutting parts out.

#include <algorithm>
#include <array>

#include "papers/blame.hpp"
#include "papers/implicit_rules.hpp"
#include "papers/learner.hpp"
#include "papers/rule_trace.hpp"

namespace gramlearn::exact {
namespace {

constexpr std::array<std::pair<std::size_t, std::size_t>, 4> paired_cuts{
    {{1, 1}, {2, 1}, {1, 2}, {2, 2}}};

class Yokomori : public Learner {
 public:
  Yokomori(Session& session, bool letter_helpers)
      : session_(session), contexts_(session, letter_helpers) {
    for (const char32_t letter : session.vocabulary().alphabet.letters()) {
      witnesses_.push_back({letter, {}, {}});
    }
    rebuild();
  }

  PlainGrammar hypothesis() override { return contexts_.submission(trimmed(grammar_)); }

  void refine(const Counterexample& counterexample) override {
    const Word& word = counterexample.question.word;
    if (!counterexample.positive) {
      negatives_.push_back(word);
      settle(word, false);
      return;
    }
    while (!derives(word)) {
      contexts_.add_from(shortened(word));
      rebuild();
      // A witness only takes words away, so a negative that is settled stays so.
      for (const Word& negative : negatives_) {
        settle(negative, true);
      }
    }
  }

 private:
  bool derives(const Word& word) {
    session_.spend(chart_.parse(word, session_.interrupted()));
    return chart_.derives(0);
  }

  // The word without one part, or without two short ones, if that is a positive counterexample too.
  std::optional<Word> shorter_positive(const Word& word) {
    const auto positive = [&](const Word& rest) {
      return session_.member(0, rest) && !derives(rest);
    };
    for (std::size_t length = word.size() - 1; length > 0; --length) {
      for (std::size_t begin = 0; begin + length <= word.size(); ++begin) {
        const Word rest = Word(word).erase(begin, length);
        if (positive(rest)) {
          return rest;
        }
      }
    }
    for (const auto& [first, second] : paired_cuts) {
      for (std::size_t left = 0; left + first < word.size(); ++left) {
        for (std::size_t right = left + first + 1; right + second <= word.size(); ++right) {
          const Word rest = Word(word).erase(right, second).erase(left, first);
          if (positive(rest)) {
            return rest;
          }
        }
      }
    }
    return std::nullopt;
  }

  Word shortened(Word word) {
    const std::size_t length = word.size();
    while (auto shorter = shorter_positive(word)) {
      word = std::move(*shorter);
    }
    if (word.size() < length && session_.tracing()) {
      session_.trace(Event::Kind::replay, session_.show(0, word), "yes");
    }
    return word;
  }

  void settle(const Word& negative, bool replayed) {
    for (; refute(negative, replayed); replayed = true) {
      rebuild();
    }
  }

  // Adds a witness if the hypothesis derives the word.
  bool refute(const Word& negative, bool replayed) {
    if (!derives(negative)) {
      return false;
    }
    if (replayed && session_.tracing()) {
      session_.trace(Event::Kind::replay, session_.show(0, negative), "no");
    }
    const auto meaning = [&](RuleId nonterminal, std::u32string_view word) {
      return means(nonterminal, word);
    };
    Blame wrong =
        blame(chart_, chart_.derivation(0), negative, meaning, DiagnosisOrder::divide_and_query);
    trace_refuted(session_, grammar_.rules[wrong.rule], grammar_.names, wrong.word);
    wrong.fillers.resize(2);
    add_witness({wrong.word[0], wrong.fillers[0], wrong.fillers[1]});
    grammar_.rules.erase(grammar_.rules.begin() + static_cast<std::ptrdiff_t>(wrong.rule));
    return true;
  }

  bool means(RuleId nonterminal, std::u32string_view word) {
    const std::optional<bool> obvious = contexts_.obviously_means(nonterminal, word);
    return obvious ? *obvious : session_.member(0, contexts_.surround(nonterminal, word));
  }

  void add_witness(RuleWitness witness) {
    witnesses_.push_back(std::move(witness));
    complete_profiles();
    ++session_.stats().negative_steps;
  }

  // Whether a witness from number `first` on refutes the rule.
  [[nodiscard]] bool refuted_since(std::size_t first, const PlainRule& rule) const {
    const auto holds = [&](std::size_t child, Bits Profile::* bits, const Word& word,
                           std::size_t number) {
      return child < rule.right.size()
                 ? (profiles_[nonterminal_of(rule.right[child])].*bits)[number]
                 : word.empty();
    };
    for (std::size_t number = first; number < witnesses_.size(); ++number) {
      const RuleWitness& witness = witnesses_[number];
      if (witness.letter == rule.right[0] && profiles_[rule.left].bad[number] &&
          holds(1, &Profile::first, witness.first, number) &&
          holds(2, &Profile::second, witness.second, number)) {
        return true;
      }
    }
    return false;
  }

  // Fills each rule with the first words found for its children, in rounds from the shortest. False
  // if that gave new witnesses.
  bool passes_short_instances(std::vector<PlainRule> untried) {
    const std::size_t known = witnesses_.size();
    std::vector<Word> words(contexts_.size());
    for (std::size_t before = 0; std::exchange(before, untried.size()) != untried.size();) {
      const std::vector<Word> ready = words;
      std::erase_if(untried, [&](const PlainRule& rule) {
        const auto word_of = [&](std::size_t child) {
          return child < rule.right.size() ? ready[nonterminal_of(rule.right[child])] : Word();
        };
        const RuleWitness instance{rule.right[0], word_of(1), word_of(2)};
        if ((rule.right.size() > 1 && instance.first.empty()) ||
            (rule.right.size() > 2 && instance.second.empty())) {
          return false;
        }
        const Word word = instance.whole();
        if (means(rule.left, word)) {
          Word& best = words[rule.left];
          best = best.empty() || word.size() < best.size() ? word : best;
        } else if (!refuted_since(known, rule)) {
          trace_refuted(session_, rule, contexts_.names(), word);
          add_witness(instance);
        }
        return true;
      });
    }
    return witnesses_.size() == known;
  }

  void rebuild() {
    complete_profiles();
    PlainGrammar next{contexts_.names(), {}};
    do {
      next.rules = unrefuted_rules(session_, contexts_, witnesses_, profiles_);
    } while (!passes_short_instances(next.rules));
    trace_changes(session_, grammar_, next);
    grammar_ = std::move(next);
    chart_ = SpanChart(grammar_);
  }

  // One batch of questions per witness.
  void complete_profiles() {
    profiles_.resize(contexts_.size());
    for (std::size_t number = profiles_.back().bad.size(); number < witnesses_.size(); ++number) {
      const RuleWitness& witness = witnesses_[number];
      const auto behind = static_cast<std::size_t>(
          std::ranges::find(profiles_, number, [](const Profile& p) { return p.bad.size(); }) -
          profiles_.begin());
      const std::vector<bool> has_first = meanings_from(behind, witness.first);
      const std::vector<bool> has_second = meanings_from(behind, witness.second);
      const std::vector<bool> has_whole = meanings_from(behind, witness.whole());
      for (std::size_t i = 0; i < has_whole.size(); ++i) {
        profiles_[behind + i].first.push_back(has_first[i]);
        profiles_[behind + i].second.push_back(has_second[i]);
        profiles_[behind + i].bad.push_back(!has_whole[i]);
      }
    }
  }

  // For each nonterminal from `first` on, whether its meaning holds the word.
  std::vector<bool> meanings_from(std::size_t first, std::u32string_view word) {
    std::vector<Question> questions;
    for (std::size_t nonterminal = first; nonterminal < contexts_.size(); ++nonterminal) {
      if (!contexts_.obviously_means(nonterminal, word)) {
        questions.push_back({0, contexts_.surround(nonterminal, word)});
      }
    }
    const std::vector<bool> answers = session_.members(questions);
    auto answer = answers.begin();
    std::vector<bool> result;
    for (std::size_t nonterminal = first; nonterminal < contexts_.size(); ++nonterminal) {
      const std::optional<bool> obvious = contexts_.obviously_means(nonterminal, word);
      result.push_back(obvious ? *obvious : *answer++);
    }
    return result;
  }

  Session& session_;
  Contexts contexts_;
  std::vector<RuleWitness> witnesses_;
  std::vector<Profile> profiles_;  // per nonterminal
  std::vector<Word> negatives_;
  PlainGrammar grammar_;
  SpanChart chart_{0};
};

}  // namespace

std::unique_ptr<Learner> start_yokomori(Session& session, bool letter_helpers) {
  return std::make_unique<Yokomori>(session, letter_helpers);
}

}  // namespace gramlearn::exact
