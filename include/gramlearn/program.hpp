#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/files.hpp"
#include "gramlearn/learn.hpp"
#include "gramlearn/process_oracle.hpp"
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
  explicit Program(std::vector<std::string> command, const ProgramOptions& options = {});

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

// The seeds of a folder or list. Throws InputError if there are none.
Inputs read_seeds(const std::filesystem::path& path);

// The extension that all the names share, such as ".json"; otherwise empty.
std::string common_suffix(std::span<const std::string> names);

// Writes the inputs that timed out or crashed to `folder`, named by kind and content so that no
// earlier finding is lost. Makes no folder if there are none.
void save_findings(const LearnStats& stats, const std::filesystem::path& folder,
                   const std::string& suffix);

}  // namespace gramlearn
