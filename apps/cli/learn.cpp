#include <memory>

#include "commands.hpp"
#include "exact_arguments.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/words.hpp"
#include "learn_arguments.hpp"
#include "learn_summary.hpp"
#include "progress_line.hpp"

namespace gramlearn::cli {
namespace {

// The options that only the learner for real programs takes.
struct SteeringArguments {
  std::optional<std::string> from;
  std::vector<std::string> words;
  bool harvest = false;
  bool black_box = false;

  void declare(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {{"--from", "GRAMMAR", &from, "Continue from an earlier or edited grammar"},
         {"--words", "FILE", &words,
          "Keywords that the seeds lack: a dictionary, list, folder or binary; may repeat"},
         {"--harvest-words", "", &harvest, "Try the program's strings as keywords; the default"},
         {"--black-box", "", &black_box,
          "Use the oracle's verdicts alone: no messages, no words from its program"}});
  }

  [[nodiscard]] LearnOptions learn_options() const {
    if (black_box && harvest) {
      throw InputError("--black-box takes no words from the program; drop it or --harvest-words");
    }
    LearnOptions options;
    options.black_box = black_box;
    if (from) {
      options.from = load_grammar(*from);
    }
    for (const std::string& file : words) {
      std::ranges::move(load_words(file, {.on_warning = note}), std::back_inserter(options.words));
    }
    return options;
  }
};

// --words takes a file, FILE@LEVEL or a folder of tokens.
void declare_words(FileRoles& files, const std::string& path) {
  files.reads(path, "a word list");
  std::error_code error;
  if (!std::filesystem::exists(path, error)) {
    files.reads(path.substr(0, path.rfind('@')), "a word list");
  }
  for (const auto& token : std::filesystem::directory_iterator(path, error)) {
    files.reads(token.path(), "a word");
  }
}

Status learn_from_program(const LearnArguments& arguments, const SteeringArguments& steering) {
  if (arguments.seeds.empty()) {
    throw InputError("no seeds were given; name a folder of valid inputs with --seeds");
  }
  if (arguments.command.empty()) {
    throw InputError("no oracle was given; end the command with -- PROGRAM [ARG...]");
  }
  FileRoles files = arguments.check_outputs();
  const Inputs seeds = load_seeds(arguments.seeds, files);
  files.reads(steering.from.value_or(""), "the grammar of --from");
  for (const std::string& words : steering.words) {
    declare_words(files, words);
  }
  LearnOptions options = steering.learn_options();

  ProgressLine line;
  ProgramOptions how = arguments.program_options(seeds);
  how.process.on_notice = [&](const std::string& notice) { line.note(notice); };
  Program program(arguments.command, how);
  options.seed = arguments.seed;
  options.budget = arguments.budget();
  options.on_progress = [&](const Progress& progress) { line.show(progress); };
  const auto [grammar, stats] = learn_program(seeds, program, options);
  line.clear();

  arguments.save(grammar);
  if (arguments.stats) {
    write_file(*arguments.stats, write_stats(stats));
  }
  const std::string findings = arguments.beside_output(".findings");
  save_findings(stats.learning, findings, how.process.suffix);
  note(summarize_run(stats, arguments.output, findings));
  return stats.learning.stop == StopReason::interrupted ? Status::interrupted : Status::success;
}

}  // namespace

Command learn_command() {
  auto arguments = std::make_shared<LearnArguments>();
  auto steering = std::make_shared<SteeringArguments>();
  Command command{
      .name = "learn",
      .summary = "Learn a grammar of the inputs that a program accepts",
      .footer =
          "Example:\n  gramlearn learn --seeds examples/json -o json.ebnf -- json_verify -q\n\n"
          "After -- comes the oracle, which accepts an input by exiting with 0. @@ stands for the\n"
          "input's file; without it the input arrives on standard input. The oracle receives\n"
          "thousands of generated inputs, so it must check them and not execute them.",
      .program = &arguments->command};
  arguments->declare(command.options);
  steering->declare(command.options);
  auto exact = std::make_shared<ExactArguments>();
  exact->declare(command.options);
  command.run = [=] {
    if (!exact->given()) {
      return learn_from_program(*arguments, *steering);
    }
    if (steering->from || !steering->words.empty() || steering->harvest) {
      throw InputError("--from, --words and --harvest-words do not apply to the exact learners");
    }
    return learn_from_teacher(*arguments, *exact);
  };
  return command;
}

}  // namespace gramlearn::cli
