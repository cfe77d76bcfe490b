#include "command.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"

namespace gramlearn::cli {
namespace {

// A signal handler can reach nothing but static storage.
std::atomic<bool>& interrupt_seen() {
  static constinit std::atomic<bool> seen = false;
  return seen;
}

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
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

Option time_limit_option(std::optional<double>& seconds) {
  return {"--max-seconds", "N", &seconds, "Stop after this many seconds"};
}

void exit_after(std::optional<double> seconds, double grace) {
  if (!seconds) {
    return;
  }
  struct sigaction action{};
  action.sa_handler = [](int) {
    [[maybe_unused]] const auto written =
        write(STDERR_FILENO, no_result_in_budget.data(), no_result_in_budget.size());
    _exit(static_cast<int>(Status::bad_input));
  };
  sigaction(SIGALRM, &action, nullptr);
  constexpr long micro = 1'000'000;
  // A time of zero would switch the timer off.
  const auto ticks = static_cast<long>(std::clamp((*seconds + grace) * micro, 1.0, 1e14));
  const itimerval timer{.it_value = {ticks / micro, ticks % micro}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

UndisturbedWrite::UndisturbedWrite(const std::string& path) {
  sigset_t held{};
  sigemptyset(&held);
  if (!is_stream(path)) {  // which has no draft, and may block for ever
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM}) {
      sigaddset(&held, signal);
    }
  }
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

UndisturbedWrite::~UndisturbedWrite() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

Grammar load_source(const std::string& path, const std::optional<std::string>& output) {
  FileRoles files;
  files.reads(path, "the source grammar");
  if (output) {
    files.writes(*output, "the output");
  }
  return load_grammar(path);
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
    const UndisturbedWrite undisturbed(*path);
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
