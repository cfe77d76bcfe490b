#include <algorithm>
#include <array>

#include "compare/difference.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/teacher.hpp"
#include "teacher/span_chart.hpp"

namespace gramlearn {
namespace {

class GrammarTeacher : public Teacher {
 public:
  GrammarTeacher(const Grammar& target, CompareOptions checks)
      : checks_(std::move(checks)),
        alphabet_(Alphabet::of_grammars(std::array{&target}, checks_.unit)),
        plain_(exact::to_plain(alphabet_.to_letters(target))),
        letters_(exact::to_grammar(plain_)),
        chart_(plain_) {
    check_compare_options(checks_);
    checks_.interrupted = [this, own = std::move(checks_.interrupted)] {
      return (own && own()) || (watched_ && watched_());
    };
  }

  Vocabulary vocabulary() override {
    std::size_t k = 0;
    for (const exact::PlainRule& rule : plain_.rules) {
      k = std::max(k, exact::count_nonterminals(rule.right));
    }
    return {alphabet_, plain_.names, k};
  }

  void watch(const std::function<bool()>& interrupted) override { watched_ = interrupted; }

  // One parse answers for every nonterminal, and learners ask about several in a row.
  bool member(const Question& question) override {
    if (question.nonterminal >= plain_.names.size() ||
        std::ranges::any_of(question.word, exact::is_nonterminal)) {
      return false;
    }
    if (question.word != parsed_) {
      parsed_.reset();  // in case the parse is stopped
      chart_.parse(question.word, checks_.interrupted);
      parsed_ = question.word;
    }
    return chart_.derives(question.nonterminal);
  }

  Judgement equivalent(const Grammar& hypothesis, Equivalence scope) override {
    const std::size_t count = scope == Equivalence::full ? plain_.names.size() : 1;
    require_fit(hypothesis, count);
    std::optional<Comparison> weakest;
    // The nonterminal that was wrong last time is the likeliest to be wrong again.
    for (std::size_t step = 0; step < count; ++step) {
      const auto root = static_cast<RuleId>((last_wrong_ + step) % count);
      const Comparison found =
          find_difference(letters_, hypothesis, root, alphabet_, checks_, WitnessWanted::short_one);
      if (found.witness) {
        last_wrong_ = root;
        return {Question{root, found.witness->text}, {}};
      }
      if (!weakest || found.agree_below < weakest->agree_below) {
        weakest = found;
      }
    }
    const char* extent = count > 1 ? "for every nonterminal; for the least checked one " : "";
    return {std::nullopt, extent + describe_checks(*weakest)};
  }

 private:
  void require_fit(const Grammar& hypothesis, std::size_t rules) const {
    const Alphabet used =
        Alphabet::of_grammars(std::array{&hypothesis, &letters_}, LetterUnit::characters);
    if (hypothesis.rules.size() < rules ||
        !std::ranges::includes(alphabet_.letters(), used.letters())) {
      throw InputError(
          "the hypothesis does not fit the teacher; use only the letters of its alphabet, and for "
          "full equivalence one rule for each of its nonterminals");
    }
  }

  CompareOptions checks_;
  Alphabet alphabet_;
  exact::PlainGrammar plain_;
  Grammar letters_;
  exact::SpanChart chart_;
  std::function<bool()> watched_;
  std::optional<Word> parsed_;
  RuleId last_wrong_ = 0;
};

}  // namespace

std::vector<bool> Teacher::members(std::span<const Question> questions) {
  std::vector<bool> answers;
  answers.reserve(questions.size());
  for (const Question& question : questions) {
    answers.push_back(member(question));
  }
  return answers;
}

CompareOptions default_teacher_checks() {
  return {.max_work = 2'000'000, .samples = 500, .sample_length = 60, .max_sample_seconds = 0};
}

std::unique_ptr<Teacher> grammar_teacher(const Grammar& target, const CompareOptions& checks) {
  return std::make_unique<GrammarTeacher>(target, checks);
}

}  // namespace gramlearn
