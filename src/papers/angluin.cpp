// Angluin's learner with every refinement. A counterexample is just one more answer of the teacher,
// and the learner's whole job is to make its hypothesis agree with all answers so far. A word that
// it wrongly derives is diagnosed, and the rule banned. A word that it lacks leads to its shortest
// uncovered part, whose candidates include a rule of the hidden grammar that the pool lacked.

#include <algorithm>

#include "papers/blame.hpp"
#include "papers/learner.hpp"
#include "papers/pool.hpp"
#include "papers/rule_reach.hpp"
#include "papers/rule_trace.hpp"

namespace gramlearn::exact {
namespace {

class Angluin : public Learner {
 public:
  Angluin(Session& session, Signature signature)
      : session_(session),
        grammar_{signature.nonterminals, {}},
        pool_(session, std::move(signature)) {
    settle();
  }

  PlainGrammar hypothesis() override { return grammar_; }

  void refine(const Counterexample& counterexample) override {
    fresh_ = counterexample.question;
    settle();
    if (!counterexample.positive) {
      confirm();  // where the probes missed one wrong rule, they have likely missed more
    }
  }

  bool confirm() override {
    const std::vector<PlainRule> rules = grammar_.rules;
    for (const PlainRule& rule : rules) {
      pool_.try_instances(rule);
    }
    if (!replay()) {
      return true;
    }
    settle();
    return false;
  }

 private:
  struct Replayed {
    LetterMask letters = 0;
    bool unsettled = true;
  };

  void settle() {
    for (update_hypothesis(); replay(); update_hypothesis()) {
    }
  }

  // Marks the words that `grammar` may derive and `other` may not. The nullable nonterminals
  // never change, so only rules with non-empty yields matter.
  void unsettle(const PlainGrammar& grammar, const PlainGrammar& other, SpanChart& other_chart) {
    std::vector<PlainRule> extra;
    std::ranges::set_difference(grammar.rules, other.rules, std::back_inserter(extra));
    const RuleReach reach(grammar, pool_.nullable(), session_.vocabulary().alphabet);
    for (const PlainRule& rule : extra) {
      session_.spend(other_chart.parse(rule.right, session_.interrupted()));
      if (other_chart.derives(rule.left)) {
        continue;
      }
      const std::vector<LetterMask> demands = reach.demands(rule);
      for (Replayed& word : words_) {
        word.unsettled = word.unsettled || std::ranges::all_of(demands, [&](LetterMask demand) {
                           return (demand & word.letters) != 0;
                         });
      }
    }
  }

  void update_hypothesis() {
    PlainGrammar next{grammar_.names, pool_.most_general()};
    SpanChart next_chart(next);
    unsettle(next, grammar_, chart_);
    unsettle(grammar_, next, next_chart);
    std::erase_if(grammar_.rules, [&](const PlainRule& rule) { return banned_.contains(rule); });
    banned_.clear();
    trace_changes(session_, grammar_, next);
    grammar_ = std::move(next);
    chart_ = std::move(next_chart);
  }

  void note_new_answers() {
    const Answers& answers = session_.answers();
    while (words_.size() < answers.words()) {
      words_.push_back({letter_mask(answers.word(words_.size()), session_.vocabulary().alphabet)});
    }
    for (; answers_noted_ < answers.log().size(); ++answers_noted_) {
      words_[answers.log()[answers_noted_]].unsettled = true;
    }
  }

  // Bans a rule for each "no" that the hypothesis contradicts, or else covers the shortest "yes"
  // that it lacks. False if it agrees with every answer.
  bool replay() {
    note_new_answers();
    const Answers& answers = session_.answers();
    bool banned = false;
    std::optional<Question> missing;
    for (std::size_t number = 0; number < words_.size(); ++number) {
      if (!std::exchange(words_[number].unsettled, false)) {
        continue;
      }
      const Word& word = answers.word(number);
      session_.spend(chart_.parse(word, session_.interrupted()));
      for (RuleId nonterminal = 0; nonterminal < grammar_.names.size(); ++nonterminal) {
        const std::optional<bool> member = answers.find(number, nonterminal);
        if (!member || *member == chart_.derives(nonterminal)) {
          continue;
        }
        words_[number].unsettled = true;
        if (!*member) {
          ban_wrong_rule({nonterminal, word});
          banned = true;
        } else if (!missing || word.size() < missing->word.size()) {
          missing = Question{nonterminal, word};
        }
      }
    }
    if (!banned && missing) {
      trace_replay(*missing, "yes");
      cover(missing->word);
    }
    return banned || missing;
  }

  void trace_replay(const Question& question, const char* answer) {
    if (session_.tracing() && std::exchange(fresh_, std::nullopt) != question) {
      session_.trace(Event::Kind::replay, session_.show(question.nonterminal, question.word),
                     answer);
    }
  }

  // Requires that the chart has just parsed the word.
  void ban_wrong_rule(const Question& negative) {
    const ParseDag dag = chart_.derivation(negative.nonterminal);
    if (std::ranges::any_of(dag.nodes, [&](const ParseDag::Node& node) {
          return banned_.contains(grammar_.rules[node.rule]);
        })) {
      return;  // an earlier word of this replay has found the fault
    }
    trace_replay(negative, "no");
    const auto meaning = [&](RuleId nonterminal, std::u32string_view word) {
      return session_.member(nonterminal, word);
    };
    const Blame wrong =
        blame(chart_, dag, negative.word, meaning, DiagnosisOrder::divide_and_query);
    trace_refuted(session_, grammar_.rules[wrong.rule], grammar_.names, wrong.word);
    banned_.insert(grammar_.rules[wrong.rule]);
    pool_.ban(grammar_.rules[wrong.rule], wrong.fillers);
    ++session_.stats().negative_steps;
  }

  // The nonterminals that the teacher says derive a span of the word just parsed, among those for
  // which the hypothesis says `derived`.
  std::vector<RuleId> labels(const Word& word, std::size_t begin, std::size_t end, bool derived) {
    std::vector<Question> questions;
    for (RuleId nonterminal = 0; nonterminal < grammar_.names.size(); ++nonterminal) {
      if (chart_.derives(nonterminal, begin, end) == derived) {
        questions.push_back({nonterminal, word.substr(begin, end - begin)});
      }
    }
    const std::vector<bool> answers = session_.members(questions);
    std::vector<RuleId> result;
    for (std::size_t i = 0; i < questions.size(); ++i) {
      if (answers[i]) {
        result.push_back(questions[i].nonterminal);
      }
    }
    return result;
  }

  // Scans the substrings shortest first; at the latest the word itself is uncovered.
  void cover(const Word& word) {
    session_.spend(chart_.parse(word, session_.interrupted()));
    for (std::size_t length = 1; length <= word.size(); ++length) {
      for (std::size_t begin = 0; begin + length <= word.size(); ++begin) {
        const std::vector<RuleId> uncovered = labels(word, begin, begin + length, false);
        if (!uncovered.empty()) {
          add_candidates(word.substr(begin, length), uncovered);
          return;
        }
      }
    }
  }

  void add_candidates(const Word& word, const std::vector<RuleId>& uncovered) {
    session_.spend(chart_.parse(word, session_.interrupted()));
    std::vector<Hole> holes;
    for (std::size_t begin = 0; begin <= word.size(); ++begin) {
      for (std::size_t end = begin; end <= word.size(); ++end) {
        for (const RuleId label : labels(word, begin, end, true)) {
          holes.push_back({begin, end, label});
        }
      }
    }
    // Unit rules between the uncovered nonterminals let one of them learn a rule for all.
    for (const RuleId label : uncovered) {
      holes.push_back({0, word.size(), label});
    }
    for (const RuleId nonterminal : uncovered) {
      if (session_.tracing()) {
        session_.trace(Event::Kind::uncovered, session_.show(nonterminal, word));
      }
      pool_.add_family({nonterminal, word}, holes);
    }
    ++session_.stats().positive_steps;
  }

  Session& session_;
  PlainGrammar grammar_;
  Pool pool_;
  SpanChart chart_{grammar_};
  absl::flat_hash_set<PlainRule> banned_;  // rules of the present hypothesis
  std::vector<Replayed> words_;            // by their number among the answers
  std::size_t answers_noted_ = 0;
  std::optional<Question> fresh_;  // the latest counterexample, which the trace has shown already
};

}  // namespace

std::unique_ptr<Learner> start_angluin(Session& session, Signature signature) {
  return std::make_unique<Angluin>(session, std::move(signature));
}

}  // namespace gramlearn::exact
