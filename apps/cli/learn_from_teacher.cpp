#include <fmt/core.h>

#include <deque>
#include <iostream>
#include <sstream>
#include <tuple>

#include "exact_arguments.hpp"
#include "gramlearn/exact_program.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/text.hpp"
#include "progress_line.hpp"

namespace gramlearn::cli {
namespace {

struct TaughtRun {
  ExactlyLearned learned;
  std::uint64_t executions = 0;
};

TaughtRun learn_from_grammar(const LearnArguments& common, const ExactArguments& exact,
                             FileRoles& files, ExactOptions options) {
  files.reads(*exact.teacher, "the teacher's file");
  const Grammar target = load_grammar(*exact.teacher);
  options.budget = common.budget();
  CompareOptions checks = default_teacher_checks();
  checks.unit = exact.tokens ? LetterUnit::tokens : LetterUnit::characters;
  checks.max_length = exact.max_length.value_or(checks.max_length);
  checks.max_work = exact.max_work.value_or(checks.max_work);
  checks.samples = exact.samples.value_or(checks.samples);
  checks.seed = common.seed;
  return {learn_exactly(*grammar_teacher(target, checks), options)};
}

// Ctrl-C is not deferred here: it has to end a read, and every answer is saved already.
TaughtRun learn_from_person(const LearnArguments& common, const ExactArguments& exact,
                            FileRoles& files, ExactOptions options) {
  Vocabulary vocabulary{Alphabet::of_characters(decode(*exact.alphabet))};
  if (exact.tokens) {
    std::vector<std::u32string> tokens;
    std::istringstream words(*exact.alphabet);
    for (std::string word; words >> word;) {
      tokens.push_back(decode(word));
    }
    vocabulary.alphabet = Alphabet::of_tokens(tokens);
  }
  if (!exact.nonterminals.empty()) {
    vocabulary.nonterminals = exact.nonterminals;
  }
  const std::string answers = common.store.value_or(common.beside_output(".answers.json"));
  files.writes(answers, "the file of answers");
  const auto teacher = person_teacher(vocabulary, std::cin, std::cerr, {answers, common.resume});
  note(fmt::format("Your answers go to {}. Stop with q, and go on later with --resume.", answers));
  options.budget = {common.max_queries, common.max_seconds};
  return {learn_exactly(*teacher, options)};
}

std::pair<std::string, std::string> split_definition(const std::string& text, const char* form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError(fmt::format("{} does not define a nonterminal; write {}", quote(text), form));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

ProgramNonterminal nonterminal_in_context(const std::string& text) {
  const auto [name, context] = split_definition(text, "NAME=BEFORE@@AFTER");
  const std::size_t hole = context.find("@@");
  if (hole == std::string::npos) {
    throw InputError(fmt::format("the context {} has no hole; mark it with @@", quote(context)));
  }
  return {name, nullptr, context.substr(0, hole), context.substr(hole + 2)};
}

TaughtRun learn_by_sampling(const LearnArguments& common, const ExactArguments& exact,
                            FileRoles& files, ExactOptions options) {
  const Inputs seeds = load_seeds(common.seeds, files);
  ProgramTeacherOptions teaching{.seed = common.seed,
                                 .letters = decode(exact.alphabet.value_or(""))};
  teaching.epsilon = exact.epsilon.value_or(teaching.epsilon);
  teaching.delta = exact.delta.value_or(teaching.delta);
  for (const std::string& text : exact.contexts) {
    teaching.nonterminals.push_back(nonterminal_in_context(text));
  }
  const ProgramOptions how = common.program_options(seeds);
  // Every file is declared before any store is opened.
  std::vector<std::tuple<std::string, std::vector<std::string>, ProgramOptions>> others;
  for (const std::string& text : exact.commands) {
    const auto [nonterminal, line] = split_definition(text, "NAME=COMMAND");
    auto& [name, command, own] = others.emplace_back(nonterminal, split_command(line), how);
    declare_command(files, command);
    if (own.store) {
      *own.store += fmt::format(".{}", others.size());
      declare_store(files, *own.store);
    }
  }
  std::deque<Program> programs;
  programs.emplace_back(common.command, how);
  for (const auto& [name, command, own] : others) {
    teaching.nonterminals.push_back({name, &programs.emplace_back(command, own).oracle()});
  }
  programs[0].process().expect_valid(seeds.texts);
  options.budget = common.budget();
  ExactProgramRun run = learn_program_exactly(seeds.texts, programs[0].oracle(), teaching, options);

  if (const std::size_t failures = run.timeouts.size() + run.crashes.size(); failures > 0) {
    const std::string folder = common.beside_output(".findings");
    save_findings({.timeouts = run.timeouts, .crashes = run.crashes}, folder, how.process.suffix);
    note(fmt::format("{} timed out or crashed and counted as rejected; see {}",
                     counted(failures, "input", "inputs"), folder));
  }
  TaughtRun taught{std::move(run.learned)};
  for (Program& program : programs) {
    taught.executions += program.process().executions();
    if (taught.learned.stats.stop == StopReason::finished) {
      program.finish();
    }
  }
  return taught;
}

}  // namespace

Status learn_from_teacher(const LearnArguments& common, const ExactArguments& exact) {
  exact.check(common);
  FileRoles files = common.check_outputs();
  const auto learn = exact.teacher ? learn_from_grammar
                     : exact.ask   ? learn_from_person
                                   : learn_by_sampling;
  ExactOptions options = exact.exact_options();
  ProgressLine line;
  if (!exact.trace && !exact.ask) {
    options.on_progress = [&](const ExactStats& stats, std::size_t rules) {
      line.show({fmt::format("hypothesis {}", stats.equivalence_queries + 1), stats.queries,
                 stats.seconds, rules});
    };
  }
  const auto [learned, executions] = learn(common, exact, files, std::move(options));
  line.clear();
  common.save(learned.grammar);
  if (common.stats) {
    write_file(*common.stats, write_stats(learned, executions));
  }

  const ExactStats& stats = learned.stats;
  note(
      fmt::format("Wrote {}: {} by {}'s learner in {}, from {} and {} ({} positive and {} negative "
                  "counterexamples).",
                  common.output, counted(learned.grammar.rules.size(), "rule", "rules"),
                  learned.learner.algorithm == Algorithm::angluin ? "Angluin" : "Yokomori",
                  duration_words(stats.seconds),
                  counted(stats.queries, "membership query", "membership queries"),
                  counted(stats.equivalence_queries, "equivalence query", "equivalence queries"),
                  stats.positive_counterexamples, stats.negative_counterexamples));
  note(
      stats.stop == StopReason::finished
          ? fmt::format("The teacher accepted it after checking {}.", learned.explanation)
          : fmt::format("Stopped before the teacher accepted a grammar: {}.", learned.explanation));
  return stats.stop == StopReason::interrupted ? Status::interrupted : Status::success;
}

}  // namespace gramlearn::cli
