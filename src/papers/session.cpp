#include "papers/session.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>

#include "gramlearn/errors.hpp"
#include "teacher/span_chart.hpp"

namespace gramlearn::exact {
namespace {

constexpr std::uint64_t steps_between_polls = 1U << 16U;
constexpr std::size_t bytes_per_word = 100;  // its string, heap block and table entry

Vocabulary vocabulary_of(Teacher& teacher) {
  Vocabulary vocabulary = teacher.vocabulary();
  if (vocabulary.nonterminals.empty()) {
    throw InputError("the teacher names no nonterminal; name at least the start symbol");
  }
  absl::flat_hash_set<std::string> names;
  for (const std::string& name : vocabulary.nonterminals) {
    if (!names.insert(name).second) {
      throw InputError(fmt::format("two nonterminals are called {}; rename one", quote(name)));
    }
  }
  return vocabulary;
}

bool asks_about_nonterminals(const ExactOptions& options) {
  const auto asks = [](const LearnerChoice& choice) {
    return choice.algorithm == Algorithm::angluin && !choice.one_nonterminal;
  };
  return asks(options.learner) || asks(options.rival.value_or(options.learner));
}

}  // namespace

std::size_t Answers::number(std::u32string_view word) {
  if (const auto known = numbers_.find(word); known != numbers_.end()) {
    return known->second;
  }
  numbers_.emplace(words_.emplace_back(word), numbers_.size());
  answers_.resize(answers_.size() + nonterminals_);
  bytes_ += bytes_per_word + word.size() * sizeof(char32_t) + nonterminals_ * sizeof(answers_[0]);
  return words_.size() - 1;
}

void Answers::record(std::size_t word, RuleId nonterminal, bool member) {
  answers_[word * nonterminals_ + nonterminal] = member;
  log_.push_back(static_cast<std::uint32_t>(word));
}

Session::Session(Teacher& teacher, const ExactOptions& options)
    : teacher_(teacher),
      options_(options),
      interrupted_(watch_budget(options.budget)),
      vocabulary_(vocabulary_of(teacher)),
      answers_(asks_about_nonterminals(options) ? vocabulary_.nonterminals.size() : 1) {
  teacher_.watch(interrupted_);
}

Session::~Session() { teacher_.watch({}); }

double Session::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool Session::member(RuleId nonterminal, std::u32string_view word) {
  const Question question{nonterminal, Word(word)};
  return members({&question, 1})[0];
}

bool Session::member_uncached(RuleId nonterminal, std::u32string_view word) {
  if (!options_.rival) {
    const Question question{nonterminal, Word(word)};
    ask({&question, 1});
  }
  return member(nonterminal, word);
}

std::vector<bool> Session::members(std::span<const Question> questions) {
  std::vector<std::size_t> words;
  std::vector<Question> open;
  absl::flat_hash_set<std::pair<std::size_t, RuleId>> listed;
  for (const Question& question : questions) {
    spend(question.word.size() + 1);
    const std::size_t word = words.emplace_back(answers_.number(question.word));
    if (!answers_.find(word, question.nonterminal) &&
        listed.emplace(word, question.nonterminal).second) {
      open.push_back(question);
    }
  }
  if (!open.empty()) {
    ask(open);
  }
  std::vector<bool> result(questions.size());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    result[i] = *answers_.find(words[i], questions[i].nonterminal);
  }
  return result;
}

void Session::ask(std::span<const Question> questions) {
  stop_if(interrupted_);
  const auto& max_queries = options_.budget.max_queries;
  if (max_queries && stats_.queries + questions.size() > *max_queries) {
    throw LimitReached{fmt::format("{} membership queries", *max_queries)};
  }
  if (answers_.bytes() > options_.max_answer_bytes) {
    throw LimitReached{fmt::format("{} MB of cached answers", options_.max_answer_bytes >> 20U)};
  }
  const std::vector<bool> members = teacher_.members(questions);
  if (members.size() != questions.size()) {
    throw OracleError(fmt::format("the teacher gave {} answers to {} questions; give one for each",
                                  members.size(), questions.size()));
  }
  stats_.queries += questions.size();
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (tracing()) {
      trace(Event::Kind::membership, show(questions[i].nonterminal, questions[i].word),
            members[i] ? "yes" : "no");
    }
    record(questions[i], members[i]);
  }
}

void Session::record(const Question& question, bool member) {
  const std::size_t word = answers_.number(question.word);
  if (answers_.find(word, question.nonterminal) == !member) {
    throw OracleError(fmt::format(
        "the teacher has both affirmed and denied {}; its answers must not change, and a "
        "counterexample must be a word that the hypothesis gets wrong",
        show(question.nonterminal, question.word)));
  }
  answers_.record(word, question.nonterminal, member);
}

void Session::require_valid(const Question& counterexample, std::size_t nonterminals) const {
  if (counterexample.nonterminal >= nonterminals) {
    throw OracleError(fmt::format(
        "the teacher's counterexample is about nonterminal {}; this query allows only 0 to {}",
        counterexample.nonterminal, nonterminals - 1));
  }
  for (const char32_t letter : counterexample.word) {
    if (!vocabulary_.alphabet.contains(letter)) {
      throw OracleError(
          fmt::format("the teacher's counterexample holds U+{:04X}, which is not a letter; add it "
                      "to the alphabet",
                      static_cast<std::uint32_t>(letter)));
    }
  }
}

std::optional<Counterexample> Session::equivalent(const PlainGrammar& hypothesis,
                                                  Equivalence scope) {
  spend(hypothesis.rules.size());
  refutations_.clear();
  const std::size_t nonterminals = scope == Equivalence::full ? hypothesis.names.size() : 1;
  SpanChart chart(hypothesis);
  for (const Counterexample& earlier : shared_counterexamples_) {
    const auto& [nonterminal, word] = earlier.question;
    spend(chart.parse(word, interrupted_));
    if (nonterminal < nonterminals && chart.derives(nonterminal) != earlier.positive) {
      return earlier;
    }
  }

  stop_if(interrupted_);
  if (stats_.equivalence_queries >= options_.max_equivalence_queries) {
    throw LimitReached{fmt::format("{} equivalence queries", options_.max_equivalence_queries)};
  }
  Judgement judgement = teacher_.equivalent(to_grammar(hypothesis), scope);
  const std::string query =
      fmt::format("query {}, {} rules", ++stats_.equivalence_queries, hypothesis.rules.size());
  if (!judgement.counterexample) {
    checked_ = std::move(judgement.checked);
    trace(Event::Kind::equivalence, query, "accepted");
    return std::nullopt;
  }

  const Question& question = *judgement.counterexample;
  require_valid(question, nonterminals);
  chart.parse(question.word, interrupted_);
  const bool positive = !chart.derives(question.nonterminal);
  trace(Event::Kind::equivalence, query,
        fmt::format("{} counterexample {}", positive ? "positive" : "negative",
                    show(question.nonterminal, question.word)));
  record(question, positive);
  stats_.longest_counterexample = std::max(stats_.longest_counterexample, question.word.size());
  if (options_.rival) {
    shared_counterexamples_.push_back({question, positive, true});
  }
  return Counterexample{question, positive};
}

void Session::spend(std::size_t steps) {
  work_ += steps;
  if (slice_end_ && work_ > *slice_end_) {
    throw SliceOver{};
  }
  if (work_ >= next_poll_) {
    next_poll_ = work_ + steps_between_polls;
    stop_if(interrupted_);
  }
}

void Session::require_rules_within_limit(std::size_t rules) const {
  if (rules > options_.max_rules) {
    throw LimitReached{fmt::format("{} rules", options_.max_rules)};
  }
}

void Session::trace(Event::Kind kind, std::string subject, std::string detail) const {
  if (tracing()) {
    options_.on_event({kind, std::move(subject), std::move(detail)});
  }
}

std::string Session::show(RuleId nonterminal, std::u32string_view word) const {
  return fmt::format("{} in {}", show_word(word, vocabulary_.alphabet),
                     vocabulary_.nonterminals[nonterminal]);
}

}  // namespace gramlearn::exact
