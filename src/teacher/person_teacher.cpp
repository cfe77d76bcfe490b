// The learners are deterministic, so resuming is simply a new run in which every question that has
// a saved answer gets it, and every hypothesis that a saved counterexample refutes gets that.

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <ostream>

#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/teacher.hpp"
#include "teacher/plain_grammar.hpp"
#include "teacher/transcript.hpp"

namespace gramlearn {
namespace {

using exact::Transcript;

Transcript open_transcript(const PersonTeacherOptions& options, const Vocabulary& vocabulary) {
  const std::u32string letters = vocabulary.alphabet.spell(vocabulary.alphabet.letters());
  if (vocabulary.alphabet.read(letters) != vocabulary.alphabet.letters() ||
      letters.find_first_of(U"\r\n") != std::u32string::npos) {
    throw InputError(
        "a person cannot type every letter of this alphabet; leave out line ends, and tokens with "
        "spaces");
  }
  if (options.answers.empty()) {
    return {};
  }
  check_writable(options.answers);
  if (!std::filesystem::exists(options.answers)) {
    return {};
  }
  if (!options.resume) {
    // Unlike a program's answers, these cannot be had again for free.
    throw InputError(
        fmt::format("{}: this file exists; resume from it, or delete it to start again",
                    options.answers.string()));
  }
  return exact::load_transcript(options.answers, vocabulary);
}

class PersonTeacher : public Teacher {
 public:
  PersonTeacher(Vocabulary vocabulary, std::istream& input, std::ostream& output,
                const PersonTeacherOptions& options)
      : vocabulary_(std::move(vocabulary)),
        input_(input),
        output_(output),
        path_(options.answers),
        transcript_(open_transcript(options, vocabulary_)) {}

  Vocabulary vocabulary() override { return vocabulary_; }

  bool member(const Question& question) override {
    if (const auto saved = saved_answer(question)) {
      return *saved;
    }
    const bool member = yes_or_no(fmt::format("Is {}?", show(question)));
    transcript_.answers.push_back({question, member, false});
    save();
    return member;
  }

  Judgement equivalent(const Grammar& hypothesis, Equivalence scope) override {
    const std::size_t count = scope == Equivalence::full ? vocabulary_.nonterminals.size() : 1;
    Parser parser(hypothesis);
    const auto derives = [&](const Question& question) {
      return parser.accepts(question.word, static_cast<Symbol>(question.nonterminal));
    };
    const std::string shown = write_ebnf(vocabulary_.alphabet.from_letters(hypothesis));
    const auto accepted = [&] { return std::ranges::count(transcript_.accepted, shown) > 0; };
    for (const auto& [question, member, counterexample] : transcript_.answers) {
      if (counterexample && question.nonterminal < count && derives(question) != member) {
        return {question, {}};
      }
    }
    while (!accepted()) {
      if (yes_or_no(fmt::format("\n{}Is this grammar right?", shown))) {
        transcript_.accepted.push_back(shown);
        save();
        break;
      }
      const Question question = read_question(count);
      const bool member = !derives(question);
      if (saved_answer(question) == !member) {
        output_ << fmt::format("The grammar agrees with your earlier answer on {}.\n",
                               show(question));
      } else if (yes_or_no(fmt::format("The grammar {} that {}. Is that the mistake?",
                                       member ? "denies" : "claims", show(question, "is in")))) {
        transcript_.answers.push_back({question, member, true});
        save();
        return {question, {}};
      }
    }
    return {std::nullopt, "nothing by machine; a person read the grammar and accepted it"};
  }

 private:
  [[nodiscard]] std::optional<bool> saved_answer(const Question& question) const {
    const auto saved =
        std::ranges::find(transcript_.answers, question, &Transcript::Answer::question);
    return saved == transcript_.answers.end() ? std::nullopt : std::optional(saved->member);
  }

  void save() const {
    if (!path_.empty()) {
      exact::save_transcript(transcript_, path_, vocabulary_);
    }
  }

  [[nodiscard]] std::string show(const Question& question, const char* verb = "in") const {
    return fmt::format("{} {} {}", exact::show_word(question.word, vocabulary_.alphabet), verb,
                       vocabulary_.nonterminals.at(question.nonterminal));
  }

  std::string read_line(const std::string& prompt) {
    output_ << prompt << ' ' << std::flush;
    std::string line;
    if (!std::getline(input_, line)) {
      output_ << '\n';
      throw Stopped(StopReason::interrupted);
    }
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    return line;
  }

  bool yes_or_no(std::string prompt) {
    for (prompt += " [y/n/q]";; prompt = "Please type y for yes, n for no, or q to stop:") {
      std::string reply = read_line(prompt);
      std::erase(reply, ' ');
      std::ranges::transform(reply, reply.begin(), [](unsigned char c) { return std::tolower(c); });
      if (reply == "q" || reply == "quit") {
        throw Stopped(StopReason::interrupted);
      }
      if (reply == "y" || reply == "yes" || reply == "n" || reply == "no") {
        return reply[0] == 'y';
      }
    }
  }

  Question read_question(std::size_t nonterminals) {
    const std::vector<std::string>& names = vocabulary_.nonterminals;
    auto name = nonterminals > 1 ? names.end() : names.begin();
    while (name == names.end()) {
      name = std::ranges::find(names, read_line("Name a nonterminal that is wrong:"));
    }
    const Alphabet& alphabet = vocabulary_.alphabet;
    for (std::string prompt = "Type a word that it gets wrong, without quotes:";;) {
      if (const auto word = alphabet.read(decode(read_line(prompt)))) {
        return {static_cast<RuleId>(name - names.begin()), *word};
      }
      prompt = fmt::format("Please use only {}:", exact::show_word(alphabet.letters(), alphabet));
    }
  }

  Vocabulary vocabulary_;
  std::istream& input_;
  std::ostream& output_;
  std::filesystem::path path_;
  Transcript transcript_;
};

}  // namespace

std::unique_ptr<Teacher> person_teacher(Vocabulary vocabulary, std::istream& input,
                                        std::ostream& output, const PersonTeacherOptions& options) {
  return std::make_unique<PersonTeacher>(std::move(vocabulary), input, output, options);
}

}  // namespace gramlearn
