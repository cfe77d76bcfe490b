#include "oracle/process/child.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace gramlearn {
namespace {

[[noreturn]] void fail_to_start(const std::string& program, int error) {
  // The file was found earlier, so what is missing is the program that runs it.
  if (error == ENOENT) {
    throw OracleError(fmt::format(
        "{}: cannot run the oracle, as its interpreter is missing; check its #! line, which must "
        "not end in CRLF",
        program));
  }
  if (error == ENOEXEC) {
    throw OracleError(fmt::format(
        "{}: cannot run the oracle, as it is neither a program for this machine nor a script with "
        "a #! line; add that line, or put the interpreter before it",
        program));
  }
  errno = error;
  fail_system("run " + program);
}

pid_t spawn_in_new_group(const Invocation& invocation, Streams streams) {
  const std::vector<char*> arguments = c_strings(invocation.arguments);
  const std::vector<char*> environment = c_strings(invocation.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, invocation.program.c_str(), &actions, &attributes,
                                arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    fail_to_start(invocation.program, error);
  }
  return pid;
}

}  // namespace

Child::Child(const Invocation& invocation, Streams streams)
    : Child(spawn_in_new_group(invocation, streams)) {}

Child::Child(pid_t pid) : pid_(pid) {
  // Thousands of crashes must not fill the disk with core files.
  const rlimit no_core{0, 0};
  prlimit(pid_, RLIMIT_CORE, &no_core, nullptr);
  try {
    exit_fd_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)), "watch the oracle");
  } catch (const OracleError&) {
    finish();
    throw;
  }
}

double Child::seconds_starved() const {
  // Nanoseconds on a core, then nanoseconds in a run queue.
  const std::string times = read_start(fmt::format("/proc/{}/schedstat", pid_), 100);
  const std::size_t second = times.find(' ');
  return second == std::string::npos ? 0 : std::strtod(&times[second], nullptr) / 1e9;
}

std::optional<int> Child::finish() {
  if (std::exchange(finished_, true)) {
    return status_;
  }
  // Until the leader is reaped, its number cannot pass to another process or group.
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  pid_t reaped = 0;
  do {
    reaped = waitpid(pid_, &status, 0);
  } while (reaped < 0 ? errno == EINTR : WIFSTOPPED(status));
  if (reaped > 0) {
    status_ = status;
  }
  return status_;
}

Verdict verdict_of_status(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    return Verdict::crash;
  }
  // A shell reports that a signal killed its command by exiting with 128 + the signal.
  constexpr int shell_offset = 128;
  switch (WEXITSTATUS(wait_status)) {
    case 0:
      return Verdict::accept;
    case shell_offset + SIGILL:
    case shell_offset + SIGABRT:
    case shell_offset + SIGBUS:
    case shell_offset + SIGFPE:
    case shell_offset + SIGSEGV:
      return Verdict::crash;
    default:
      return Verdict::reject;
  }
}

std::string describe_status(int wait_status) {
  if (!WIFSIGNALED(wait_status)) {
    return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  }
  const char* name = sigabbrev_np(WTERMSIG(wait_status));
  return name != nullptr ? fmt::format("was killed by SIG{}", name)
                         : fmt::format("was killed by signal {}", WTERMSIG(wait_status));
}

}  // namespace gramlearn
