// The tracer has to wait for any descendant of the oracle, yet must not reap other children of this
// process. So it is a thread of its own, which waits for its own children only. When that thread
// ends, the kernel kills whatever it still traces.

#include "oracle/process/file_watch.hpp"

#include <fmt/core.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <future>
#include <map>
#include <optional>
#include <set>

#include "oracle/process/fork_point.hpp"
#include "oracle/process/spawn_runner.hpp"

namespace gramlearn {
namespace {

struct FileUse {
  std::set<std::filesystem::path> read;
  std::set<std::filesystem::path> written;  // anew; a log that only grows is not noted
};

// The flags of a system call that opens a file.
std::optional<std::uint64_t> open_flags(const __ptrace_syscall_info& call) {
#ifdef SYS_open
  if (call.entry.nr == SYS_open) {
    return call.entry.args[1];
  }
#endif
  return call.entry.nr == SYS_openat ? std::optional(call.entry.args[2]) : std::nullopt;
}

class FileTracer {
 public:
  // Returns when `root` has ended, and leaves it unreaped.
  FileUse follow(pid_t root) && {
    constexpr int own_children = WEXITED | WSTOPPED | __WALL | __WNOTHREAD;
    for (;;) {
      siginfo_t event{};
      if (waitid(P_ALL, 0, &event, own_children | WNOWAIT) != 0) {
        if (errno == EINTR) {
          continue;
        }
        break;
      }
      if (event.si_code == CLD_TRAPPED) {
        ptrace(PTRACE_SYSCALL, event.si_pid, nullptr, on_stop(event.si_pid, event.si_status));
      } else if (event.si_pid == root) {
        break;
      } else {
        tasks_.erase(event.si_pid);
        waitid(P_PID, event.si_pid, &event, own_children);
      }
    }
    return std::move(files_);
  }

 private:
  // Gives the signal that the task is to receive.
  long on_stop(pid_t task, int stop) {
    const auto [known, is_new] = tasks_.try_emplace(task);
    if (is_new) {
      ptrace(PTRACE_SETOPTIONS, task, nullptr,
             PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                 PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL);
    }
    if (stop == (SIGTRAP | 0x80)) {
      on_call(task, known->second);
      return 0;
    }
    if (is_new || stop >= NSIG) {
      note(fmt::format("/proc/{}/exe", task), files_.read);
      return 0;
    }
    return stop;
  }

  void on_call(pid_t task, std::optional<std::uint64_t>& opening) {
    __ptrace_syscall_info call{};
    ptrace(PTRACE_GET_SYSCALL_INFO, task, sizeof call, &call);
    if (call.op == PTRACE_SYSCALL_INFO_EXIT && opening && (*opening & O_APPEND) == 0 &&
        call.exit.is_error == 0) {
      note(fmt::format("/proc/{}/fd/{}", task, call.exit.rval),
           (*opening & O_ACCMODE) == O_RDONLY ? files_.read : files_.written);
    }
    opening = call.op == PTRACE_SYSCALL_INFO_ENTRY ? open_flags(call) : std::nullopt;
  }

  static void note(const std::string& link, std::set<std::filesystem::path>& files) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(link, ignored)) {
      files.insert(std::filesystem::read_symlink(link, ignored));
    }
  }

  std::map<pid_t, std::optional<std::uint64_t>> tasks_;  // with the flags of an open under way
  FileUse files_;
};

FileUse watch_one_run(RunContext& context, const std::string& input, const Waiter& waiter) {
  // Tracing slows a program down, and one that is cut short gives fewer files.
  const Deadline deadline = deadline_after(2 * context.options.timeout_seconds);
  const std::string path = context.input_file();
  const bool worker = context.options.driver == Driver::lines;
  create_input_file(path, worker ? fmt::format("1\n{}\n{}", input.size(), input) : input);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), "open a temporary file");
  const int null = context.null.get();
  const Invocation invocation{context.command.program(), context.command.words_for(path),
                              context.workspace.environment()};
  const Streams streams{context.command.names_input() ? null : file.get(), null, null};

  std::promise<pid_t> started;
  std::future<pid_t> root = started.get_future();
  std::future<FileUse> use = std::async(std::launch::async, [&] {
    pid_t pid = 0;
    try {
      pid = start_traced(invocation, streams, null);
    } catch (const OracleError&) {
      started.set_exception(std::current_exception());
      return FileUse{};
    }
    started.set_value(pid);
    return FileTracer().follow(pid);
  });
  ++context.executions;
  const pid_t pid = root.get();
  const Child child(pid);
  // Only one thread may wait for the process at a time, so the tracer ends before `child` does.
  const auto end_tracer = [&] {
    kill(pid, SIGKILL);
    return use.get();
  };
  try {
    static_cast<void>(waiter.wait_readable(child.exit_fd(), deadline));
  } catch (...) {
    end_tracer();
    throw;
  }
  return end_tracer();
}

}  // namespace

std::vector<std::filesystem::path> watch_files(RunContext& context, const std::string& input,
                                               const Waiter& waiter) {
  const std::string workspace = std::filesystem::canonical(context.workspace.folder()) / "";
  const auto temporary = [&](const std::filesystem::path& file) {
    return file.native().starts_with(workspace);
  };
  FileUse use = watch_one_run(context, input, waiter);
  // An interpreter that has just cached its compiled modules reads other files from now on.
  if (!std::ranges::all_of(use.written, temporary)) {
    use = watch_one_run(context, input, waiter);
  }
  std::vector<std::filesystem::path> files;
  std::ranges::set_difference(use.read, use.written, std::back_inserter(files));
  std::erase_if(files, temporary);
  return files;
}

}  // namespace gramlearn
