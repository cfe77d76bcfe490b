// Both learners as printed. They share their skeleton: an explicit set of rules, which a positive
// counterexample floods with candidates and from which a negative one removes a single rule.

#include <absl/container/flat_hash_set.h>

#include <utility>

#include "papers/blame.hpp"
#include "papers/contexts.hpp"
#include "papers/learner.hpp"
#include "papers/rule_trace.hpp"

namespace gramlearn::exact {
namespace {

class ExplicitRules {
 public:
  ExplicitRules(Session& session, std::vector<std::string> names)
      : session_(session), grammar_{std::move(names), {}} {}

  [[nodiscard]] const PlainGrammar& grammar() const { return grammar_; }
  void rename(const std::vector<std::string>& names) { grammar_.names = names; }

  void add(PlainRule rule) {
    session_.spend(rule.right.size() + 1);
    if (present_.insert(rule).second) {
      session_.require_rules_within_limit(present_.size());
      trace_rule(session_, Event::Kind::rule_added, rule, grammar_.names);
      grammar_.rules.push_back(std::move(rule));
    }
  }

  void remove_wrong_rule(const Question& negative, const Meaning& meaning) {
    SpanChart chart(grammar_);
    session_.spend(grammar_.rules.size() + chart.parse(negative.word, session_.interrupted()));
    const Blame wrong = blame(chart, chart.derivation(negative.nonterminal), negative.word, meaning,
                              DiagnosisOrder::top_down);
    const auto rule = grammar_.rules.begin() + static_cast<std::ptrdiff_t>(wrong.rule);
    trace_refuted(session_, *rule, grammar_.names, wrong.word);
    present_.erase(*rule);
    grammar_.rules.erase(rule);
    ++session_.stats().negative_steps;
  }

 private:
  Session& session_;
  PlainGrammar grammar_;
  absl::flat_hash_set<PlainRule> present_;
};

class PublishedAngluin : public Learner {
 public:
  PublishedAngluin(Session& session, Signature signature)
      : session_(session), k_(signature.k), rules_(session, std::move(signature.nonterminals)) {}

  PlainGrammar hypothesis() override { return rules_.grammar(); }

  void refine(const Counterexample& counterexample) override {
    const Question& question = counterexample.question;
    if (!counterexample.positive) {
      rules_.remove_wrong_rule(question, [&](RuleId nonterminal, std::u32string_view word) {
        return session_.member_uncached(nonterminal, word);
      });
      return;
    }
    ++session_.stats().positive_steps;
    const std::u32string_view word = question.word;
    for (std::size_t begin = 0; begin <= word.size(); ++begin) {
      add_candidates({}, word.substr(begin), k_);
    }
  }

 private:
  // Every right side that continues `prefix` with a prefix of `rest`, with up to `holes` holes.
  void add_candidates(const Form& prefix, std::u32string_view rest, std::size_t holes) {
    const std::size_t nonterminals = rules_.grammar().names.size();
    for (std::size_t kept = 0; kept <= rest.size(); ++kept) {
      const Form right = prefix + Form(rest.substr(0, kept));
      for (RuleId left = 0; left < nonterminals; ++left) {
        rules_.add({left, right});
      }
      for (std::size_t end = kept; holes > 0 && end <= rest.size(); ++end) {
        for (RuleId label = 0; label < nonterminals; ++label) {
          add_candidates(right + symbol_of(label), rest.substr(end), holes - 1);
        }
      }
    }
  }

  Session& session_;
  std::size_t k_;
  ExplicitRules rules_;
};

class PublishedYokomori : public Learner {
 public:
  explicit PublishedYokomori(Session& session)
      : session_(session), contexts_(session, false), rules_(session, {}) {
    add_rules_from(0);
  }

  PlainGrammar hypothesis() override { return contexts_.submission(rules_.grammar()); }

  void refine(const Counterexample& counterexample) override {
    if (counterexample.positive) {
      const std::size_t known = contexts_.size();
      contexts_.add_from(counterexample.question.word);
      add_rules_from(known);
    } else {
      rules_.remove_wrong_rule(counterexample.question, [&](RuleId context, auto word) {
        return session_.member_uncached(0, contexts_.surround(context, word));
      });
    }
  }

 private:
  // Every rule that mentions a context numbered `first_new` or higher.
  void add_rules_from(std::size_t first_new) {
    rules_.rename(contexts_.names());
    const std::size_t count = contexts_.size();
    for (RuleId left = 0; left < count; ++left) {
      for (const char32_t letter : session_.vocabulary().alphabet.letters()) {
        if (left >= first_new) {
          rules_.add({left, {letter}});
        }
        for (std::size_t first = 0; first < count; ++first) {
          const bool is_new = left >= first_new || first >= first_new;
          if (is_new) {
            rules_.add({left, {letter, symbol_of(first)}});
          }
          for (std::size_t second = is_new ? 0 : first_new; second < count; ++second) {
            rules_.add({left, {letter, symbol_of(first), symbol_of(second)}});
          }
        }
      }
    }
  }

  Session& session_;
  Contexts contexts_;
  ExplicitRules rules_;
};

}  // namespace

std::unique_ptr<Learner> start_published_angluin(Session& session, Signature signature) {
  return std::make_unique<PublishedAngluin>(session, std::move(signature));
}

std::unique_ptr<Learner> start_published_yokomori(Session& session) {
  return std::make_unique<PublishedYokomori>(session);
}

}  // namespace gramlearn::exact
