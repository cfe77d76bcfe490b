#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/files.hpp"
#include "gramlearn/learn.hpp"
#include "gramlearn/process_oracle.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/stats.hpp"
#include "gramlearn/stored_oracle.hpp"

namespace gramlearn {

struct ProgramOptions {
  ProcessOptions process;
  std::optional<std::filesystem::path> store;  // none: answers are not kept
  bool resume = false;
};

// A real program behind its answer store.
class Program {
 public:
  explicit Program(const std::vector<std::string>& command, const ProgramOptions& options = {});

  Oracle& oracle() { return store_ ? static_cast<Oracle&>(*store_) : process_; }
  ProcessOracle& process() { return process_; }
  // See StoredOracle::finish.
  void finish();

 private:
  ProcessOracle process_;
  std::optional<StoredOracle> store_;
};

struct LearnedRun {
  Grammar grammar;
  RunStats stats;
};

// learn, for a real program: starts over if the program withdraws its answers, and shows what it
// printed if it accepts no seed.
LearnedRun learn_program(const Inputs& seeds, Program& program, const LearnOptions& options = {});

// score, for a real program, likewise.
Score score_program(const Grammar& grammar, const Inputs& tests, ProcessOracle& program,
                    const ScoreOptions& options = {});

// The seeds of folders, lists or single files. Throws InputError if there are none.
Inputs read_seeds(const std::filesystem::path& path);
Inputs read_all_seeds(std::span<const std::string> paths);

// Declares the files that a command needs: its program, the files among its arguments or in its
// shell line, and the programs that its scripts name.
void declare_command(FileRoles& files, std::span<const std::string> command);
// Declares an answer store, with the files that SQLite keeps beside it.
void declare_store(FileRoles& files, const std::filesystem::path& store);

// The extension that all the names share, such as ".json"; otherwise empty.
std::string common_suffix(std::span<const std::string> names);

// Writes the inputs that timed out or crashed to `folder`, named by kind and content so that no
// earlier finding is lost. Makes no folder if there are none.
void save_findings(const LearnStats& stats, const std::filesystem::path& folder,
                   const std::string& suffix);

}  // namespace gramlearn
