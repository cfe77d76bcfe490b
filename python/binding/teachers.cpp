#include <algorithm>
#include <memory>
#include <vector>

#include "gramlearn/errors.hpp"
#include "gramlearn/exact.hpp"
#include "gramlearn/teacher.hpp"
#include "gramlearn/text.hpp"
#include "interruption.hpp"
#include "module.hpp"
#include "python_oracle.hpp"

namespace gramlearn::python {
namespace {

using namespace py::literals;

Alphabet alphabet_of(const py::object& letters) {
  if (py::isinstance<py::str>(letters)) return Alphabet::of_characters(code_points(letters));
  std::vector<std::u32string> tokens;
  for (const py::handle token : letters) tokens.push_back(code_points(token.cast<py::str>()));
  return Alphabet::of_tokens(tokens);
}

// Asks a gramlearn.Teacher, which sees words spelled out and nonterminals by name.
class PythonTeacher final : public Teacher {
 public:
  PythonTeacher(py::handle teacher, Interruption& interruption)
      : teacher_(teacher), interruption_(interruption) {
    vocabulary_.alphabet = alphabet_of(teacher.attr("alphabet"));
    read_attribute(teacher, "nonterminals", vocabulary_.nonterminals);
    read_attribute(teacher, "k", vocabulary_.k);
  }

  Vocabulary vocabulary() override { return vocabulary_; }

  bool member(const Question& question) override {
    return interruption_.call_python([&] {
      const py::str word = to_str(vocabulary_.alphabet.spell(question.word));
      return teacher_.attr("_member")(word, question.nonterminal).cast<bool>();
    });
  }

  Judgement equivalent(const Grammar& hypothesis, Equivalence /*scope*/) override {
    return interruption_.call_python([&]() -> Judgement {
      const py::object answer =
          teacher_.attr("_counterexample")(vocabulary_.alphabet.from_letters(hypothesis));
      if (answer.is_none()) return {.checked = "the teacher gave no counterexample"};
      const auto [text, nonterminal] = answer.cast<std::pair<py::str, RuleId>>();
      return {.counterexample = Question{nonterminal, word_of(code_points(text))}};
    });
  }

 private:
  [[nodiscard]] Word word_of(const std::u32string& text) const {
    if (auto word = vocabulary_.alphabet.read(text)) return *word;
    throw OracleError("the teacher's counterexample " + quote(encode(text)) +
                      " is not spelled with its alphabet; add the missing letters to `alphabet`");
  }

  py::handle teacher_;
  Interruption& interruption_;
  Vocabulary vocabulary_;
};

ExactOptions exact_options(py::handle source, Interruption& interruption) {
  ExactOptions options;
  LearnerChoice& learner = options.learner;
  learner.algorithm =
      source.attr("yokomori").cast<bool>() ? Algorithm::yokomori : Algorithm::angluin;
  learner.equivalence =
      source.attr("full_equivalence").cast<bool>() ? Equivalence::full : Equivalence::start;
  read_attribute(source, "as_published", learner.as_published);
  read_attribute(source, "k", learner.k);
  read_attribute(source, "one_nonterminal", learner.one_nonterminal);
  read_attribute(source, "max_queries", options.budget.max_queries);
  read_attribute(source, "max_seconds", options.budget.max_seconds);
  options.budget.interrupted = interruption.poller();
  if (!source.attr("trace").is_none()) {
    options.on_event = [source, &interruption](const Event& event) {
      interruption.notify_python([&] { source.attr("trace")(to_str(decode(to_string(event)))); });
    };
  }
  return options;
}

py::tuple exact_result(ExactlyLearned learned, const Interruption& interruption) {
  const ExactStats& stats = learned.stats;
  const py::dict fields(
      "finished"_a = stats.stop == StopReason::finished, "explanation"_a = learned.explanation,
      "queries"_a = stats.queries, "equivalence_queries"_a = stats.equivalence_queries,
      "positive_counterexamples"_a = stats.positive_counterexamples,
      "negative_counterexamples"_a = stats.negative_counterexamples, "seconds"_a = stats.seconds);
  return py::make_tuple(std::move(learned.grammar), fields, interruption.held());
}

py::tuple learn_from_teacher(py::handle teacher, py::handle settings) {
  Interruption interruption;
  PythonTeacher asked(teacher, interruption);
  const ExactOptions options = exact_options(settings, interruption);
  return exact_result(interruption.run_to_result([&] { return learn_exactly(asked, options); }),
                      interruption);
}

py::tuple learn_from_grammar(const Grammar& target, bool tokens, py::handle settings) {
  Interruption interruption;
  const ExactOptions options = exact_options(settings, interruption);
  CompareOptions checks = default_teacher_checks();
  checks.unit = tokens ? LetterUnit::tokens : LetterUnit::characters;
  return exact_result(interruption.run_to_result(
                          [&] { return learn_exactly(*grammar_teacher(target, checks), options); }),
                      interruption);
}

py::tuple learn_from_sampling(py::handle source, const std::vector<std::string>& seeds,
                              py::handle teacher, py::handle settings) {
  Interruption interruption;
  const ExactOptions options = exact_options(settings, interruption);
  const auto oracle = make_oracle(source, interruption, options.budget.max_seconds);
  ProgramTeacherOptions sampling;
  read_attribute(teacher, "epsilon", sampling.epsilon);
  read_attribute(teacher, "delta", sampling.delta);
  read_attribute(teacher, "seed", sampling.seed);
  for (const py::handle context : teacher.attr("_contexts")()) {
    const auto [name, before, after] =
        context.cast<std::tuple<std::string, std::string, std::string>>();
    sampling.nonterminals.push_back({.name = name, .before = before, .after = after});
  }
  const auto learn = [&] {
    return learn_exactly(*program_teacher(*oracle, seeds, sampling), options);
  };
  return exact_result(interruption.run_to_result([&] { return restart_if_withdrawn(learn); }),
                      interruption);
}

}  // namespace

void bind_teachers(py::module_& module) {
  module.def("learn_from_teacher", learn_from_teacher);
  module.def("learn_from_grammar", learn_from_grammar);
  module.def("learn_from_sampling", learn_from_sampling);
}

}  // namespace gramlearn::python
