#include "learn_arguments.hpp"

#include <filesystem>
#include <set>

#include "gramlearn/formats.hpp"

namespace gramlearn::cli {
namespace {

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         std::filesystem::is_other(path, ignored);
}

}  // namespace

void LearnArguments::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--seeds", "DIR", &seeds, "A few valid inputs, one per file"},
       {"-o,--output", "FILE", &output, "Where to write the grammar", true},
       {"--seed", "N", &seed, "Random seed"},
       {"--max-queries", "N", &max_queries, "Stop after this many queries, with the best grammar"},
       {"--max-seconds", "N", &max_seconds, "Stop after this many seconds, with the best grammar"},
       {"--store", "FILE", &store, "Where answers are kept (default: the output's name + .db)"},
       {"--resume", "", &resume, "Reuse the store's answers, if there are any"},
       {"--stats", "FILE", &stats, "Write the run's statistics as JSON"}});
  oracle.declare(options);
}

void LearnArguments::check_outputs() const {
  check_writable(output);
  check_grammar_extension(output);
  if (stats) {
    check_writable(*stats);
  }
  std::set<std::filesystem::path> files;
  for (const std::string& file :
       {output, stats.value_or(""), store.value_or(beside_output(".db"))}) {
    if (!file.empty() && !is_stream(file) &&
        !files.insert(weakly_canonical(std::filesystem::absolute(file))).second) {
      throw InputError(file + ": -o, --stats and --store each need a file of their own");
    }
  }
}

std::string LearnArguments::beside_output(std::string_view ending) const {
  return (is_stream(output) ? "gramlearn" : output) + std::string(ending);
}

Budget LearnArguments::budget() const { return {max_queries, max_seconds, defer_interrupts()}; }

ProgramOptions LearnArguments::program_options(const Inputs& inputs) const {
  ProgramOptions options{oracle.process_options(), store, resume};
  options.process.max_seconds = max_seconds;
  options.process.suffix = common_suffix(inputs.names);
  if (!store && (resume || !is_stream(output))) {
    options.store = beside_output(".db");
  }
  return options;
}

}  // namespace gramlearn::cli
