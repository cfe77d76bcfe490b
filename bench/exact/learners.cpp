// Measures the exact learners. Each run has a process of its own, so that its peak memory is its
// own. Times are CPU time and include the teacher. Exits with 1 if a target is missed.

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "gramlearn/exact.hpp"
#include "gramlearn/formats.hpp"
#include "support/long_counterexamples.hpp"
#include "support/small_targets.hpp"

namespace {

using namespace gramlearn;

constexpr double max_seconds = 10;
constexpr long max_megabytes = 1000;

struct Case {
  std::string name;
  Grammar target;
  LetterUnit unit = LetterUnit::characters;
  LearnerChoice learner;
  std::size_t counterexample_length = 0;  // 0: as short as the teacher finds them
  bool limited = false;                   // must stay within max_seconds and max_megabytes
};

Grammar load(const std::string& path) { return load_grammar(GRAMLEARN_SOURCE_DIR "/" + path); }

// Expressions with one binary operator for each level of precedence.
Grammar precedence_tower(int levels) {
  std::string text;
  for (int level = 0; level < levels; ++level) {
    text += fmt::format("e{0} ::= e{1} | e{0} \"op{0}\" e{1}\n", level, level + 1);
  }
  return read_ebnf(text + fmt::format("e{} ::= \"x\" | \"(\" e0 \")\"\n", levels));
}

// Statements, each with a keyword and a nonterminal of its own.
Grammar statement_kinds(int kinds) {
  std::string alternatives;
  std::string text = "list ::= \"\" | list statement\n";
  for (int kind = 0; kind < kinds; ++kind) {
    text += fmt::format("s{0} ::= \"key{0}\" \"x\" | \"key{0}\" \"(\" list \")\"\n", kind);
    alternatives += fmt::format(" | s{}", kind);
  }
  return read_ebnf(text + "statement ::= \";\"" + alternatives + "\n");
}

bool measure(const Case& test) {
  CompareOptions checks = default_teacher_checks();
  checks.unit = test.unit;
  std::unique_ptr<Teacher> teacher = grammar_teacher(test.target, checks);
  if (test.counterexample_length > 0) {
    teacher =
        std::make_unique<support::LongCounterexamples>(test.target, test.counterexample_length);
  }
  const ExactlyLearned learned =
      learn_exactly(*teacher, {.learner = test.learner, .max_contexts = 10'000});
  const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const long megabytes = usage.ru_maxrss / 1024;

  // Ten times the teacher's exhaustive work, and other samples.
  const Comparison recheck = compare(test.target, learned.grammar, {.unit = test.unit, .seed = 1});
  const bool right = learned.stats.stop == StopReason::finished && !recheck.witness;
  const bool within = !test.limited || (seconds <= max_seconds && megabytes <= max_megabytes);
  const Bnf target = to_bnf(test.target);
  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {:.2f} | {} | {}{} |\n", test.name,
             target.nonterminals.size(), target.productions.size(),
             to_bnf(learned.grammar).productions.size(), learned.stats.queries,
             learned.stats.equivalence_queries, learned.stats.longest_counterexample, seconds,
             megabytes, right ? std::to_string(recheck.agree_below - 1) : "WRONG",
             within ? "" : " OVER LIMIT");
  return right && within;
}

std::vector<Case> all_cases() {
  const LearnerChoice yokomori{.algorithm = Algorithm::yokomori};
  const Grammar arithmetic = load("examples/teachers/arithmetic.ebnf");
  const Grammar example = load("examples/teachers/yokomori.ebnf");
  constexpr LetterUnit characters = LetterUnit::characters;
  std::vector<Case> cases{
      {"Angluin, arithmetic", arithmetic},
      {"Angluin as published, arithmetic", arithmetic, characters, {.as_published = true}},
      {"Yokomori, arithmetic", arithmetic, characters, yokomori}};
  for (const std::string name : {"json", "minic", "lua", "pascal"}) {
    cases.push_back({"Angluin, " + name,
                     load("bench/exact/" + name + ".ebnf"),
                     LetterUnit::tokens,
                     {},
                     0,
                     true});
  }
  for (const int size : {25, 50, 100, 200}) {
    cases.push_back({fmt::format("Angluin, {} statement kinds", size), statement_kinds(size),
                     LetterUnit::tokens});
  }
  for (const int size : {4, 8, 16, 32}) {
    cases.push_back({fmt::format("Angluin, {} precedence levels", size), precedence_tower(size),
                     LetterUnit::tokens});
  }
  for (const std::size_t length : {10, 20, 40, 80}) {
    cases.push_back({fmt::format("Angluin, arithmetic, {} letters", length),
                     arithmetic,
                     characters,
                     {},
                     length});
  }
  for (const std::size_t length : {0, 10, 20, 40, 80}) {
    const std::string size = length == 0 ? "shortest" : fmt::format("{} letters", length);
    cases.push_back({"Yokomori, example, " + size, example, characters, yokomori, length, true});
  }
  return cases;
}

bool measure_small_targets() {
  std::pair<double, std::string> slowest;
  bool finished = true;
  for (const support::Target& target : support::targets) {
    for (const Algorithm algorithm : {Algorithm::angluin, Algorithm::yokomori}) {
      const std::clock_t start = std::clock();
      const auto teacher = grammar_teacher(read_ebnf(target.text));
      finished &=
          learn_exactly(*teacher, {.learner = {algorithm}}).stats.stop == StopReason::finished;
      slowest = std::max(slowest,
                         {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, target.name});
    }
  }
  fmt::print("\nSlowest of {} small targets with either learner: {}, {:.2f} s\n",
             support::targets.size(), slowest.second, slowest.first);
  return finished && slowest.first < 1;
}

}  // namespace

// An argument selects the cases whose names contain it.
int main(int argc, char** argv) {
  fmt::print(
      "| Learner and target | Nonterminals | Rules | Rules learned | Membership queries "
      "| Equivalence queries | Longest counterexample | CPU s | MB | Rechecked to length |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  int missed = 0;
  for (const Case& test : all_cases()) {
    if (argc > 1 && test.name.find(argv[1]) == std::string::npos) {
      continue;
    }
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
      return measure(test) ? 0 : 1;
    }
    int status = 1;
    waitpid(child, &status, 0);
    missed |= status == 0 ? 0 : 1;
  }
  return measure_small_targets() ? missed : 1;
}
