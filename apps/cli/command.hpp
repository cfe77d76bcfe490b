#pragma once

// What a command needs from the frame. A command is a function, in a file of its own, that returns
// a Command; commands.cpp lists them. Only main.cpp includes CLI11, which is slow to compile.
//
// Exceptions that leave `run` become a message on standard error and a status: Stopped by an
// interrupt gives 130, any other exception 2.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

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

// Writes a result to standard output. Throws InputError if that fails.
void print(std::string_view text);
void flush_output();
// Writes a result atomically to `path`, or without a path to standard output.
void print_or_save(std::string_view text, const std::optional<std::string>& path);
// Writes one line to standard error.
void note(std::string_view line);

}  // namespace gramlearn::cli
