// Where may a program be forked so that each copy behaves like a new process? Anywhere before it
// first learns something about the input, or makes something that a fork would lose or share: a
// thread, a child, a pipe, a timer. Wrapping library functions cannot find that place, since libc,
// Go and Rust make system calls of their own. So the start-up is traced, once, against a list of
// calls that are known to be harmless. The first other call is undone, and a signal runs the
// preloaded server in its place; each forked copy returns from the handler and makes the call.
//
// This rules out the usual faults of a fork server by construction. No thread runs yet. A wrapper
// that execs is followed, and one that forks is stopped at its fork. A stat of the input is the
// fork point too, unless its size provably goes unread. Opening the input is harmless, as the
// server rewinds every open file.

#include "oracle/process/fork_point.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <optional>

#include "oracle/process/fork_protocol.hpp"
#include "oracle/process/size_watch.hpp"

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
  StartUpTracer(pid_t pid, const struct stat& input, unsigned stats_to_pass)
      : pid_(pid), input_(input), stats_to_pass_(stats_to_pass) {}

  void run() {
    if (!wait_for_stop()) {
      throw ForkServerFault{"it cannot be started under ptrace"};
    }
    ptrace(PTRACE_SETOPTIONS, pid_, nullptr,
           PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL);
    for (unsigned stats = 0;;) {
      run_to_call_boundary();
      const user_regs_struct entry = registers_;
      if (!harmless()) {
        registers_.orig_rax = ~0ULL;  // no such call, so the kernel skips it
        ptrace(PTRACE_SETREGS, pid_, nullptr, &registers_);
        run_to_call_boundary();
        return serve_before(entry);
      }
      run_to_call_boundary();
      if (const std::optional<Word64> size = size_revealed_by(entry);
          size && (stats == stats_to_pass_ || !sizes_.add(*size, stats++))) {
        return serve_before(entry);
      }
    }
  }

 private:
  [[nodiscard]] std::optional<int> wait_for_stop() const {
    siginfo_t info{};
    while (waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    return info.si_code == CLD_TRAPPED ? std::optional(info.si_status) : std::nullopt;
  }

  // Runs to the entry or the exit of a system call.
  void run_to_call_boundary() {
    constexpr int call_stop = SIGTRAP | 0x80;
    constexpr int exec_stop = SIGTRAP | PTRACE_EVENT_EXEC << 8;
    for (;;) {
      ptrace(PTRACE_SYSCALL, pid_, nullptr, nullptr);
      const std::optional<int> stop = wait_for_stop();
      if (stop == call_stop && ptrace(PTRACE_GETREGS, pid_, nullptr, &registers_) == 0) {
        return sizes_.release_overwritten();
      }
      if (stop == exec_stop) {
        preloaded_ = false;
      } else if (stop != SIGTRAP) {
        throw ForkServerFault{"it dies while starting under the server"};
      } else if (const std::optional<unsigned> stat = sizes_.read_at_trap()) {
        throw ForkPointPassed{*stat};
      }
    }
  }

  // Sets the program back to just before the call that it made with `entry`, and leaves it.
  void serve_before(user_regs_struct entry) {
    if (!preloaded_) {
      throw ForkServerFault{
          "it does not load a preloaded library, as it is static, setuid or built with a "
          "sanitizer, "
          "or clears LD_PRELOAD"};
    }
    if (const std::optional<unsigned> stat = sizes_.release_all()) {
      throw ForkPointPassed{*stat};
    }
    constexpr Word64 syscall_instruction_size = 2;
    entry.rax = std::exchange(entry.orig_rax, ~0ULL);
    entry.rip -= syscall_instruction_size;
    ptrace(PTRACE_SETREGS, pid_, nullptr, &entry);
    kill(pid_, fork_protocol::start_signal);
    ptrace(PTRACE_DETACH, pid_, nullptr, nullptr);
  }

  template <typename Value>
  [[nodiscard]] Value peek(Word64 address) const {
    return peek_tracee<Value>(pid_, address);
  }

  // Where a stat has just put the size of the input. Looking at the result catches every name of
  // the file, /dev/stdin included.
  [[nodiscard]] std::optional<Word64> size_revealed_by(const user_regs_struct& entry) const {
    const Word64 call = entry.orig_rax;
    const Word64 buffer = call == SYS_newfstatat ? entry.rdx : entry.rsi;
    if (registers_.rax != 0) {
      return std::nullopt;
    }
    if (call == SYS_statx && peek<struct statx>(entry.r8).stx_ino == input_.st_ino) {
      return entry.r8 + offsetof(struct statx, stx_size);
    }
    if ((call == SYS_stat || call == SYS_lstat || call == SYS_fstat || call == SYS_newfstatat) &&
        is_input(peek<struct stat>(buffer))) {
      return buffer + offsetof(struct stat, st_size);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_input(const struct stat& file) const {
    return file.st_dev == input_.st_dev && file.st_ino == input_.st_ino;
  }

  // A regular file other than the input, a folder, /dev/null, or a descriptor that is not open.
  [[nodiscard]] bool is_constant(Word64 fd) const {
    struct stat file{};
    if (stat(fmt::format("/proc/{}/fd/{}", pid_, static_cast<int>(fd)).c_str(), &file) != 0) {
      return errno == ENOENT;
    }
    return (S_ISREG(file.st_mode) && !is_input(file)) || S_ISDIR(file.st_mode) ||
           (S_ISCHR(file.st_mode) && file.st_rdev == makedev(1, 3));
  }

  [[nodiscard]] bool opens_harmlessly(Word64 path, Word64 flags) const {
    using Name = std::array<char, sizeof "/dev/null">;
    return (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY ||
           peek<Name>(path) == std::to_array("/dev/null");
  }

  // Go, for one, handles every signal; only the preloaded library may handle the start signal.
  bool handles_signal_harmlessly(int number, Word64 action) {
    if (number != fork_protocol::start_signal || action == 0) {
      return true;
    }
    const auto [handler, flags, restorer, mask] = peek<std::array<Word64, 4>>(action);
    return mask == fork_protocol::handler_mask && !std::exchange(preloaded_, true);
  }

  [[nodiscard]] bool masks_harmlessly(Word64 how, Word64 set) const {
    return set == 0 || how == SIG_UNBLOCK ||
           (peek<Word64>(set) >> (fork_protocol::start_signal - 1) & 1) == 0;
  }

  bool harmless() {
    const user_regs_struct& call = registers_;
    const auto first = static_cast<int>(call.rdi);
    const auto second = static_cast<int>(call.rsi);
    switch (call.orig_rax) {
      case SYS_read:
      case SYS_pread64:
      case SYS_getdents64:
        return is_constant(call.rdi);
      case SYS_lseek:
        return call.rdx == SEEK_SET || call.rdx == SEEK_CUR || is_constant(call.rdi);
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
        return first == 0;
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
  unsigned stats_to_pass_;
  SizeWatch sizes_{pid_};
  user_regs_struct registers_{};
  bool preloaded_ = false;
};

}  // namespace

void run_to_fork_point(pid_t pid, const struct stat& input, unsigned stats_to_pass) {
  StartUpTracer(pid, input, stats_to_pass).run();
}

#else

void run_to_fork_point(pid_t, const struct stat&, unsigned) {
  throw ForkServerFault{"the fork server needs an x86-64 machine"};
}

#endif

}  // namespace gramlearn
