#include "learn_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gramlearn/formats.hpp"

namespace gramlearn::cli {

Inputs load_seeds(const std::vector<std::string>& paths, FileRoles& files) {
  Inputs seeds = read_all_seeds(paths);
  std::ranges::for_each(seeds.notes, note);
  files.reads(seeds.names, "a seed");
  files.reads(paths, "the place of the seeds");
  return seeds;
}

void LearnArguments::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--seeds", "DIR", &seeds, "A folder of valid inputs, or one file; may repeat"},
       {"-o,--output", "FILE", &output, "Where to write the grammar", true},
       {"--seed", "N", &seed, "Random seed"},
       {"--max-queries", "N", &max_queries, "Stop after this many queries, with the best grammar"},
       {"--max-seconds", "N", &max_seconds, "Stop after this many seconds, with the best grammar"},
       {"--store", "FILE", &store, "Where answers are kept (default: the output's name + .db)"},
       {"--resume", "", &resume, "Reuse the store's answers, if there are any"},
       {"--stats", "FILE", &stats, "Write the run's statistics as JSON"}});
  oracle.declare(options);
}

FileRoles LearnArguments::check_outputs() const {
  check_writable(output);
  check_grammar_extension(output);
  FileRoles files;
  files.writes(output, "the grammar to write");
  if (stats) {
    check_writable(*stats);
    files.writes(*stats, "the statistics");
  }
  if (!command.empty()) {
    if (const std::optional<std::string> file = store_file()) {
      declare_store(files, *file);
    }
    files.writes(beside_output(".findings"), "the folder of findings");
    declare_command(files, command);
  }
  return files;
}

void LearnArguments::save(const Grammar& grammar) const {
  const UndisturbedWrite undisturbed(output);
  if (const auto backup = save_grammar_with_backup(grammar, output)) {
    note(fmt::format("The earlier {} is kept as {}.", output, backup->string()));
  }
}

std::optional<std::string> LearnArguments::store_file() const {
  return !store && (resume || !is_stream(output)) ? beside_output(".db") : store;
}

std::string LearnArguments::beside_output(std::string_view ending) const {
  return (is_stream(output) ? "gramlearn" : output) + std::string(ending);
}

Budget LearnArguments::budget() const { return {max_queries, max_seconds, defer_interrupts()}; }

ProgramOptions LearnArguments::program_options(const Inputs& inputs) const {
  ProgramOptions options{oracle.process_options(), store_file(), resume};
  options.process.max_seconds = max_seconds;
  options.process.suffix = common_suffix(inputs.names);
  return options;
}

}  // namespace gramlearn::cli
