#include "command.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"

namespace gramlearn::cli {
namespace {

// A signal handler can reach nothing but static storage.
std::atomic<bool>& interrupt_seen() {
  static constinit std::atomic<bool> seen = false;
  return seen;
}

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) {
      continue;  // started by nohup
    }
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

[[noreturn]] void fail_on_output() {
  throw InputError("cannot write to standard output: " + std::generic_category().message(errno) +
                   "; send it somewhere else");
}

}  // namespace

void exit_on_interrupts() {
  handle_interrupts([](int) { _exit(static_cast<int>(Status::interrupted)); });
}

std::function<bool()> defer_interrupts() {
  handle_interrupts([](int) { interrupt_seen() = true; });
  return [] { return interrupt_seen().load(); };
}

void print(std::string_view text) {
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    fail_on_output();
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail_on_output();
  }
}

void print_or_save(std::string_view text, const std::optional<std::string>& path) {
  if (path) {
    write_file(*path, text);
  } else {
    print(text);
  }
}

void note(std::string_view line) {
  // Failures are ignored: there is nowhere left to report them.
  static_cast<void>(std::fflush(stdout));
  const std::string whole = std::string(line) + '\n';
  static_cast<void>(std::fwrite(whole.data(), 1, whole.size(), stderr));
}

}  // namespace gramlearn::cli
