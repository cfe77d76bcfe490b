// Both learners keep every rule that is right, also when it adds nothing, such as S -> S * S beside
// T -> T * T. No syntactic test shows that, but the learner's own questions have exercised each
// rule, so a rule that none of their answers needs is very likely redundant.

#include "papers/prune.hpp"

#include <algorithm>
#include <numeric>

#include "teacher/span_chart.hpp"

namespace gramlearn::exact {
namespace {

class Pruner {
 public:
  Pruner(const PlainGrammar& grammar, std::size_t nonterminals, Session& session)
      : session_(session), chart_(grammar), users_(grammar.rules.size()) {
    const Answers& answers = session.answers();
    for (std::size_t number = 0; number < answers.words(); ++number) {
      Affirmed affirmed{&answers.word(number), {}, {}};
      for (RuleId nonterminal = 0; nonterminal < nonterminals; ++nonterminal) {
        if (answers.find(number, nonterminal) == true) {
          affirmed.nonterminals.push_back(nonterminal);
        }
      }
      if (!affirmed.nonterminals.empty()) {
        words_.push_back(std::move(affirmed));
        derive(words_.size() - 1);
      }
    }
  }

  bool needed(std::size_t rule) {
    chart_.enable(rule, false);
    for (const std::size_t user : std::exchange(users_[rule], {})) {
      if (std::ranges::binary_search(words_[user].rules, rule) && !derive(user)) {
        chart_.enable(rule, true);
        return true;
      }
    }
    return false;
  }

 private:
  struct Affirmed {
    const Word* word;
    std::vector<RuleId> nonterminals;
    std::vector<std::size_t> rules;  // those of its present derivations, in order
  };

  bool derive(std::size_t number) {
    Affirmed& affirmed = words_[number];
    session_.spend(chart_.parse(*affirmed.word, session_.interrupted()));
    std::vector<std::size_t> rules;
    for (const RuleId nonterminal : affirmed.nonterminals) {
      if (!chart_.derives(nonterminal)) {
        return false;
      }
      for (const ParseDag::Node& node : chart_.derivation(nonterminal).nodes) {
        rules.push_back(node.rule);
      }
    }
    std::ranges::sort(rules);
    rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
    for (const std::size_t rule : rules) {
      if (!std::ranges::binary_search(affirmed.rules, rule)) {
        users_[rule].push_back(number);
      }
    }
    affirmed.rules = std::move(rules);
    return true;
  }

  Session& session_;
  SpanChart chart_;
  std::vector<Affirmed> words_;
  std::vector<std::vector<std::size_t>> users_;  // per rule: words that use it, or once did
};

}  // namespace

PlainGrammar pruned(const PlainGrammar& grammar, std::size_t nonterminals, Session& session) {
  std::vector<std::size_t> order(grammar.rules.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t rule) {
    const Form& right = grammar.rules[rule].right;
    return std::pair(right.size() - count_nonterminals(right), right.size());
  });
  Pruner pruner(grammar, nonterminals, session);
  std::erase_if(order, [&](std::size_t rule) { return !pruner.needed(rule); });
  std::ranges::sort(order);
  PlainGrammar result{grammar.names, {}};
  for (const std::size_t rule : order) {
    result.rules.push_back(grammar.rules[rule]);
  }
  return result;
}

}  // namespace gramlearn::exact
