#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/alphabet.hpp"
#include "gramlearn/compare.hpp"
#include "gramlearn/grammar.hpp"
#include "gramlearn/oracle.hpp"

namespace gramlearn {

// What a learner is told before its first question.
struct Vocabulary {
  Alphabet alphabet;
  // The first is the start. Only Angluin's learner asks about the others.
  std::vector<std::string> nonterminals = {"start"};
  // The most nonterminals in one right side of the hidden grammar, if the teacher knows.
  std::optional<std::size_t> k;
};

// Does this nonterminal derive this word? Nonterminal 0 makes it a plain membership query.
struct Question {
  RuleId nonterminal = 0;
  Word word;

  bool operator==(const Question&) const = default;
};

enum class Equivalence : std::uint8_t {
  start,  // the start symbols derive the same words
  full,   // so does every other nonterminal; rule i of the hypothesis is nonterminal i
};

// The answer to an equivalence query.
struct Judgement {
  // A question that the teacher and the hypothesis answer differently; none accepts the hypothesis.
  std::optional<Question> counterexample;
  // On acceptance, what was checked, as a phrase for the user.
  std::string checked;
};

// Knows a language and answers questions about it. Learners call a teacher from one thread, and
// let its exceptions through; Stopped ends the run with the best grammar so far.
class Teacher {
 public:
  Teacher() = default;
  Teacher(const Teacher&) = delete;
  Teacher& operator=(const Teacher&) = delete;
  Teacher(Teacher&&) = delete;
  Teacher& operator=(Teacher&&) = delete;
  virtual ~Teacher() = default;

  virtual Vocabulary vocabulary() = 0;
  virtual bool member(const Question& question) = 0;
  // One answer per question, in order. Override it if a batch is cheaper than its parts.
  virtual std::vector<bool> members(std::span<const Question> questions);
  // The terminals of `hypothesis` are the letters of the alphabet.
  virtual Judgement equivalent(const Grammar& hypothesis, Equivalence scope) = 0;
  // Gives a teacher that computes for long what to poll during a run. An empty one ends the run.
  virtual void watch(const std::function<bool()>& /*interrupted*/) {}
};

// Lighter than the defaults of compare, since a run asks many times.
CompareOptions default_teacher_checks();

// Knows the language of `target`. Its nonterminals are the rules of `target`, plus one for each
// group, repetition and character class. Equivalence is the search that `compare` does.
std::unique_ptr<Teacher> grammar_teacher(const Grammar& target,
                                         const CompareOptions& checks = default_teacher_checks());

// The words w for which `oracle` accepts before + w + after.
struct ProgramNonterminal {
  std::string name;
  Oracle* oracle = nullptr;  // null: the program itself
  std::string before;        // bytes
  std::string after;         // bytes
};

struct ProgramTeacherOptions {
  // With confidence 1 - delta, an accepted hypothesis errs on at most a share epsilon of the draws.
  double epsilon = 0.01;
  double delta = 0.01;
  std::uint64_t seed = 0;
  std::u32string letters;                        // characters that the seeds lack
  std::vector<ProgramNonterminal> nonterminals;  // besides the start
  // Told of each input that times out or crashes, which then counts as rejected. Without this
  // callback such an input is an OracleError.
  std::function<void(const std::string& input, Verdict)> on_failure;
};

// Knows the language of a real program, over the characters of the seeds. Equivalence is tested on
// the seeds, on samples of the hypothesis, and on PAC draws: random strings and edited seeds.
// The oracles must outlive the teacher.
std::unique_ptr<Teacher> program_teacher(Oracle& oracle, std::span<const std::string> seeds,
                                         const ProgramTeacherOptions& options = {});

struct PersonTeacherOptions {
  std::filesystem::path answers;  // saved after every answer; empty: not saved
  bool resume = false;            // reuse the answers that the file holds
};

// Asks a person, who may stop at any question; that throws Stopped.
std::unique_ptr<Teacher> person_teacher(Vocabulary vocabulary, std::istream& input,
                                        std::ostream& output,
                                        const PersonTeacherOptions& options = {});

}  // namespace gramlearn
