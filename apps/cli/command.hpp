#pragma once

// What a command needs from the frame. A command is a function, in a file of its own, that returns
// a Command; commands.cpp lists them. Only main.cpp includes CLI11, which is slow to compile.
//
// Exceptions that leave `run` become a message on standard error and a status: Stopped by an
// interrupt gives 130, any other exception 2.

#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn::cli {

enum class Status : std::uint8_t { success = 0, negative = 1, bad_input = 2, interrupted = 130 };

// Where an option's value goes. A bool is a flag, and a vector takes repeats. Numbers are checked
// to be finite and not negative. What the variable holds beforehand is shown as the default.
using Target =
    std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                 std::uint64_t*, std::optional<std::uint64_t>*, double*, std::optional<double>*>;

struct Option {
  std::string name;   // "-o,--output", or "GRAMMAR" for a positional argument
  std::string value;  // what the help calls the value, such as "FILE"
  Target target;
  std::string help;
  bool required = false;
  std::vector<std::string> choices;  // the values allowed, if not all
};

struct Command {
  std::string name;
  std::string summary;
  std::string footer;  // ends the help: examples and notes
  std::vector<Option> options;
  // If set, receives the words after "--" untouched; there may be none.
  std::vector<std::string>* program = nullptr;
  // Should own what the targets point to, as a captured shared_ptr.
  std::function<Status()> run;
};

std::vector<Command> all_commands();

// SIGINT, SIGTERM and SIGHUP end the program at once with status 130. After this call they only
// make the returned function say true, so that a command can clean up or save its work.
std::function<bool()> defer_interrupts();
void exit_on_interrupts();

// The option --max-seconds of a command that has nothing to clean up.
Option time_limit_option(std::optional<double>& seconds);
// Ends the program with status 2 once `seconds` and `grace` have passed. Work that polls a budget
// gets a grace, in which to give what it has.
void exit_after(std::optional<double> seconds, double grace = 0);
inline constexpr double polling_grace = 1.5;
inline constexpr std::string_view no_result_in_budget =
    "gramlearn: the budget ended before there was a result; raise it\n";

// Keeps signals from ending the program while it writes `path`, which would leave a draft behind.
class UndisturbedWrite {
 public:
  explicit UndisturbedWrite(const std::string& path);
  UndisturbedWrite(const UndisturbedWrite&) = delete;
  UndisturbedWrite& operator=(const UndisturbedWrite&) = delete;
  UndisturbedWrite(UndisturbedWrite&&) = delete;
  UndisturbedWrite& operator=(UndisturbedWrite&&) = delete;
  ~UndisturbedWrite();

 private:
  sigset_t before_{};
};

// Loads the grammar of a command whose `output`, if it has one, must be another file.
Grammar load_source(const std::string& path, const std::optional<std::string>& output);

// Writes a result to standard output. Throws InputError if that fails.
void print(std::string_view text);
void flush_output();
// Writes a result atomically to `path`, or without a path to standard output.
void print_or_save(std::string_view text, const std::optional<std::string>& path);
// Writes one line to standard error.
void note(std::string_view line);

}  // namespace gramlearn::cli
