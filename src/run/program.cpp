#include "gramlearn/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/digest.hpp"
#include "run/harvest/harvest.hpp"
#include "run/seed_watcher.hpp"

namespace gramlearn {
namespace {

// What a killed run may lose, per job. Smaller parts would leave jobs idle at the end of each.
constexpr std::size_t unsaved_answers_per_job = 64;

ProcessOptions process_options(const ProgramOptions& options) {
  ProcessOptions process = options.process;
  process.resumed = options.store && options.resume;
  return process;
}

LearnOptions with_vocabulary(LearnOptions options, const Inputs& seeds, Program& program) {
  try {
    if (!options.black_box) {
      std::ranges::move(harvest_within(options.budget, program.process(), seeds.texts),
                        std::back_inserter(options.vocabulary));
    }
  } catch (const Stopped&) {
    return options;  // the learner stops for the same reason, and gives a grammar
  }
  return options;
}

}  // namespace

Program::Program(const std::vector<std::string>& command, const ProgramOptions& options)
    : process_(command, process_options(options)) {
  if (options.store) {
    FileRoles files;
    declare_command(files, command);
    declare_store(files, *options.store);
    store_.emplace(
        process_, *options.store,
        StoreOptions{process_.identity(), options.resume, options.process.timeout_seconds,
                     unsaved_answers_per_job * process_.jobs()});
  }
}

void Program::finish() {
  if (store_) {
    store_->finish();
  }
}

LearnedRun learn_program(const Inputs& seeds, Program& program, const LearnOptions& options) {
  const LearnOptions informed = with_vocabulary(options, seeds, program);
  program.process().expect_valid(seeds.texts);
  program.process().watch_pace(options.budget.max_queries);
  SeedWatcher oracle(program.oracle(), seeds.texts);
  Learned learned;
  try {
    learned = restart_if_withdrawn([&] { return learn(seeds.texts, oracle, informed); });
  } catch (const OracleError& error) {
    if (!oracle.refuses_all()) {
      throw;
    }
    throw OracleError(fmt::format("{}\nOn {} it {}", error.what(), seeds.names.at(0),
                                  program.process().explain(seeds.texts.at(0))));
  }
  if (learned.stats.stop == StopReason::finished) {
    program.finish();
  }
  RunStats stats{std::move(learned.stats), program.process().executions(),
                 learned.grammar.rules.size(), std::string(name_of(program.process().driver()))};
  stats.fingerprints = fingerprints_of(learned.grammar);
  for (const std::size_t seed : stats.learning.rejected_seeds) {
    stats.rejected_seed_names.push_back(seeds.names.at(seed));
  }
  stats.rejected_seed_messages = oracle.messages(stats.learning.rejected_seeds);
  return {std::move(learned.grammar), std::move(stats)};
}

Score score_program(const Grammar& grammar, const Inputs& tests, ProcessOracle& program,
                    const ScoreOptions& options) {
  try {
    return restart_if_withdrawn([&] { return score(grammar, tests.texts, program, options); });
  } catch (const NoValidTest& error) {
    throw NoValidTest(fmt::format("{}\nOn {} it {}", error.what(), tests.names.at(0),
                                  program.explain(tests.texts.at(0))));
  }
}

Inputs read_all_seeds(std::span<const std::string> paths) {
  Inputs seeds = read_all_inputs(paths);
  if (seeds.texts.empty()) {
    throw InputError(
        fmt::format("{}: there are no seeds; put a few inputs that the oracle accepts there",
                    fmt::join(paths, ", ")));
  }
  for (const std::string& path : paths) {
    if (std::ranges::count(seeds.names, path + "[0]") > 0) {
      seeds.notes.push_back(fmt::format(
          "Reading {} as a list of seeds; to use it as one seed, put it in a folder.", path));
    }
  }
  return seeds;
}

Inputs read_seeds(const std::filesystem::path& path) { return read_all_seeds({&path.native(), 1}); }

std::string common_suffix(std::span<const std::string> names) {
  const auto suffix_of = [](const std::string& name) {
    return std::filesystem::path(name).extension().string();
  };
  const std::string suffix = names.empty() ? "" : suffix_of(names[0]);
  // The suffix may become part of a shell command through "@@".
  const bool plain = suffix.size() > 1 && std::all_of(suffix.begin() + 1, suffix.end(),
                                                      [](unsigned char c) { return isalnum(c); });
  const auto same = [&](const std::string& name) { return suffix_of(name) == suffix; };
  return plain && std::ranges::all_of(names, same) ? suffix : "";
}

void save_findings(const LearnStats& stats, const std::filesystem::path& folder,
                   const std::string& suffix) {
  const auto save = [&](std::string_view kind, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
      make_folder(folder);
      write_file(folder / fmt::format("{}-{}{}", kind, short_hex(digest_of(input)), suffix), input,
                 Durability::cached);
    }
  };
  save("timeout", stats.timeouts);
  save("crash", stats.crashes);
}

}  // namespace gramlearn
