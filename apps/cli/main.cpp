#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <new>
#include <span>

#include "command.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::cli {
namespace {

// CLI11's own conversions wrap "-1" around and read "010" as octal.
template <typename Number>
void store_word(const Option& option, const std::string& word, Number& target) {
  const std::string_view digits = word;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), target);
  if (error != std::errc{} || stop != digits.end() || digits.starts_with('-') ||
      !std::isfinite(static_cast<double>(target))) {
    throw CLI::ValidationError(
        option.name, fmt::format("expected a {}number from 0, not {}",
                                 std::is_integral_v<Number> ? "whole " : "", quote(word)));
  }
}

void store_word(const Option& /*option*/, const std::string& word, bool& target) {
  target = word != "false";
}

void store_word(const Option& /*option*/, const std::string& word, std::string& target) {
  target = word;
}

void store_word(const Option& /*option*/, const std::string& word,
                std::vector<std::string>& target) {
  target.push_back(word);
}

template <typename Value>
void store_word(const Option& option, const std::string& word, std::optional<Value>& target) {
  store_word(option, word, target.emplace());
}

// CLI11 would split the file name "[a,b]" like a list, so such words get a NUL for the way through.
void shield_brackets(std::string& word) {
  if (word.starts_with('[') && word.ends_with(']')) {
    word += '\0';
  }
}

void store_checked(const Option& option, const std::string& shielded) {
  const std::string word = shielded.substr(0, shielded.find('\0'));
  if (!option.choices.empty() && std::ranges::find(option.choices, word) == option.choices.end()) {
    throw CLI::ValidationError(option.name, fmt::format("{} is not one of {}", quote(word),
                                                        CLI::detail::join(option.choices, ", ")));
  }
  std::visit([&](auto* target) { store_word(option, word, *target); }, option.target);
}

std::string help_with_default(const Option& option) {
  std::string value;
  if (const auto* text = std::get_if<std::string*>(&option.target)) {
    value = **text;
  } else if (const auto* whole = std::get_if<std::uint64_t*>(&option.target)) {
    value = std::to_string(**whole);
  } else if (const auto* real = std::get_if<double*>(&option.target)) {
    value = fmt::format("{}", **real);
  }
  std::string help = option.help;
  if (!option.choices.empty()) {
    help += ": " + CLI::detail::join(option.choices, ", ");
  }
  return value.empty() || option.required ? help : fmt::format("{} (default: {})", help, value);
}

void declare_option(CLI::App& app, const Option& option) {
  CLI::Option* added = app.add_option(
      option.name,
      [&option](const CLI::results_t& words) {
        for (const std::string& word : words) {
          store_checked(option, word);
        }
        return true;
      },
      help_with_default(option));
  added->type_name(option.value)->required(option.required);
  if (std::holds_alternative<std::vector<std::string>*>(option.target)) {
    added->take_all();
    if (added->get_positional()) {
      added->expected(1, -1)->allow_extra_args();
    }
  } else {
    added->take_last();
  }
  if (std::holds_alternative<bool*>(option.target)) {
    added->expected(0);
  }
}

Status dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  CLI::App app("Learns context-free grammars by asking a program which inputs it accepts.",
               "gramlearn");
  app.set_version_flag("--version", "gramlearn " GRAMLEARN_VERSION);
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    subcommand->footer(command.footer)->group("Commands");
    for (const Option& option : command.options) {
      declare_option(*subcommand, option);
    }
  }

  const std::string name = words.empty() ? "" : words.front();
  const auto chosen = std::ranges::find(commands, name, &Command::name);
  const bool known = chosen != commands.end();
  if (const auto dashes = std::ranges::find(words, "--");
      known && chosen->program != nullptr && dashes != words.end()) {
    chosen->program->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  try {
    std::ranges::reverse(words);  // CLI11 takes them from the back.
    std::ranges::for_each(words, shield_brackets);
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Status::success;
  } catch (const CLI::ParseError& error) {
    if (known) {
      throw InputError(fmt::format("{}; see gramlearn {} --help", error.what(), name));
    }
  }
  if (!known) {
    throw InputError((name.empty() ? "no command given" : quote(name) + " is not a command") +
                     "; see gramlearn --help");
  }
  return chosen->run();
}

Status run_and_report(std::span<char*> arguments) {
  try {
    exit_on_interrupts();
    const Status status = dispatch({arguments.begin(), arguments.end()});
    flush_output();
    return status;
  } catch (const Stopped& stopped) {
    const bool interrupted = stopped.reason() == StopReason::interrupted;
    note(interrupted ? "gramlearn: interrupted"
                     : no_result_in_budget.substr(0, no_result_in_budget.size() - 1));
    return interrupted ? Status::interrupted : Status::bad_input;
  } catch (const std::bad_alloc&) {
    note("gramlearn: out of memory; use a smaller input, or allow more memory");
  } catch (const std::exception& error) {
    note(std::string("gramlearn: ") + error.what());
  }
  return Status::bad_input;
}

}  // namespace
}  // namespace gramlearn::cli

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  return static_cast<int>(gramlearn::cli::run_and_report(arguments.subspan(argc > 0 ? 1 : 0)));
}
