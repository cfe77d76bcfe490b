// Where may a program be forked so that each copy behaves like a new process? Anywhere before it
// first learns something about the input, or makes something that a fork would lose or share: a
// thread, a child, a pipe, a timer. Wrapping library functions cannot find that place, since libc,
// Go and Rust make system calls of their own. So the start-up is traced, once, against a list of
// calls that are known to be harmless. The first other call is undone, and a signal runs the
// preloaded server in its place; each forked copy returns from the handler and makes the call.
//
// This rules out the usual faults of a fork server by construction. No thread runs yet. A wrapper
// that execs is followed, and one that forks is stopped at its fork. A stat of the input is itself
// the fork point. Opening the input is harmless, as the server rewinds every open file.

#include "oracle/process/fork_point.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "oracle/process/fork_protocol.hpp"

namespace gramlearn {

pid_t start_traced(const Invocation& invocation, Streams streams, int channel) {
  const std::vector<char*> arguments = c_strings(invocation.arguments);
  const std::vector<char*> environment = c_strings(invocation.environment);
  const pid_t pid = fork();
  if (pid < 0) {
    fail_system("start a process");
  }
  if (pid > 0) {
    return pid;
  }
  setpgid(0, 0);
  for (int number = 1; number < NSIG; ++number) {
    signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(streams.input, STDIN_FILENO);
  dup2(streams.output, STDOUT_FILENO);
  dup2(streams.errors, STDERR_FILENO);
  dup2(channel, fork_protocol::channel_fd);
  fcntl(fork_protocol::channel_fd, F_SETFD, 0);
  close_range(STDERR_FILENO + 1, fork_protocol::channel_fd - 1, 0);
  closefrom(fork_protocol::channel_fd + 1);
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) {
    execve(invocation.program.c_str(), arguments.data(), environment.data());
  }
  _exit(1);
}

#if defined(__x86_64__)

namespace {

class StartUpTracer {
 public:
  StartUpTracer(pid_t pid, const struct stat& input) : pid_(pid), input_(input) {}

  std::optional<std::string> run() {
    if (!wait_for_stop()) {
      return "it cannot be started under ptrace";
    }
    ptrace(PTRACE_SETOPTIONS, pid_, nullptr,
           PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL);
    while (next_call_boundary()) {
      const user_regs_struct entry = registers_;
      if (!harmless()) {
        registers_.orig_rax = ~0ULL;  // no such call, so the kernel skips it
        ptrace(PTRACE_SETREGS, pid_, nullptr, &registers_);
        return next_call_boundary() ? serve_before(entry) : ended_early;
      }
      if (!next_call_boundary()) {
        break;
      }
      if (revealed_input(entry)) {
        return serve_before(entry);
      }
    }
    return ended_early;
  }

 private:
  static constexpr const char* ended_early = "it dies or hangs while starting under the server";
  using Word = unsigned long long;

  std::optional<int> wait_for_stop() const {
    siginfo_t info{};
    while (waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    return info.si_code == CLD_TRAPPED ? std::optional(info.si_status) : std::nullopt;
  }

  // Runs to the entry or the exit of a system call. False if the program dies or gets a signal.
  bool next_call_boundary() {
    constexpr int call_stop = SIGTRAP | 0x80;
    constexpr int exec_stop = SIGTRAP | PTRACE_EVENT_EXEC << 8;
    for (;;) {
      ptrace(PTRACE_SYSCALL, pid_, nullptr, nullptr);
      const std::optional<int> stop = wait_for_stop();
      if (stop != exec_stop) {
        return stop == call_stop && ptrace(PTRACE_GETREGS, pid_, nullptr, &registers_) == 0;
      }
      preloaded_ = false;
    }
  }

  // Sets the program back to just before the call that it made with `entry`, and leaves it.
  std::optional<std::string> serve_before(user_regs_struct entry) const {
    if (!preloaded_) {
      return "it does not load a preloaded library, as it is static or setuid, or clears "
             "LD_PRELOAD";
    }
    constexpr Word syscall_instruction_size = 2;
    entry.rax = std::exchange(entry.orig_rax, ~0ULL);
    entry.rip -= syscall_instruction_size;
    ptrace(PTRACE_SETREGS, pid_, nullptr, &entry);
    kill(pid_, fork_protocol::start_signal);
    ptrace(PTRACE_DETACH, pid_, nullptr, nullptr);
    return std::nullopt;
  }

  template <typename Value>
  Value peek(Word address) const {
    Value value{};
    const iovec local{&value, sizeof value};
    const iovec remote{reinterpret_cast<void*>(address), sizeof value};
    process_vm_readv(pid_, &local, 1, &remote, 1, 0);
    return value;
  }

  // Whether a call that only fills a buffer has just described the input. Looking at the result
  // catches every name of the file, /dev/stdin included.
  [[nodiscard]] bool revealed_input(const user_regs_struct& entry) const {
    if (registers_.rax != 0) {
      return false;
    }
    switch (entry.orig_rax) {
      case SYS_stat:
      case SYS_lstat:
      case SYS_fstat:
        return is_input(peek<struct stat>(entry.rsi));
      case SYS_newfstatat:
        return is_input(peek<struct stat>(entry.rdx));
      case SYS_statx:
        return peek<struct statx>(entry.r8).stx_ino == input_.st_ino;
      default:
        return false;
    }
  }

  [[nodiscard]] bool is_input(const struct stat& file) const {
    return file.st_dev == input_.st_dev && file.st_ino == input_.st_ino;
  }

  // A regular file other than the input, a folder, /dev/null, or a descriptor that is not open.
  [[nodiscard]] bool is_constant(Word fd) const {
    struct stat file {};
    if (stat(fmt::format("/proc/{}/fd/{}", pid_, static_cast<int>(fd)).c_str(), &file) != 0) {
      return errno == ENOENT;
    }
    return (S_ISREG(file.st_mode) && !is_input(file)) || S_ISDIR(file.st_mode) ||
           (S_ISCHR(file.st_mode) && file.st_rdev == makedev(1, 3));
  }

  [[nodiscard]] bool opens_harmlessly(Word path, Word flags) const {
    using Name = std::array<char, sizeof "/dev/null">;
    return (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY ||
           peek<Name>(path) == std::to_array("/dev/null");
  }

  // The first handler of the start signal after an exec is the preloaded library's.
  bool handles_signal_harmlessly(int number, Word action) {
    return number != fork_protocol::start_signal || action == 0 || !std::exchange(preloaded_, true);
  }

  [[nodiscard]] bool masks_harmlessly(Word how, Word set) const {
    return set == 0 || how == SIG_UNBLOCK ||
           (peek<Word>(set) >> (fork_protocol::start_signal - 1) & 1) == 0;
  }

  bool harmless() {
    const user_regs_struct& call = registers_;
    const auto first = static_cast<int>(call.rdi);
    const auto second = static_cast<int>(call.rsi);
    switch (call.orig_rax) {
      case SYS_read:
      case SYS_pread64:
      case SYS_lseek:
      case SYS_getdents64:
        return is_constant(call.rdi);
      case SYS_mmap:
        return ((call.r10 & MAP_ANONYMOUS) != 0 || is_constant(call.r8)) &&
               (call.r10 & (MAP_ANONYMOUS | MAP_SHARED)) != (MAP_ANONYMOUS | MAP_SHARED);
      case SYS_open:
        return opens_harmlessly(call.rdi, call.rsi);
      case SYS_openat:
        return opens_harmlessly(call.rsi, call.rdx);
      case SYS_close:
        return first != fork_protocol::channel_fd;
      case SYS_dup2:
      case SYS_dup3:
        return second != fork_protocol::channel_fd;
      case SYS_fcntl:
        return first != fork_protocol::channel_fd &&
               (second == F_GETFD || second == F_SETFD || second == F_GETFL || second == F_DUPFD ||
                second == F_DUPFD_CLOEXEC);
      case SYS_ioctl:
        return second == TCGETS || second == TIOCGWINSZ || second == FIOCLEX;
      case SYS_futex:
        return second == FUTEX_WAKE_PRIVATE;
      case SYS_madvise:
        return call.rdx == MADV_DONTNEED || call.rdx == MADV_HUGEPAGE;
      case SYS_prlimit64:
        return call.rdx == 0;
      case SYS_rt_sigaction:
        return handles_signal_harmlessly(first, call.rsi);
      case SYS_rt_sigprocmask:
        return masks_harmlessly(call.rdi, call.rsi);
      default:
        return std::ranges::count(always_harmless, static_cast<long>(call.orig_rax)) > 0;
    }
  }

  // clang-format off
  static constexpr std::array always_harmless{
      SYS_access, SYS_arch_prctl, SYS_brk, SYS_chdir, SYS_dup, SYS_execve, SYS_faccessat,
      SYS_faccessat2, SYS_fstat, SYS_getcwd, SYS_getegid, SYS_geteuid, SYS_getgid, SYS_getgroups,
      SYS_getpgrp, SYS_getpid, SYS_getppid, SYS_getrandom, SYS_getrlimit, SYS_gettid, SYS_getuid,
      SYS_lstat, SYS_mprotect, SYS_mremap, SYS_munmap, SYS_newfstatat, SYS_readlink,
      SYS_readlinkat, SYS_rseq, SYS_sched_getaffinity, SYS_set_robust_list, SYS_set_tid_address,
      SYS_sigaltstack, SYS_stat, SYS_statfs, SYS_statx, SYS_sysinfo, SYS_umask, SYS_uname};
  // clang-format on

  pid_t pid_;
  const struct stat& input_;
  user_regs_struct registers_{};
  bool preloaded_ = false;
};

}  // namespace

std::optional<std::string> run_to_fork_point(pid_t pid, const struct stat& input) {
  return StartUpTracer(pid, input).run();
}

#else

std::optional<std::string> run_to_fork_point(pid_t, const struct stat&) {
  return "the fork server needs an x86-64 machine";
}

#endif

}  // namespace gramlearn
